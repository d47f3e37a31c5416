// Work for a team whose result depends on the order of its sums.
#pragma once

#include "kernels/data/team.h"

namespace ptx {

// More fields than a warp has lanes.
struct ManySums {
  float at[35];
};

struct TeamResult {
  ManySums in_order;
  float by_tree;
};

template <class Team>
SATEEN_FN void add_up(const float* values, const sateen::Range* runs, int count, TeamResult& result, const Team& team) {
  sateen::TeamSum<Team, ManySums> sum(team);
  sum.add_runs(
      count, [&](int run) { return runs[run]; }, [](int item) { return item % 7 < 5; },
      [&](ManySums& sums, int item) {
        SATEEN_UNROLL
        for (int field = 0; field < 35; ++field) {
          if (item % 3 != field % 4) sums.at[field] += values[item + field];
        }
      });
  const ManySums& in_order = sum.total();
  const auto by_tree = team.template reduce<float>(
      count, [&](int item) { return values[item]; }, [](float a, float b) { return a + b; });
  if (team.is_leader()) result = {in_order, by_tree};
}

}  // namespace ptx
