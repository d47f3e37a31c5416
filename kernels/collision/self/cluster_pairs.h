// The near pairs of each cluster pair. They are searched again only when its two clusters have moved against each other
// by more than the search allowed for, so motion that they share costs nothing.
#pragma once

#include "kernels/collision/self/clusters.h"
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
  int count = 0;

  // Goes on from a place until it is full, and returns the next.
  SATEEN_FN int fill(const Position<float>* points, const Elements& from, const Bounds& within, int place) {
    int found = 0;
    for (; place < from.count && found < kRoom; ++place) {
      const Int4 element = element_of(from.cluster, from.slots, place);
      const auto a = as<Float4>(points[element.at[0]]);
      const auto b = as<Float4>(points[element.at[1]]);
      const auto c = as<Float4>(points[element.at[2]]);
      const Float4 least = min(min(a, b), c);
      const Float4 most = max(max(a, b), c);
      SATEEN_UNROLL
      for (int k = 0; k < 4; ++k) entry_of(parts[k], found) = element.at[k];
      entry_of(low, found) = least;
      entry_of(high, found) = most;
      found += static_cast<int>(overlap({least, most}, within));
    }
    count = found;
    return place;
  }

  [[nodiscard]] SATEEN_FN Int4 element(int index) const {
    return {
        {entry_of(parts[0], index), entry_of(parts[1], index), entry_of(parts[2], index), entry_of(parts[3], index)}};
  }
};

// A bit for each element that shares a vertex with a corner or an edge.
template <class Real>
SATEEN_FN unsigned sharing(const Shortlist<Lane<Real>::kWidth>& list, const Int4& element) {
  unsigned bits = 0;
  SATEEN_UNROLL
  for (int k = 0; k < 3; ++k) {
    bits |= Lane<Real>::equal(list.parts[k], element.at[0]) | Lane<Real>::equal(list.parts[k], element.at[1]);
  }
  return bits;
}

// Pairs whose boxes are near wait here until they fill the lanes.
template <class Real>
struct PairSearch {
  static constexpr int kWidth = Lane<Real>::kWidth;
  // A GPU's thread has registers for one row. The pairs that it finds are the same.
  using Rows = Shortlist<kWidth == 1 ? 1 : kEdgeSlots.count>;

  const Position<float>* points;
  ClusterPair& cluster_pair;
  std::uint32_t* words;
  float reach;         // m: of the search
  float listed;        // m: a pair that is nearer is listed
  float edges_listed;  // the same for two edges
  Real slack = kHuge;  // m: the least by which a pair that was measured is too far for that
  Int4 pairs[kWidth] = {};
  int bits[kWidth] = {};  // 32 word + bit
  int waiting = 0;

  SATEEN_FN void measure() {
    const Real edges = select(Lane<Real>::convert(bits) < 32.F * kCornerSlots.count, Real(0.F), Real(1.F));
    const Real beyond =
        nearest(gather_gap(points, pairs, edges)).distance - select(edges > 0.F, Real(edges_listed), Real(listed));
    const Real held = select(Lane<Real>::indices() < static_cast<float>(waiting), beyond, Real(kHuge));
    slack = min(slack, select(held < 0.F, slack, held));
    unsigned near = bits_of(held < 0.F);
    for (; near != 0; near &= near - 1) {
      const int bit = entry_of(bits, lowest_bit(near));
      words[bit / 32] |= 1U << (bit % 32);
      ++cluster_pair.count;
    }
    waiting = 0;
  }

  SATEEN_FN void add(const Int4& first, const Int4& second, int first_bit) {
    entry_of(pairs, waiting) = pair_of(first, second, first_bit >= 32 * kCornerSlots.count);
    entry_of(bits, waiting) = first_bit + 32 * first.at[3] + second.at[3];
    if (++waiting == kWidth) measure();
  }

  // With `once`, the two are the same elements.
  SATEEN_FN void between(const Elements& firsts, const Elements& seconds, int first_bit, bool once) {
    Rows rows;
    for (int place = 0; place < firsts.count;) {
      place = rows.fill(points, firsts, grown(seconds.bounds, reach), place);
      if (rows.count > 0) across(rows, seconds, first_bit, once);
    }
  }

  SATEEN_FN void across(const Rows& rows, const Elements& seconds, int first_bit, bool once) {
    Bounds around = empty_bounds();
    for (int row = 0; row < rows.count; ++row) {
      around.low = min(around.low, entry_of(rows.low, row));
      around.high = max(around.high, entry_of(rows.high, row));
    }
    Shortlist<kWidth> columns{};
    for (int place = 0; place < seconds.count;) {
      place = columns.fill(points, seconds, grown(around, reach), place);
      const Vec3<Real> low = Lane<Real>::load(columns.low).xyz;
      const Vec3<Real> high = Lane<Real>::load(columns.high).xyz;
      for (int row = 0; row < rows.count && columns.count > 0; ++row) {
        const Int4 first = rows.element(row);
        if (once && first.at[3] >= place) break;
        const Vec3<Real> apart = max(max(low - vec_cast<Real>(xyz(entry_of(rows.high, row))),
                                         vec_cast<Real>(xyz(entry_of(rows.low, row))) - high),
                                     Vec3<Real>{0.F, 0.F, 0.F});
        unsigned near = bits_of(dot(apart, apart) < reach * reach) & ((1U << columns.count) - 1);
        near &= ~sharing<Real>(columns, first);
        if (once) near &= bits_of(Lane<Real>::convert(columns.parts[3]) > static_cast<float>(first.at[3]));
        for (; near != 0; near &= near - 1) add(first, columns.element(lowest_bit(near)), first_bit);
      }
    }
  }
};

// Lists the pairs within a cluster pair's skin of their reach, and looks `farther` beyond that. Returns how much of
// that is free of pairs.
template <class Real>
SATEEN_FN float search_cluster_pair(const View& view, int index, float thickness, float blur, float farther) {
  ClusterPair& cluster_pair = view.self.cluster_pairs.items[index];
  view.self.bits[index] = {};
  const float listed = kListedReach * thickness + blur + cluster_pair.skin;
  const float edges_listed = listed - kListedReach * (1 - view.tuning.edge_margin) * thickness;
  PairSearch<Real> search{view.vertices.position, cluster_pair, view.self.bits[index].words,
                          listed + farther,       listed,       edges_listed};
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
  if (search.waiting > 0) search.measure();
  return min(farther, Lane<Real>::least(search.slack));
}

SATEEN_FN bool is_stirred(const SelfContactView& self, const ClusterPair& cluster_pair) {
  return (self.states[cluster_pair.first].stirred | self.states[cluster_pair.second].stirred) != 0;
}

template <class Real>
SATEEN_FN void review_cluster_pair(const View& view, Pass pass, int index) {
  const SelfContactView& self = view.self;
  ClusterPair& cluster_pair = self.cluster_pairs.items[index];
  if (!is_stirred(self, cluster_pair)) return;
  const Cluster& first = self.clusters[cluster_pair.first];
  const Cluster& second = self.clusters[cluster_pair.second];
  const ClusterState& a = self.states[cluster_pair.first];
  const ClusterState& b = self.states[cluster_pair.second];
  const float thickness = first.half_thickness + second.half_thickness;
  const float travel = greatest_distance(a.displacements, b.displacements);
  const bool for_rows = pass.detection == Detection::kBeforeDescent;
  if (for_rows) cluster_pair.slack -= greatest_distance(a.past, b.past);
  // The certificate cares only for pairs that reach the wall.
  const float spare = for_rows ? 0 : max(view.tuning.edge_margin - view.tuning.wall, 0.F) * thickness;
  const bool lasts = cluster_pair.slack + spare >= travel;
  if (lasts && (cluster_pair.count == 0 || !for_rows)) return;
  // A wider skin lasts longer, and lists more pairs.
  const float skin =
      2 * travel + view.tuning.cluster_pair_skin * sqrt(travel * min(first.span, second.span)) + 0.05F * thickness;
  if (lasts && cluster_pair.skin < 3 * skin) return;

  const float reach = kListedReach * thickness + a.blur + b.blur;
  const float room = least_distance(a.start, b.start) - reach;
  const bool had_pairs = cluster_pair.count > 0;
  cluster_pair.count = 0;
  cluster_pair.skin = skin;
  cluster_pair.slack = room > travel ? room : skin;
  if (has_burst(first, a) || has_burst(second, b)) {
    cluster_pair.slack = -kHuge;
  } else if (room <= travel) {
    // Most cluster pairs are of neighbours in one smooth sheet, whose nearest pairs are most of an edge apart.
    const float farther =
        had_pairs ? 0 : max(view.tuning.cluster_pair_lookout * min(first.span, second.span) - reach - skin, 0.F);
    cluster_pair.slack += search_cluster_pair<Real>(view, index, thickness, a.blur + b.blur, farther);
  }
  if (had_pairs || cluster_pair.count > 0) raise(*self.searched);
}

// Here the lanes hold one cluster pair's pairs, and the cluster pairs go one by one.
template <class Real>
SATEEN_FN void review_cluster_pairs(const View& view, Pass pass, int first) {
  const int end = min(first + Lane<Real>::kWidth, *view.self.cluster_pairs.count);
  for (int index = first; index < end; ++index) review_cluster_pair<Real>(view, pass, index);
}

SATEEN_FN void count_self_pairs(const View& view, Pass /*pass*/, int cluster) {
  const SelfContactView& self = view.self;
  const Range run = self.cluster_pairs.run(cluster);
  int count = 0;
  for (int i = run.first; i < run.first + run.count; ++i) {
    const ClusterPair& cluster_pair = self.cluster_pairs.items[i];
    if (cluster_pair.count > 0 && is_stirred(self, cluster_pair)) count += cluster_pair.count;
  }
  view.counts[cluster] = count;
}

// A bit for each word that is not empty. Most are, and a branch for each would mostly be guessed wrong.
template <class Real>
SATEEN_FN unsigned used_words(const std::uint32_t* words, int count) {
  constexpr int kWidth = Lane<Real>::kWidth;
  unsigned used = 0;
  for (int word = 0; word < count; word += kWidth) {
    used |= (Lane<Real>::equal(reinterpret_cast<const int*>(words + word), 0) ^ ((1U << kWidth) - 1)) << word;
  }
  return used;
}

// Returns the place after its last pair.
template <class Real>
SATEEN_FN int list_pairs(const SelfContactView& self, int cluster_pair, int pair) {
  const Cluster& first = self.clusters[self.cluster_pairs.items[cluster_pair].first];
  const Cluster& second = self.clusters[self.cluster_pairs.items[cluster_pair].second];
  const std::uint32_t* words = self.bits[cluster_pair].words;
  for (unsigned corners = used_words<Real>(words, kCornerSlots.count); corners != 0; corners &= corners - 1) {
    const int word = lowest_bit(corners);
    for (unsigned bits = words[word]; bits != 0; bits &= bits - 1, ++pair) {
      const bool reverse = lowest_bit(bits) >= kFaceSlots.count;
      const int face = lowest_bit(bits) % kFaceSlots.count;
      const Cluster& other = reverse ? first : second;
      self.pairs.items[pair] = pair_of(element_of(reverse ? second : first, Range{kCornerSlots}, word),
                                       element_of(other, Range{kFaceSlots}, face), false);
      self.pair_faces[pair] = other.faces[face];
    }
  }
  words += kCornerSlots.count;
  for (unsigned edges = used_words<Real>(words, kEdgeSlots.count); edges != 0; edges &= edges - 1) {
    const Int4 own = element_of(first, Range{kEdgeSlots}, lowest_bit(edges));
    for (unsigned bits = words[own.at[3]]; bits != 0; bits &= bits - 1, ++pair) {
      self.pairs.items[pair] = pair_of(own, element_of(second, Range{kEdgeSlots}, lowest_bit(bits)), true);
      self.pair_faces[pair] = -1;
    }
  }
  return pair;
}

template <class Real>
SATEEN_FN void list_cluster_pairs(const SelfContactView& self, int cluster) {
  const Range pairs = self.pairs.run(cluster);
  if (pairs.count == 0) return;
  const Range run = self.cluster_pairs.run(cluster);
  for (int i = run.first, pair = pairs.first; i < run.first + run.count; ++i) {
    const ClusterPair& cluster_pair = self.cluster_pairs.items[i];
    if (cluster_pair.count > 0 && is_stirred(self, cluster_pair)) pair = list_pairs<Real>(self, i, pair);
  }
}

// The clusters go one by one. After the descent, the list from before it mostly stands.
template <class Real>
SATEEN_FN void fill_self_pairs(const View& view, Pass pass, int first) {
  const SelfContactView& self = view.self;
  if (pass.detection == Detection::kAfterDescent && (*self.stale | *self.searched) == 0) return;
  const int end = min(first + Lane<Real>::kWidth, self.cluster_count);
  for (int cluster = first; cluster < end; ++cluster) list_cluster_pairs<Real>(self, cluster);
}

}  // namespace sateen
