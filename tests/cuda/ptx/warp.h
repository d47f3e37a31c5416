// The state of 32 threads, as an instruction sees it.
#pragma once

#include <bit>
#include <set>
#include <span>

#include "tests/cuda/ptx/program.h"
#include "tests/cuda/ptx/races.h"

namespace ptx {

struct Counts {
  std::int64_t longest_thread = 0;  // instructions
  std::int64_t warp_instructions = 0;
  std::int64_t lane_instructions = 0;
  std::int64_t sectors = 0;  // of 32 bytes of global memory, for each instruction of each warp

  [[nodiscard]] double active_lanes() const {
    return static_cast<double>(lane_instructions) /
           static_cast<double>(kLanes * std::max<std::int64_t>(warp_instructions, 1));
  }
};

// What the threads of a launch share.
struct Grid {
  const Program& program;
  RaceFinder& finder;
  std::vector<Quadword> shared{};  // of the block that is running
  Counts counts{};
  std::set<const Instruction*> races{};
};

// Lanes that are at one instruction.
struct Group {
  std::int64_t at;
  Mask lanes;
  bool waits = false;
};

using Register = std::array<Word, kLanes>;

struct Warp {
  Grid* grid = nullptr;
  unsigned index = 0;  // in its block
  Mask started = 0;
  std::vector<Group> groups;  // in the order of the code
  std::array<std::int64_t, kLanes> executed{};
  std::vector<Register> registers;
  std::vector<Quadword> local;

  Register& operand(const Instruction& instruction, int k) { return registers[instruction.operands[k]]; }
};

void for_each_lane(Mask lanes, const auto& visit) {
  if (lanes == ~Mask{0}) {
    for (unsigned lane = 0; lane < kLanes; ++lane) visit(lane);
    return;
  }
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

// Runs until each lane has left or waits. Lanes that part go on from the earliest instruction, and so join again.
void run_warp(Warp& warp);

}  // namespace ptx
