// The near pairs of each cluster pair. They are searched again only when its two clusters have moved against each other
// by more than the search allowed for, so motion that they share costs nothing.
#pragma once

#include "kernels/collision/self/pair_search.h"

namespace sateen {

SATEEN_FN bool is_stirred(const SelfContactView& self, const ClusterPair& cluster_pair) {
  return (self.states[cluster_pair.first].stirred | self.states[cluster_pair.second].stirred) != 0;
}

template <class Team>
SATEEN_FN void review_cluster_pair(const View& view, Pass pass, ClusterPair& cluster_pair, ClusterPairBits& bits,
                                   const Team& team) {
  const SelfContactView& self = view.self;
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
    cluster_pair.slack += search_cluster_pair(view, cluster_pair, bits, thickness, a.blur + b.blur, farther, team);
  }
  if (had_pairs || cluster_pair.count > 0) raise(*self.searched);
}

template <class Team>
SATEEN_FN void review_cluster_pairs(const View& view, Pass pass, int index, const Team& team) {
  ClusterPair cluster_pair = view.self.cluster_pairs.items[index];
  if (!is_stirred(view.self, cluster_pair)) return;
  review_cluster_pair(view, pass, cluster_pair, view.self.bits[index], team);
  team.sync();
  if (team.is_leader()) view.self.cluster_pairs.items[index] = cluster_pair;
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
