// The search for the near pairs of features between two clusters.
#pragma once

#include "kernels/collision/self/clusters.h"
#include "kernels/data/team.h"
#include "kernels/geometry/gap.h"

namespace sateen {

// An element's three vertices, and its place among those of its kind.
SATEEN_FN Int4 element_of(const Cluster& cluster, Range slots, int place) {
  const std::uint8_t* points = cluster.elements[slots.first + place];
  return {{cluster.points[points[0]], cluster.points[points[1]], cluster.points[points[2]], place}};
}

// A corner and a face, or two edges.
SATEEN_FN Int4 pair_of(const Int4& first, const Int4& second, bool edges) {
  if (edges) return {{first.at[0], first.at[1], second.at[0], second.at[1]}};
  return {{first.at[0], second.at[0], second.at[1], second.at[2]}};
}

template <class Real>
SATEEN_FN Gap<Real> gather_gap(const Record auto* points, const Int4* pairs, Real edges) {
  const int* vertices = reinterpret_cast<const int*>(pairs);
  return gap_of(Lane<Real>::gather(points, vertices, 4).xyz, Lane<Real>::gather(points, vertices + 1, 4).xyz,
                Lane<Real>::gather(points, vertices + 2, 4).xyz, Lane<Real>::gather(points, vertices + 3, 4).xyz,
                edges);
}

// A cluster's elements of one kind.
struct Elements {
  const Cluster& cluster;
  const Bounds& bounds;
  Range slots;
  int count;
};

// Those of them that lie within a box.
template <int kRoom>
struct Shortlist {
  int parts[4][kRoom];             // as of element_of(), and so that lanes can compare them
  Float4 low[kRoom], high[kRoom];  // of their boxes

  // Goes on from a place until it is full, and moves that place on. Returns how many it holds.
  template <class Team>
  SATEEN_FN int fill(const Position<float>* points, const Elements& from, const Bounds& within, int& place,
                     const Team& team) {
    team.sync();
    int found = 0;
    for (; place < from.count && found + Team::kMembers <= kRoom; place += Team::kMembers) {
      const int own = place + team.member();
      const bool exists = own < from.count;
      const Int4 element = element_of(from.cluster, from.slots, exists ? own : 0);
      const auto a = as<Float4>(points[element.at[0]]);
      const auto b = as<Float4>(points[element.at[1]]);
      const auto c = as<Float4>(points[element.at[2]]);
      const Bounds box{min(min(a, b), c), max(max(a, b), c)};
      const bool is_within = exists && overlap(box, within);
      const unsigned taken = team.votes(bits_of(is_within));
      // One thread does better to write in any case, as a branch would often be guessed wrong.
      if (Team::kMembers == 1 || is_within) set(found + bit_count_below(taken, team.member()), element, box);
      found += Team::kMembers == 1 ? static_cast<int>(taken) : bit_count(taken);
    }
    team.sync();
    return found;
  }

  SATEEN_FN void set(int index, const Int4& element, const Bounds& box) {
    SATEEN_UNROLL
    for (int k = 0; k < 4; ++k) parts[k][index] = element.at[k];
    low[index] = box.low;
    high[index] = box.high;
  }

  [[nodiscard]] SATEEN_FN Int4 element(int index) const {
    return {{parts[0][index], parts[1][index], parts[2][index], parts[3][index]}};
  }

  [[nodiscard]] SATEEN_FN Bounds around(int count) const {
    Bounds all = empty_bounds();
    for (int i = 0; i < count; ++i) {
      all.low = min(all.low, low[i]);
      all.high = max(all.high, high[i]);
    }
    return all;
  }
};

template <int kLanes>
struct SearchLists {
  Shortlist<kEdgeSlots.count> rows;
  Shortlist<kLanes> columns;
  // Pairs whose boxes are near wait here until they fill the lanes.
  Int4 pairs[2 * kLanes];
  int bits[2 * kLanes];  // 32 word + bit
  ClusterPairBits listed;
  int slot;  // for that
};

// Each row meets a column in each of the team's lanes.
template <class Team>
struct PairSearch {
  using Real = Team::Real;
  static constexpr int kLanes = Team::kLanes;

  const Team& team;
  SearchLists<kLanes>& lists;
  const Position<float>* points;
  float reach;         // m: of the search
  float listed;        // m: a pair that is nearer is listed
  float edges_listed;  // the same for two edges
  Real slack = kHuge;  // m: the least by which a pair that was measured is too far for that
  int waiting = 0;
  int count = 0;  // of the listed pairs

  // Of the last `taken` that wait. Lanes beyond those hold copies.
  SATEEN_FN void measure(int taken) {
    waiting -= taken;
    team.sync();
    const int own = waiting + team.member();
    const Real edges = select(Lane<Real>::convert(lists.bits + own) < 32.F * kCornerSlots.count, Real(0.F), Real(1.F));
    const Real beyond = nearest(gather_gap(points, lists.pairs + own, edges)).distance -
                        select(edges > 0.F, Real(edges_listed), Real(listed));
    slack = min(slack, select(beyond < 0.F, slack, beyond));
    const unsigned near = team.votes(bits_of(beyond < 0.F)) & first_bits(taken);
    team.for_lanes(near, [&](int lane, int /*rank*/) {
      const int bit = lists.bits[waiting + lane];
      team.mark(lists.listed.words[bit / 32], 1U << (bit % 32));
    });
    count += bit_count(near);
    team.sync();
  }

  SATEEN_FN void finish() {
    if (waiting == 0) return;
    team.sync();
    team.for_each(kLanes - waiting, [&](int i) {
      lists.pairs[waiting + i] = lists.pairs[0];
      lists.bits[waiting + i] = lists.bits[0];
    });
    measure(waiting);
  }

  SATEEN_FN void add(const Int4& first, unsigned columns, int first_bit) {
    team.for_lanes(columns, [&](int column, int rank) {
      const Int4 second = lists.columns.element(column);
      lists.pairs[waiting + rank] = pair_of(first, second, first_bit >= 32 * kCornerSlots.count);
      lists.bits[waiting + rank] = first_bit + 32 * first.at[3] + second.at[3];
    });
    waiting += bit_count(columns);
    if (waiting >= kLanes) measure(kLanes);
  }

  // A bit for each of the member's columns that shares a vertex with a corner or an edge.
  [[nodiscard]] SATEEN_FN unsigned sharing(const Int4& element) const {
    unsigned bits = 0;
    SATEEN_UNROLL
    for (int k = 0; k < 3; ++k) {
      const int* parts = lists.columns.parts[k] + team.member();
      bits |= Lane<Real>::equal(parts, element.at[0]) | Lane<Real>::equal(parts, element.at[1]);
    }
    return bits;
  }

  // With `once`, the two are the same elements.
  SATEEN_FN void between(const Elements& firsts, const Elements& seconds, int first_bit, bool once) {
    int place = 0;
    const int rows = lists.rows.fill(points, firsts, grown(seconds.bounds, reach), place, team);
    if (rows == 0) return;
    // Lanes that hold all the columns at once gain nothing from a tighter box.
    const Bounds within = grown(kLanes < kEdgeSlots.count ? lists.rows.around(rows) : firsts.bounds, reach);
    for (place = 0; place < seconds.count;) {
      const int columns = lists.columns.fill(points, seconds, within, place, team);
      const Vec3<Real> low = Lane<Real>::load(lists.columns.low + team.member()).xyz;
      const Vec3<Real> high = Lane<Real>::load(lists.columns.high + team.member()).xyz;
      const Real places = Lane<Real>::convert(lists.columns.parts[3] + team.member());
      for (int row = 0; row < rows && columns > 0; ++row) {
        const Int4 first = lists.rows.element(row);
        if (once && first.at[3] >= place) break;
        const Vec3<Real> apart =
            max(max(low - vec_cast<Real>(xyz(lists.rows.high[row])), vec_cast<Real>(xyz(lists.rows.low[row])) - high),
                Vec3<Real>{0.F, 0.F, 0.F});
        unsigned near = bits_of(dot(apart, apart) < reach * reach) & ~sharing(first);
        if (once) near &= bits_of(places > static_cast<float>(first.at[3]));
        near = team.votes(near) & first_bits(columns);
        if (near != 0) add(first, near, first_bit);
      }
    }
  }
};

template <class Team>
SATEEN_FN void keep_bits(const SelfContactView& self, ClusterPair& cluster_pair, SearchLists<Team::kLanes>& lists,
                         const Team& team) {
  if (team.is_leader()) lists.slot = cluster_pair.slot >= 0 ? cluster_pair.slot : take_slot(self);
  team.sync();
  cluster_pair.slot = lists.slot;
  if (cluster_pair.slot < 0) return;
  team.for_each(kCornerSlots.count + kEdgeSlots.count,
                [&](int word) { self.bits[cluster_pair.slot].words[word] = lists.listed.words[word]; });
}

// Lists the pairs within a cluster pair's skin of their reach, and looks `farther` beyond that. Returns how much of
// that is free of pairs.
template <class Team>
SATEEN_FN float search_cluster_pair(const View& view, ClusterPair& cluster_pair, float thickness, float blur,
                                    float farther, const Team& team) {
  const float listed = kListedReach * thickness + blur + cluster_pair.skin;
  const float edges_listed = listed - kListedReach * (1 - view.tuning.edge_margin) * thickness;
  auto&& lists = team.template common<SearchLists<Team::kLanes>>();
  team.for_each(kCornerSlots.count + kEdgeSlots.count, [&](int word) { lists.listed.words[word] = 0; });
  PairSearch<Team> search{team, lists, view.vertices.position, listed + farther, listed, edges_listed};
  const bool alone = cluster_pair.first == cluster_pair.second;
  // Corners against faces both ways round, and then edges against edges.
  for (int turn = 0; turn < 3; ++turn) {
    if (turn == 1 && alone) continue;
    const int own = turn == 1 ? cluster_pair.second : cluster_pair.first;
    const int other = turn == 1 ? cluster_pair.first : cluster_pair.second;
    const Cluster& first = view.self.clusters[own];
    const Cluster& second = view.self.clusters[other];
    const bool edges = turn == 2;
    search.between({first, view.self.states[own].start, edges ? Range{kEdgeSlots} : Range{kCornerSlots},
                    edges ? first.edge_count : first.corner_count},
                   {second, view.self.states[other].start, edges ? Range{kEdgeSlots} : Range{kFaceSlots},
                    edges ? second.edge_count : second.face_count},
                   edges ? 32 * kCornerSlots.count : turn * kFaceSlots.count, edges && alone);
  }
  search.finish();
  cluster_pair.count = search.count;
  if (search.count > 0) keep_bits(view.self, cluster_pair, lists, team);
  return min(farther, team.least(search.slack));
}

}  // namespace sateen
