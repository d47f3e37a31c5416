// A world's distance constraints, and the pins and tracks that hold its vertices.
#include <algorithm>

#include "host/model/world_parts.h"
#include "kernels/collision/avatar/records.h"

namespace sateen {
namespace {

std::vector<Vec3d> vertex_normals(const Surface& surface) {
  std::vector<Vec3d> normals(surface.size());
  for (const auto& [a, b, c] : surface.triangles) {
    const Vec3d normal = cross(surface.points[b] - surface.points[a], surface.points[c] - surface.points[a]);
    for (const int corner : {a, b, c}) normals[corner] += normal;
  }
  for (Vec3d& normal : normals) normal = normalized(normal);
  return normals;
}

void add_constraint(Model& model, const DistanceConstraint& constraint, const Int4& vertices, const Float4& weights) {
  model.distances.constraints.push_back(constraint);
  model.rows[kDistanceRows].vertices.push_back(vertices);
  model.rows[kDistanceRows].weights.push_back(weights);
}

// Before the link's distance constraint is added.
void extend_strand(Model& model, int start) {
  const int constraint = size_of(model.distances.constraints);
  const bool goes_on = !model.distances.strands.empty() &&
                       model.distances.strands.back().first + model.distances.strands.back().count == constraint &&
                       model.rows[kDistanceRows].vertices.back().at[1] == start;
  if (!goes_on) model.distances.strands.push_back({constraint, 0});
  ++model.distances.strands.back().count;
}

void add_link(Model& model, const WorldParts& parts, const Link& link) {
  const int a = parts.slot(link.ends[0]);
  if (link.in_strand) extend_strand(model, a);
  const float stiffness = link.stiffness < kUnlimited ? static_cast<float>(link.stiffness) : kHuge;
  const float damping =
      link.stiffness < kUnlimited ? static_cast<float>(parts.surface.fabric(link.ends[0]).damping) : 0;
  add_constraint(model, {DistanceKind::kStretch, 0, static_cast<float>(link.length), stiffness, damping},
                 {{a, parts.slot(link.ends[1]), a, a}}, {1, -1, 0, 0});
}

void add_bend(Model& model, const WorldParts& parts, const Bend& bend) {
  const auto [a, b, c] = bend.vertices;
  add_constraint(model,
                 {DistanceKind::kBend, 0, 0, static_cast<float>(bend.stiffness),
                  static_cast<float>(parts.surface.fabric(b).damping)},
                 {{parts.slot(a), parts.slot(b), parts.slot(c), parts.slot(a)}},
                 pack(vec_cast<float>(Vec3d{bend.weights[0], bend.weights[1], bend.weights[2]})));
}

// The track of a vertex's target: the latest, unless it is mounted on a body.
int target_track(Model& model, const std::optional<Mount>& mount, const Vec3d& placed) {
  return mount ? track_of_guide(model.facts.back().guides.add_target(*mount, placed)) : size_of(model.tracks) - 1;
}

void add_tether(Model& model, const WorldParts& parts, DistanceKind kind, int vertex, int track, const Vec3d& point,
                double length) {
  if (parts.surface.mass[vertex] == 0) return;
  const int slot = parts.slot(vertex);
  add_constraint(model, {.kind = kind, .length = static_cast<float>(length), .track = track, .point = point},
                 {{slot, slot, slot, slot}}, {1, 0, 0, 0});
}

void add_pins(Model& model, const WorldParts& parts, const Cloth& cloth, int first) {
  for (const Pin& pin : cloth.pins) {
    add_track(model, pin.motion, {});
    for (const int vertex : pin.vertices) {
      if (parts.surface.mass[first + vertex] == 0) continue;
      const int track = target_track(model, pin.mount, parts.surface.points[first + vertex]);
      model.pins.push_back({parts.surface.points[first + vertex], pin.release, parts.slot(first + vertex), track});
    }
  }
}

void add_tethers(Model& model, const WorldParts& parts, const Cloth& cloth, int first) {
  const std::vector<Vec3d>& points = parts.surface.points;
  for (const Leash& leash : cloth.leashes) {
    add_track(model, leash.motion, {});
    for (std::size_t place = 0; place < leash.vertices.size(); ++place) {
      const int vertex = first + leash.vertices[place];
      add_tether(model, parts, DistanceKind::kLeash, vertex, target_track(model, leash.mount, points[vertex]),
                 points[vertex], distance_at(leash, place));
    }
  }
  if (cloth.backstops.empty()) return;
  const std::vector<Vec3d> normals = vertex_normals(parts.surface);
  for (const Backstop& backstop : cloth.backstops) {
    const int track = add_track(model, backstop.motion, {});
    for (std::size_t place = 0; place < backstop.vertices.size(); ++place) {
      const int vertex = first + backstop.vertices[place];
      const double depth = distance_at(backstop, place) + backstop.radius;
      if (backstop.mount) {
        const int guide = model.facts.back().guides.add_point_behind(*backstop.mount, points[vertex], depth);
        add_tether(model, parts, DistanceKind::kBackstop, vertex, track_of_guide(guide), {}, backstop.radius);
      } else if (norm(normals[vertex]) > 0) {
        add_tether(model, parts, DistanceKind::kBackstop, vertex, track, points[vertex] - depth * normals[vertex],
                   backstop.radius);
      }
    }
  }
}

// As stiff as the fabric, so a stitch pulls about as hard as it takes to stretch an edge by `kReach` of its length.
void add_stitches(Model& model, const WorldParts& parts, const Stitches& stitches, int first) {
  constexpr double kReach = 0.5;
  for (const auto& [from, to] : stitches.pairs) {
    const int a = parts.slot(first + from);
    const int b = parts.slot(first + to);
    const double length = norm(parts.surface.points[first + from] - parts.surface.points[first + to]);
    const StitchPlan plan{length, stitches.time, kReach * std::min(model.vertices.span[a], model.vertices.span[b])};
    const float stiffness = std::min(model.vertices.stretch[a], model.vertices.stretch[b]);
    add_constraint(model,
                   {.kind = DistanceKind::kStitch,
                    .length = static_cast<float>(stitches.gap),
                    .stiffness = stiffness,
                    .stitch = plan},
                   {{a, b, a, a}}, {1, -1, 0, 0});
  }
}

// Backstops so large that they are flat. They come up from the hindmost vertex, and drop away at their release.
void add_hold(Model& model, const WorldParts& parts, const Hold& hold, int first) {
  constexpr double kRadius = 30;
  const auto height_of = [&](int vertex) {
    return dot(hold.normal, parts.surface.points[first + vertex]) - hold.level;
  };
  double behind = 0;
  for (const int vertex : hold.vertices) behind = std::max(behind, -height_of(vertex));
  Motion motion{{{0, {}, -behind * hold.normal}, {hold.time, {}, {}}}, {}};
  if (hold.release < kUnlimited) {
    motion.keys.insert(motion.keys.end(), {{hold.release, {}, {}}, {hold.release + 1, {}, -kRadius * hold.normal}});
  }
  add_track(model, motion, {});
  for (const int vertex : hold.vertices) {
    const Vec3d centre = parts.surface.points[first + vertex] - (height_of(vertex) + kRadius) * hold.normal;
    add_tether(model, parts, DistanceKind::kBackstop, first + vertex, size_of(model.tracks) - 1, centre, kRadius);
  }
}

}  // namespace

int add_track(Model& model, const Motion& motion, const Pose& placed) {
  model.tracks.push_back({{size_of(model.keys), size_of(motion.keys)}, 0, motion.pivot, placed});
  std::ranges::copy(motion.keys, std::back_inserter(model.keys));
  return size_of(model.tracks) - 1;
}

void add_distances(Model& model, const WorldParts& parts) {
  for (const Link& link : parts.surface.links) add_link(model, parts, link);
  for (const Bend& bend : parts.surface.bends) add_bend(model, parts, bend);
  for (const int first : parts.surface.first_vertex) {
    add_pins(model, parts, *parts.surface.cloth[first], first);
    add_tethers(model, parts, *parts.surface.cloth[first], first);
    add_stitches(model, parts, parts.surface.cloth[first]->stitches, first);
    for (const Hold& hold : parts.surface.cloth[first]->holds) add_hold(model, parts, hold, first);
  }
}

void shift_distances(Model& own, const Starts& starts) {
  for (DistanceConstraint& constraint : own.distances.constraints) {
    constraint.world = starts.world;
    shift(constraint.track, starts.track);
  }
  for (Range& strand : own.distances.strands) strand.first += size_of(starts.before.distances.constraints);
  for (PinRecord& pin : own.pins) {
    pin.vertex += starts.slot;
    shift(pin.track, starts.track);
  }
  for (Track& track : own.tracks) {
    track.keys.first += size_of(starts.before.keys);
    track.world = starts.world;
  }
}

}  // namespace sateen
