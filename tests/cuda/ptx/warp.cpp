#include "tests/cuda/ptx/warp.h"

#include <algorithm>
#include <limits>

namespace ptx {
namespace {

void add_group(Warp& warp, Group group) {
  if (group.lanes == 0) return;
  const auto place = std::ranges::lower_bound(warp.groups, group.at, {}, &Group::at);
  if (place == warp.groups.end() || place->at != group.at) {
    warp.groups.insert(place, group);
  } else {
    *place = {group.at, place->lanes | group.lanes};
  }
}

Mask guarded(const Warp& warp, const Instruction& instruction, Mask lanes) {
  if (instruction.guard < 0) return lanes;
  Mask holding = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    holding |= static_cast<Mask>(warp.registers[instruction.guard][lane] & 1U) << lane;
  });
  return instruction.is_negated ? lanes & ~holding : holding;
}

// Whether a lane that the instruction names is elsewhere. Those that have left do not count.
bool lacks_members(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto members =
      static_cast<Mask>(warp.operand(instruction, instruction.operand_count - 1)[std::countr_zero(lanes)]);
  return std::ranges::any_of(warp.groups, [&](const Group& other) { return (other.lanes & members) != 0; });
}

// Until they part, wait or leave, or come to another group. Returns how many instructions that took.
std::int64_t run_group(Warp& warp, Group group, std::int64_t next_group) {
  const std::vector<Instruction>& code = warp.grid->program.code;
  for (std::int64_t count = 0;; ++count) {
    if (group.at >= next_group) {
      add_group(warp, group);
      return count;
    }
    const Instruction& instruction = code[group.at];
    const Mask lanes = guarded(warp, instruction, group.lanes);
    if (lanes == 0) {
      ++group.at;
    } else if (instruction.flow == Flow::kBranch && lanes == group.lanes) {
      group.at = instruction.offset;
    } else if (instruction.flow == Flow::kBranch || instruction.flow == Flow::kExit) {
      if (instruction.flow == Flow::kBranch) add_group(warp, {instruction.offset, lanes});
      add_group(warp, {group.at + 1, group.lanes & ~lanes});
      for (Group& other : warp.groups) other.waits = false;
      return count + 1;
    } else if (instruction.flow == Flow::kBarrier ||
               (instruction.flow == Flow::kWarpSync && lacks_members(warp, instruction, lanes))) {
      add_group(warp, {group.at, lanes, true});
      add_group(warp, {group.at + 1, group.lanes & ~lanes});
      return count;
    } else {
      instruction.action(warp, instruction, lanes);
      ++group.at;
    }
  }
}

}  // namespace

void run_warp(Warp& warp) {
  Counts& counts = warp.grid->counts;
  while (true) {
    const auto first = std::ranges::find(warp.groups, false, &Group::waits);
    if (first == warp.groups.end()) return;
    const Group group = *first;
    const auto next = warp.groups.erase(first);
    const std::int64_t count =
        run_group(warp, group, next == warp.groups.end() ? std::numeric_limits<std::int64_t>::max() : next->at);
    counts.warp_instructions += count;
    counts.lane_instructions += count * std::popcount(group.lanes);
    for_each_lane(group.lanes, [&](unsigned lane) { warp.executed[lane] += count; });
  }
}

}  // namespace ptx
