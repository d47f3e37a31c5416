// The broad phase of cloth against cloth: which clusters meet. The list is a superset in a fixed order, so when and how
// widely it was built never changes a result.
#pragma once

#include "kernels/stages/clock.h"

namespace sateen {

// Pairs are listed out to this many thicknesses, which leaves room for rounding beyond the farthest row.
inline constexpr float kListedReach = 1.15F;
// A cluster that comes apart by this many edges in a substep has blown up, and would meet everything.
inline constexpr float kBurst = 200;

// The offset at which a vertex would be committed. Pins follow their track whatever is in the way.
SATEEN_FN Vec3f goal_of(const View& view, const World& world, int vertex) {
  const Float4& trial = view.vertices.trial[vertex];
  return xyz(world.colliders.count == 0 || trial.w == 0 ? trial : view.vertices.anchor[vertex]);
}

SATEEN_FN void note_ways(const View& view, Pass pass, int vertex) {
  const int index = world_of_vertex(view, vertex);
  const World& world = view.worlds[index];
  if (world.clusters.count == 0 || !is_detecting(view.clocks[index], pass)) return;
  const Vec3f goal = pass.index == kBeforeDescent ? xyz(view.vertices.trial[vertex]) : goal_of(view, world, vertex);
  const Float4 way = pack(goal - xyz(view.vertices.residue[vertex]), view.vertices.surface[vertex].x);
  Float4& noted = view.layers.ways[vertex];
  if (pass.index == kInRound && !(xyz(way) == xyz(noted))) view.layers.stirred[vertex] = 1;
  noted = way;
}

// Where a cluster may touch others in this substep. In a frame that drifts with the world's centre of mass, cloth that
// flies as a whole keeps its meetings.
SATEEN_FN Bounds reach_of(const Cluster& cluster, const ClusterState& state, const Clock& clock, float substeps) {
  const Float4 back = -clock.h * pack(clock.drift);
  const Bounds start = shifted(state.start, static_cast<float>(clock.substep) * back - pack(clock.origin));
  return grown(swept(start, shifted(state.ways, back), substeps), kListedReach * cluster.half_thickness + state.blur);
}

SATEEN_FN bool has_burst(const Cluster& cluster, const ClusterState& state) {
  return !(greatest_distance(state.ways, state.ways) < kBurst * cluster.span);
}

// The two ends go apart, as a copy of both at once would wait for the stores of each.
SATEEN_FN Bounds bounds_of(const Cluster& cluster, const Float4* values) {
  Float4 low = empty_bounds().low;
  Float4 high = empty_bounds().high;
  for (int k = 0; k < cluster.point_count; ++k) {
    low = lesser(low, values[cluster.points[k]]);
    high = greater(high, values[cluster.points[k]]);
  }
  return {low, high};
}

SATEEN_FN void survey_clusters(const View& view, Pass pass, int index) {
  const LayerView& layers = view.layers;
  const Cluster& cluster = layers.clusters[index];
  const Clock& clock = view.clocks[cluster.world];
  ClusterState& state = layers.states[index];
  int stirred = static_cast<int>(pass.index != kInRound);
  for (int k = 0; k < cluster.point_count && stirred == 0; ++k) stirred = layers.stirred[cluster.points[k]];
  state.stirred = is_detecting(clock, pass) ? stirred : 0;
  if (state.stirred == 0) return;

  if (pass.index == kBeforeDescent) {
    const Bounds start = bounds_of(cluster, view.vertices.position);
    state.start = start;
    state.blur = 4e-7F * highest_part(greater(magnitude(start.low), magnitude(start.high)));
    state.past = state.ways;
  }
  state.ways = bounds_of(cluster, layers.ways);
  if (has_burst(cluster, state)) {
    raise(layers.tangled[cluster.points[0]]);
  } else if (state.is_placed == 0 || !holds(state.wide, reach_of(cluster, state, clock, 1))) {
    raise(*layers.stale);
  }
}

// All are widened together, so that they also run out together.
SATEEN_FN void widen_clusters(const View& view, Pass /*pass*/, int index) {
  if (*view.layers.stale == 0) return;
  const Cluster& cluster = view.layers.clusters[index];
  const Clock& clock = view.clocks[cluster.world];
  ClusterState& state = view.layers.states[index];
  if (!is_solving(clock)) return;
  state.is_placed = static_cast<int>(!has_burst(cluster, state));
  state.wide = grown(reach_of(cluster, state, clock, 1 + view.tuning.lookahead), 0.3F * cluster.span);
}

// Pass n fits the nodes of up to 32^(n + 1) clusters, from those of the pass before.
SATEEN_FN void fit_nodes(const View& view, Pass pass, int index) {
  const LayerView& layers = view.layers;
  const bool is_tight = pass.iteration == kBetweenFrames;
  if (!is_tight && *layers.stale == 0) return;
  const ClusterNode& node = layers.nodes[index];
  const int fitted = pass.index == 0 ? 0 : 1 << (kNodeFanBits * pass.index);
  if (node.clusters.count <= fitted || (node.clusters.count - 1) >> (kNodeFanBits * (pass.index + 1)) != 0) return;
  Bounds bounds = empty_bounds();
  if (pass.index == 0) {
    for (int i = node.clusters.first; i < node.clusters.first + node.clusters.count; ++i) {
      const ClusterState& state = layers.states[i];
      if (is_tight || state.is_placed != 0) bounds = merged(bounds, is_tight ? state.start : state.wide);
    }
  }
  for (int below = index + 1; pass.index > 0 && below < node.skip;) {
    const bool is_fitted = layers.nodes[below].clusters.count <= fitted;
    if (is_fitted) bounds = merged(bounds, layers.node_bounds[below]);
    below = is_fitted ? layers.nodes[below].skip : below + 1;
  }
  layers.node_bounds[index] = bounds;
}

// Calls visit(cluster) for each from `least` on whose node overlaps a box, in rising order.
template <class Visit>
SATEEN_FN void for_clusters_in(const View& view, const World& world, Bounds box, int least, Visit&& visit) {
  const LayerView& layers = view.layers;
  const int root = world.first_node;
  for (int index = root; index < layers.nodes[root].skip;) {
    const ClusterNode& node = layers.nodes[index];
    const bool near = node.clusters.first + node.clusters.count > least && overlap(box, layers.node_bounds[index]);
    if (near && node.clusters.count == 1) visit(node.clusters.first);
    index = near ? index + 1 : node.skip;
  }
}

// Calls meet(other) for the cluster itself and each later one that it meets.
template <class Meet>
SATEEN_FN void find_meetings(const View& view, int cluster, Meet& meet) {
  const ClusterState& state = view.layers.states[cluster];
  const World& world = view.worlds[view.layers.clusters[cluster].world];
  if (state.is_placed == 0 || cluster >= world.clusters.first + world.searching_clusters) return;
  for_clusters_in(view, world, state.wide, cluster, meet);
}

struct MeetingCounter {
  int count = 0;
  SATEEN_FN void operator()(int /*other*/) { ++count; }
};

SATEEN_FN void count_meetings(const View& view, Pass /*pass*/, int cluster) {
  MeetingCounter counter;
  if (*view.layers.stale != 0) find_meetings(view, cluster, counter);
  view.counts[cluster] = counter.count;
}

// A meeting that goes on keeps its pairs.
struct MeetingWriter {
  const LayerView& layers;
  int cluster;
  int last;
  int last_end;
  int next;

  SATEEN_FN void operator()(int other) {
    const Meeting* before = layers.meetings.items;
    while (last < last_end && before[last].second < other) ++last;
    const bool goes_on = last < last_end && before[last].second == other;
    if (goes_on && before[last].count > 0) layers.next_bits[next] = layers.bits[last];
    layers.next_meetings.items[next++] = goes_on ? before[last] : Meeting{cluster, other, -kHuge, 0, 0};
  }
};

SATEEN_FN void fill_meetings(const View& view, Pass /*pass*/, int cluster) {
  const LayerView& layers = view.layers;
  if (*layers.stale == 0 || *layers.next_meetings.count == 0) return;
  const Range last = layers.meetings.run(cluster);
  MeetingWriter writer{layers, cluster, last.first, last.first + last.count, layers.next_meetings.first[cluster]};
  find_meetings(view, cluster, writer);
}

SATEEN_FN void accept_meetings(const View& view, Pass /*pass*/, int cluster) {
  const LayerView& layers = view.layers;
  if (*layers.stale == 0) return;
  const Range run = layers.next_meetings.run(cluster);
  for (int i = run.first; i < run.first + run.count; ++i) {
    layers.meetings.items[i] = layers.next_meetings.items[i];
    if (layers.meetings.items[i].count > 0) layers.bits[i] = layers.next_bits[i];
  }
  layers.meetings.first[cluster + 1] = run.first + run.count;
  if (cluster == 0) *layers.meetings.count = *layers.next_meetings.count;
}

}  // namespace sateen
