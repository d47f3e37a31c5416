// Runs nvcc's PTX on the CPU, and counts what it does. docs/cuda.md says what it catches.
#pragma once

#include <filesystem>

#include "tests/cuda/ptx/warp.h"

namespace ptx {

using Arguments = std::span<const std::span<const std::byte>>;

// Over all its launches.
struct KernelCounts {
  std::int64_t launches = 0;
  std::int64_t path = 0;  // the sum of each launch's longest thread
  Counts counts;
};

class Interpreter {
 public:
  void add_text(std::string_view text) { texts_.merge(kernels_in(text)); }
  void add_file(const std::filesystem::path& file);

  // Throws std::runtime_error for a fault after which a GPU could not go on either. Races are only noted.
  void launch(const std::string& kernel, unsigned blocks, unsigned threads, Arguments arguments);

  std::map<std::string, KernelCounts> kernels;
  std::set<std::string> races;  // the place of the second of two accesses

 private:
  const Program& program_of(const std::string& kernel, Arguments arguments);
  Warp& start_warp(Grid& grid, unsigned index, unsigned block, unsigned blocks, unsigned threads);
  void run_block(Grid& grid, unsigned block, unsigned blocks, unsigned threads);

  std::map<std::string, std::string> texts_;
  std::map<std::string, Program> programs_;
  std::array<Warp, 32> warps_;
  RaceFinder finder_;
};

}  // namespace ptx
