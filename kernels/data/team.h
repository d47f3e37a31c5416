// A team works on one item together: a warp on a GPU (cuda/warp.cuh), and one thread here. All members of a team take
// the same way through its calls, and every kind of team gives the same bits.
#pragma once

#include "kernels/data/records.h"
#include "kernels/math/lane.h"

namespace sateen {

// The leaves of the tree that reduce() follows.
inline constexpr int kTeamLeaves = 32;

// A sum of records that hold only floats, in the order of the items. An item adds to each field at most once, so that a
// team can find many items' terms side by side and still add them in that order.
template <class Team, class Total>
using TeamSum = Team::template Sum<Total>;

template <class LaneReal>
struct Solo {
  using Real = LaneReal;
  static constexpr int kMembers = 1;
  static constexpr int kLanes = Lane<Real>::kWidth;  // of all members together

  // Also the first of its lanes.
  static SATEEN_FN int member() { return 0; }
  static SATEEN_FN bool is_leader() { return true; }
  // Orders the members' reads and writes before it against those after it.
  static SATEEN_FN void sync() {}

  // From a bit for each of the member's lanes, one for each of the team's.
  static SATEEN_FN unsigned votes(unsigned own) { return own; }
  static SATEEN_FN float least(Real own) { return Lane<Real>::least(own); }
  static SATEEN_FN void mark(unsigned& word, unsigned bits) { word |= bits; }

  // A record that all members see, to be bound to `auto&&`. It starts as rubbish, and a sum overwrites it.
  template <class T>
  static SATEEN_FN T common() {
    return {};
  }

  // Some member calls visit(item) for each.
  static SATEEN_FN void for_each(int count, auto visit) {
    for (int item = 0; item < count; ++item) visit(item);
  }

  // The owner of each lane whose bit is set calls visit(lane, how many lower bits are set).
  static SATEEN_FN void for_lanes(unsigned bits, auto visit) {
    for (int rank = 0; bits != 0; bits &= bits - 1) visit(lowest_bit(bits), rank++);
  }

  // The same with write(lane, its first place), for lanes that take size(lane) places each, one after another from
  // `place` on. Returns the place after the last.
  static SATEEN_FN int fill(unsigned bits, int place, auto size, auto write) {
    for (; bits != 0; bits &= bits - 1) {
      const int taken = size(lowest_bit(bits));
      write(lowest_bit(bits), place);
      place += taken;
    }
    return place;
  }

  // Combines term(item) of all, for the leader. Leaves take the items in turn, and then the upper half of the leaves
  // joins the lower, again and again. T{} stands for no item.
  template <class T>
  static SATEEN_FN T reduce(int count, auto term, auto combine) {
    union Leaf {
      SATEEN_FN Leaf() {}  // NOLINT(modernize-use-equals-default): a short list must not pay for setting all
      T value;
    } leaves[kTeamLeaves];
    for (int item = 0; item < count; ++item) {
      T& leaf = leaves[item % kTeamLeaves].value;
      leaf = combine(item < kTeamLeaves ? T{} : leaf, term(item));
    }
    for (int half = kTeamLeaves / 2; half > 0; half /= 2) {
      for (int leaf = 0; leaf < min(half, count - half); ++leaf) {
        leaves[leaf].value = combine(leaves[leaf].value, leaves[leaf + half].value);
      }
    }
    return count > 0 ? leaves[0].value : T{};
  }

  template <class Total>
  class Sum {
   public:
    SATEEN_FN explicit Sum(const Solo& /*team*/) {}

    // Calls add_item(total, item) for each.
    SATEEN_FN void add(Range items, auto add_item) {
      for (int item = items.first; item < items.first + items.count; ++item) add_item(total_, item);
    }
    // The same for those items of run(0), run(1) and so on for which counts(item).
    SATEEN_FN void add_runs(int count, auto run, auto counts, auto add_item) {
      for (int index = 0; index < count; ++index) {
        add(run(index), [&](Total& total, int item) {
          if (counts(item)) add_item(total, item);
        });
      }
    }
    // For all members.
    [[nodiscard]] SATEEN_FN const Total& total() const { return total_; }

   private:
    Total total_{};
  };
};

}  // namespace sateen
