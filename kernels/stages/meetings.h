// The near pairs of each meeting. They are searched again only when its two clusters have moved against each other by
// more than the search allowed for, so motion that they share costs nothing.
#pragma once

#include "kernels/geometry/gap.h"
#include "kernels/stages/clusters.h"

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
SATEEN_FN Gap<Real> gather_gap(const Float4* points, const Int4* pairs, Real edges) {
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
  SATEEN_FN int fill(const Float4* points, const Elements& from, const Bounds& within, int place) {
    int found = 0;
    for (; place < from.count && found < kRoom; ++place) {
      const Int4 element = element_of(from.cluster, from.slots, place);
      const Float4& a = points[element.at[0]];
      const Float4& b = points[element.at[1]];
      const Float4& c = points[element.at[2]];
      const Float4 least = lesser(lesser(a, b), c);
      const Float4 most = greater(greater(a, b), c);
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

  const Float4* points;
  Meeting& meeting;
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
    slack = lesser(slack, select(held < 0.F, slack, held));
    unsigned near = bits_of(held < 0.F);
    for (; near != 0; near &= near - 1) {
      const int bit = entry_of(bits, lowest_bit(near));
      words[bit / 32] |= 1U << (bit % 32);
      ++meeting.count;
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
      around.low = lesser(around.low, entry_of(rows.low, row));
      around.high = greater(around.high, entry_of(rows.high, row));
    }
    Shortlist<kWidth> columns{};
    for (int place = 0; place < seconds.count;) {
      place = columns.fill(points, seconds, grown(around, reach), place);
      const Vec3<Real> low = Lane<Real>::load(columns.low).xyz;
      const Vec3<Real> high = Lane<Real>::load(columns.high).xyz;
      for (int row = 0; row < rows.count && columns.count > 0; ++row) {
        const Int4 first = rows.element(row);
        if (once && first.at[3] >= place) break;
        const Vec3<Real> apart = greater(greater(low - vec_cast<Real>(xyz(entry_of(rows.high, row))),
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

// Lists the pairs within a meeting's skin of their reach, and looks `farther` beyond that. Returns how much of that
// is free of pairs.
template <class Real>
SATEEN_FN float search_meeting(const View& view, int index, float thickness, float blur, float farther) {
  Meeting& meeting = view.layers.meetings.items[index];
  view.layers.bits[index] = {};
  const float listed = kListedReach * thickness + blur + meeting.skin;
  const float edges_listed = listed - kListedReach * (1 - view.tuning.edge_margin) * thickness;
  PairSearch<Real> search{view.vertices.position, meeting, view.layers.bits[index].words,
                          listed + farther,       listed,  edges_listed};
  const bool alone = meeting.first == meeting.second;
  // Corners against faces both ways round, and then edges against edges.
  for (int turn = 0; turn < 3; ++turn) {
    if (turn == 1 && alone) continue;
    const int own = turn == 1 ? meeting.second : meeting.first;
    const int other = turn == 1 ? meeting.first : meeting.second;
    const Cluster& first = view.layers.clusters[own];
    const Cluster& second = view.layers.clusters[other];
    const bool edges = turn == 2;
    search.between({first, view.layers.states[own].start, edges ? Range{kEdgeSlots} : Range{kCornerSlots},
                    edges ? first.edge_count : first.corner_count},
                   {second, view.layers.states[other].start, edges ? Range{kEdgeSlots} : Range{kFaceSlots},
                    edges ? second.edge_count : second.face_count},
                   edges ? 32 * kCornerSlots.count : turn * kFaceSlots.count, edges && alone);
  }
  if (search.waiting > 0) search.measure();
  return lesser(farther, Lane<Real>::least(search.slack));
}

SATEEN_FN bool is_stirred(const LayerView& layers, const Meeting& meeting) {
  return (layers.states[meeting.first].stirred | layers.states[meeting.second].stirred) != 0;
}

template <class Real>
SATEEN_FN void review_meeting(const View& view, Pass pass, int index) {
  const LayerView& layers = view.layers;
  Meeting& meeting = layers.meetings.items[index];
  if (!is_stirred(layers, meeting)) return;
  const Cluster& first = layers.clusters[meeting.first];
  const Cluster& second = layers.clusters[meeting.second];
  const ClusterState& a = layers.states[meeting.first];
  const ClusterState& b = layers.states[meeting.second];
  const float thickness = first.half_thickness + second.half_thickness;
  const float travel = greatest_distance(a.ways, b.ways);
  const bool for_rows = pass.index == kBeforeDescent;
  if (for_rows) meeting.slack -= greatest_distance(a.past, b.past);
  // The certificate cares only for pairs that reach the wall.
  const float spare = for_rows ? 0 : greater(view.tuning.edge_margin - view.tuning.wall, 0.F) * thickness;
  const bool lasts = meeting.slack + spare >= travel;
  if (lasts && (meeting.count == 0 || !for_rows)) return;
  // A wider skin lasts longer, and lists more pairs.
  const float skin =
      2 * travel + view.tuning.meeting_skin * root(travel * lesser(first.span, second.span)) + 0.05F * thickness;
  if (lasts && meeting.skin < 3 * skin) return;

  const float reach = kListedReach * thickness + a.blur + b.blur;
  const float room = least_distance(a.start, b.start) - reach;
  const bool had_pairs = meeting.count > 0;
  meeting.count = 0;
  meeting.skin = skin;
  meeting.slack = room > travel ? room : skin;
  if (has_burst(first, a) || has_burst(second, b)) {
    meeting.slack = -kHuge;
  } else if (room <= travel) {
    // Most meetings are of neighbours in one smooth sheet, whose nearest pairs are most of an edge apart.
    const float farther =
        had_pairs ? 0 : greater(view.tuning.meeting_lookout * lesser(first.span, second.span) - reach - skin, 0.F);
    meeting.slack += search_meeting<Real>(view, index, thickness, a.blur + b.blur, farther);
  }
  if (had_pairs || meeting.count > 0) raise(*layers.searched);
}

// Here the lanes hold one meeting's pairs, and the meetings go one by one.
template <class Real>
SATEEN_FN void review_meetings(const View& view, Pass pass, int first) {
  const int end = lesser(first + Lane<Real>::kWidth, *view.layers.meetings.count);
  for (int index = first; index < end; ++index) review_meeting<Real>(view, pass, index);
}

SATEEN_FN void count_layer_pairs(const View& view, Pass /*pass*/, int cluster) {
  const LayerView& layers = view.layers;
  const Range run = layers.meetings.run(cluster);
  int count = 0;
  for (int i = run.first; i < run.first + run.count; ++i) {
    const Meeting& meeting = layers.meetings.items[i];
    if (meeting.count > 0 && is_stirred(layers, meeting)) count += meeting.count;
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
SATEEN_FN int list_pairs(const LayerView& layers, int meeting, int pair) {
  const Cluster& first = layers.clusters[layers.meetings.items[meeting].first];
  const Cluster& second = layers.clusters[layers.meetings.items[meeting].second];
  const std::uint32_t* words = layers.bits[meeting].words;
  for (unsigned corners = used_words<Real>(words, kCornerSlots.count); corners != 0; corners &= corners - 1) {
    const int word = lowest_bit(corners);
    for (unsigned bits = words[word]; bits != 0; bits &= bits - 1, ++pair) {
      const bool reverse = lowest_bit(bits) >= kFaceSlots.count;
      const int face = lowest_bit(bits) % kFaceSlots.count;
      const Cluster& other = reverse ? first : second;
      layers.pairs.items[pair] = pair_of(element_of(reverse ? second : first, Range{kCornerSlots}, word),
                                         element_of(other, Range{kFaceSlots}, face), false);
      layers.pair_faces[pair] = other.faces[face];
    }
  }
  words += kCornerSlots.count;
  for (unsigned edges = used_words<Real>(words, kEdgeSlots.count); edges != 0; edges &= edges - 1) {
    const Int4 own = element_of(first, Range{kEdgeSlots}, lowest_bit(edges));
    for (unsigned bits = words[own.at[3]]; bits != 0; bits &= bits - 1, ++pair) {
      layers.pairs.items[pair] = pair_of(own, element_of(second, Range{kEdgeSlots}, lowest_bit(bits)), true);
      layers.pair_faces[pair] = -1;
    }
  }
  return pair;
}

template <class Real>
SATEEN_FN void list_cluster_pairs(const LayerView& layers, int cluster) {
  const Range pairs = layers.pairs.run(cluster);
  if (pairs.count == 0) return;
  const Range run = layers.meetings.run(cluster);
  for (int i = run.first, pair = pairs.first; i < run.first + run.count; ++i) {
    const Meeting& meeting = layers.meetings.items[i];
    if (meeting.count > 0 && is_stirred(layers, meeting)) pair = list_pairs<Real>(layers, i, pair);
  }
}

// The clusters go one by one. After the descent, the list from before it mostly stands.
template <class Real>
SATEEN_FN void fill_layer_pairs(const View& view, Pass pass, int first) {
  const LayerView& layers = view.layers;
  if (pass.index == kAfterDescent && (*layers.stale | *layers.searched) == 0) return;
  const int end = lesser(first + Lane<Real>::kWidth, layers.cluster_count);
  for (int cluster = first; cluster < end; ++cluster) list_cluster_pairs<Real>(layers, cluster);
}

}  // namespace sateen
