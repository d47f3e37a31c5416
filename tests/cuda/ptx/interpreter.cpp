#include "tests/cuda/ptx/interpreter.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "tests/cuda/runtime/grid.h"

namespace ptx {
namespace {

constexpr int kRubbish = 0xCD;

void fill_with_rubbish(std::vector<Quadword>& memory, std::size_t bytes) {
  memory.resize(bytes / sizeof(Quadword));
  for (Quadword& quadword : memory) quadword.bytes.fill(std::byte{kRubbish});
}

// CUDA asks that all of a block's threads come to the same barrier.
void pass_barrier(Grid& grid, std::span<Warp* const> waiting, unsigned threads) {
  const std::int64_t at = waiting.front()->groups.front().at;
  const Instruction& instruction = grid.program.code[at];
  unsigned arrived = 0;
  for (const Warp* warp : waiting)
    arrived += warp->groups.front().at == at ? std::popcount(warp->groups.front().lanes) : 0;
  if (instruction.flow != Flow::kBarrier || arrived != threads) {
    throw std::runtime_error(grid.program.place_of(instruction) + " has a divergent barrier: some threads never come");
  }
  for (Warp* warp : waiting) warp->groups = {{at + 1, warp->started}};
  grid.finder.pass_barrier();
}

// Returns whether it has ended.
bool run_on(Warp& warp) {
  run_warp(warp);
  Counts& counts = warp.grid->counts;
  counts.longest_thread = std::max(counts.longest_thread, std::ranges::max(warp.executed));
  return warp.groups.empty();
}

}  // namespace

void Interpreter::add_file(const std::filesystem::path& file) {
  std::ostringstream text;
  if (!(text << std::ifstream(file).rdbuf())) throw std::runtime_error("cannot read " + file.string());
  add_text(text.view());
}

const Program& Interpreter::program_of(const std::string& kernel, Arguments arguments) {
  if (!texts_.contains(kernel)) throw std::runtime_error("there is no PTX for the kernel " + kernel);
  if (!programs_.contains(kernel)) programs_[kernel] = decode(kernel, texts_[kernel]);
  Program& program = programs_[kernel];
  if (!std::ranges::equal(program.parameters, arguments, {}, &Parameter::bytes, std::ranges::size)) {
    throw std::runtime_error("nvcc and the C++ compiler disagree on the arguments of " + kernel);
  }
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    std::memcpy(&program.arguments.at(program.parameters[k].offset / sizeof(Quadword)), arguments[k].data(),
                arguments[k].size());
  }
  return program;
}

// It takes the first that is free, so a kernel without barriers stays in one warp's registers.
Warp& Interpreter::start_warp(Grid& grid, unsigned index, unsigned block, unsigned blocks, unsigned threads) {
  const Program& program = grid.program;
  Warp& warp = *std::ranges::find_if(warps_, [](const Warp& each) { return each.groups.empty(); });
  if (std::exchange(warp.grid, &grid) == nullptr) {
    if (std::ssize(warp.registers) < program.registers) warp.registers.resize(program.registers);
    for (const auto& [value, place] : program.constants) warp.registers[place].fill(value);
  }
  fill_with_rubbish(warp.local, kLanes * program.local_bytes);
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const Word local = reinterpret_cast<Word>(warp.local.data()) + lane * program.local_bytes;
    const std::array<Word, kSpecialCount> specials{index * kLanes + lane, block, lane, threads, blocks, local};
    for (std::size_t k = 0; k < specials.size(); ++k) warp.registers[k][lane] = specials[k];
  }
  warp.index = index;
  warp.started = ~Mask{0} >> (kLanes - std::min(kLanes, threads - index * kLanes));
  warp.groups = {{0, warp.started}};
  warp.executed = {};
  return warp;
}

void Interpreter::run_block(Grid& grid, unsigned block, unsigned blocks, unsigned threads) {
  finder_.begin_block(block);
  fill_with_rubbish(grid.shared, grid.program.shared_bytes);
  const unsigned count = (threads + kLanes - 1) / kLanes;
  checked_cuda::Shuffle order(count);
  std::vector<Warp*> waiting;
  for (unsigned k = 0; k < count; ++k) {
    Warp& warp = start_warp(grid, order.next(), block, blocks, threads);
    if (!run_on(warp)) waiting.push_back(&warp);
  }
  while (!waiting.empty()) {
    pass_barrier(grid, waiting, threads);
    std::erase_if(waiting, [](Warp* warp) { return run_on(*warp); });
  }
}

void Interpreter::launch(const std::string& kernel, unsigned blocks, unsigned threads, Arguments arguments) {
  Grid grid{program_of(kernel, arguments), finder_};
  for (Warp& warp : warps_) {
    warp.grid = nullptr;
    warp.groups.clear();
  }
  finder_.begin_launch();
  checked_cuda::Shuffle order(blocks);
  for (unsigned k = 0; k < blocks; ++k) run_block(grid, order.next(), blocks, threads);
  for (const Instruction* instruction : grid.races) races.insert(grid.program.place_of(*instruction));
  KernelCounts& total = kernels[kernel];
  ++total.launches;
  total.path += grid.counts.longest_thread;
  total.counts.longest_thread = std::max(total.counts.longest_thread, grid.counts.longest_thread);
  total.counts.warp_instructions += grid.counts.warp_instructions;
  total.counts.lane_instructions += grid.counts.lane_instructions;
  total.counts.sectors += grid.counts.sectors;
}

}  // namespace ptx
