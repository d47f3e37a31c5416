// Instructions between the lanes of a warp.
#include "tests/cuda/ptx/instructions.h"

namespace ptx {
namespace {

enum class Shuffle : std::uint8_t { kUp, kDown, kButterfly, kIndex };

// What a lane gets from one that takes no part. As a float it is -4e8.
constexpr Word kRubbishWord = 0xCDCDCDCD;

// The operands are the result, whether the source was in range, the value, the lane, the bounds and the members.
template <Shuffle kMode>
void shuffle(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Register values = warp.operand(instruction, 2);
  for_each_lane(lanes, [&](unsigned lane) {
    const auto by = static_cast<unsigned>(warp.operand(instruction, 3)[lane] & 31U);
    const auto bounds = static_cast<unsigned>(warp.operand(instruction, 4)[lane]);
    const unsigned segment = bounds >> 8U & 31U;
    const auto bound = static_cast<int>((lane & segment) | (bounds & 31U & ~segment));
    const std::array sources{lane - by, lane + by, lane ^ by, (lane & segment) | (by & ~segment)};
    const auto wanted = static_cast<int>(sources[static_cast<int>(kMode)]);
    const bool in_range = kMode == Shuffle::kUp ? wanted >= bound : wanted <= bound;
    const unsigned source = in_range ? wanted : lane;
    warp.operand(instruction, 0)[lane] = (lanes >> source & 1U) != 0 ? values[source] : kRubbishWord;
    warp.operand(instruction, 1)[lane] = static_cast<Word>(in_range);
  });
}

enum class Vote : std::uint8_t { kBallot, kAny, kAll };

template <Vote kMode>
void vote(Warp& warp, const Instruction& instruction, Mask lanes) {
  Mask ayes = 0;
  for_each_lane(lanes,
                [&](unsigned lane) { ayes |= static_cast<Mask>(warp.operand(instruction, 1)[lane] & 1U) << lane; });
  for_each_lane(lanes, [&](unsigned lane) {
    const Mask members = lanes & static_cast<Mask>(warp.operand(instruction, 2)[lane]);
    const std::array<Word, 3> results{ayes & members, static_cast<Word>((ayes & members) != 0),
                                      static_cast<Word>((ayes & members) == members)};
    warp.operand(instruction, 0)[lane] = results[static_cast<int>(kMode)];
  });
}

// A part of a warp that meets is given no order on memory, which errs on the side of a race.
void meet(Warp& warp, const Instruction& /*instruction*/, Mask /*lanes*/) {
  if (warp.groups.empty()) warp.grid->finder.pass_warp_sync(warp.index);
}

}  // namespace

void add_exchanges(Opcodes& opcodes) {
  opcodes["shfl.sync.up.b32"] = {shuffle<Shuffle::kUp>, 6, Flow::kWarpSync};
  opcodes["shfl.sync.down.b32"] = {shuffle<Shuffle::kDown>, 6, Flow::kWarpSync};
  opcodes["shfl.sync.bfly.b32"] = {shuffle<Shuffle::kButterfly>, 6, Flow::kWarpSync};
  opcodes["shfl.sync.idx.b32"] = {shuffle<Shuffle::kIndex>, 6, Flow::kWarpSync};
  opcodes["vote.sync.ballot.b32"] = {vote<Vote::kBallot>, 3, Flow::kWarpSync};
  opcodes["vote.sync.any.pred"] = {vote<Vote::kAny>, 3, Flow::kWarpSync};
  opcodes["vote.sync.all.pred"] = {vote<Vote::kAll>, 3, Flow::kWarpSync};
  opcodes["bar.warp.sync"] = {meet, 1, Flow::kWarpSync};
}

}  // namespace ptx
