#include <algorithm>

#include "host/model/world_parts.h"
#include "kernels/body_records.h"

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

// Before the link's tie is added.
void extend_strand(BindingArrays& bindings, int start) {
  const int tie = size_of(bindings.ties);
  const bool goes_on = !bindings.strands.empty() &&
                       bindings.strands.back().first + bindings.strands.back().count == tie &&
                       bindings.tie_vertices.back().at[1] == start;
  if (!goes_on) bindings.strands.push_back({tie, 0});
  ++bindings.strands.back().count;
}

void add_link(BindingArrays& bindings, const WorldParts& parts, const Link& link) {
  const int a = parts.slot(link.ends[0]);
  if (link.in_strand) extend_strand(bindings, a);
  const float stiffness = link.stiffness < kUnlimited ? static_cast<float>(link.stiffness) : kHuge;
  const float damping =
      link.stiffness < kUnlimited ? static_cast<float>(parts.surface.fabric(link.ends[0]).damping) : 0;
  bindings.ties.push_back({{}, static_cast<float>(link.length), stiffness, 0, parts.world, TieKind::kStretch, damping});
  bindings.tie_vertices.push_back({{a, parts.slot(link.ends[1]), a, a}});
  bindings.tie_weights.push_back({1, -1, 0, 0});
}

void add_bend(BindingArrays& bindings, const WorldParts& parts, const Bend& bend) {
  const auto [a, b, c] = bend.vertices;
  bindings.ties.push_back({{},
                           0,
                           static_cast<float>(bend.stiffness),
                           0,
                           parts.world,
                           TieKind::kBend,
                           static_cast<float>(parts.surface.fabric(b).damping)});
  bindings.tie_vertices.push_back({{parts.slot(a), parts.slot(b), parts.slot(c), parts.slot(a)}});
  bindings.tie_weights.push_back(pack(vec_cast<float>(Vec3d{bend.weights[0], bend.weights[1], bend.weights[2]})));
}

// The track of a vertex's target: the latest, unless it is mounted on a body.
int target_track(Model& model, const std::optional<Mount>& mount, const Vec3d& placed) {
  return mount ? track_of_guide(model.facts.back().guides.add_target(*mount, placed))
               : size_of(model.bindings.tracks) - 1;
}

void add_tether(BindingArrays& bindings, const WorldParts& parts, TieKind kind, int vertex, int track,
                const Vec3d& point, double length) {
  if (parts.surface.mass[vertex] == 0) return;
  const int slot = parts.slot(vertex);
  bindings.ties.push_back({point, static_cast<float>(length), kHuge, track, parts.world, kind});
  bindings.tie_vertices.push_back({{slot, slot, slot, slot}});
  bindings.tie_weights.push_back({1, 0, 0, 0});
}

void add_pins(Model& model, const WorldParts& parts, const Cloth& cloth, int first) {
  BindingArrays& bindings = model.bindings;
  for (const Pin& pin : cloth.pins) {
    add_track(bindings, pin.motion, {}, parts.world);
    for (const int vertex : pin.vertices) {
      if (parts.surface.mass[first + vertex] == 0) continue;
      const int track = target_track(model, pin.mount, parts.surface.points[first + vertex]);
      bindings.pins.push_back({parts.surface.points[first + vertex], pin.release, parts.slot(first + vertex), track});
    }
  }
}

void add_tethers(Model& model, const WorldParts& parts, const Cloth& cloth, int first) {
  BindingArrays& bindings = model.bindings;
  const std::vector<Vec3d>& points = parts.surface.points;
  for (const Leash& leash : cloth.leashes) {
    add_track(bindings, leash.motion, {}, parts.world);
    for (std::size_t place = 0; place < leash.vertices.size(); ++place) {
      const int vertex = first + leash.vertices[place];
      add_tether(bindings, parts, TieKind::kLeash, vertex, target_track(model, leash.mount, points[vertex]),
                 points[vertex], distance_at(leash, place));
    }
  }
  if (cloth.backstops.empty()) return;
  const std::vector<Vec3d> normals = vertex_normals(parts.surface);
  for (const Backstop& backstop : cloth.backstops) {
    const int track = add_track(bindings, backstop.motion, {}, parts.world);
    for (std::size_t place = 0; place < backstop.vertices.size(); ++place) {
      const int vertex = first + backstop.vertices[place];
      const double depth = distance_at(backstop, place) + backstop.radius;
      if (backstop.mount) {
        const int guide = model.facts.back().guides.add_point_behind(*backstop.mount, points[vertex], depth);
        add_tether(bindings, parts, TieKind::kBackstop, vertex, track_of_guide(guide), {}, backstop.radius);
      } else if (norm(normals[vertex]) > 0) {
        add_tether(bindings, parts, TieKind::kBackstop, vertex, track, points[vertex] - depth * normals[vertex],
                   backstop.radius);
      }
    }
  }
}

// As stiff as the fabric, so a stitch pulls about as hard as it takes to stretch an edge by `kReach` of its length.
void add_stitches(Model& model, const WorldParts& parts, const Stitches& stitches, int first) {
  constexpr double kReach = 0.5;
  BindingArrays& bindings = model.bindings;
  for (const auto& [from, to] : stitches.pairs) {
    const int a = parts.slot(first + from);
    const int b = parts.slot(first + to);
    const double length = norm(parts.surface.points[first + from] - parts.surface.points[first + to]);
    const Vec3d plan{length, stitches.time, kReach * std::min(model.vertices.span[a], model.vertices.span[b])};
    const float stiffness = std::min(model.vertices.stretch[a], model.vertices.stretch[b]);
    bindings.ties.push_back({plan, static_cast<float>(stitches.gap), stiffness, 0, parts.world, TieKind::kStitch});
    bindings.tie_vertices.push_back({{a, b, a, a}});
    bindings.tie_weights.push_back({1, -1, 0, 0});
  }
}

// Backstops so large that they are flat. They come up from the hindmost vertex, and drop away at their release.
void add_hold(BindingArrays& bindings, const WorldParts& parts, const Hold& hold, int first) {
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
  add_track(bindings, motion, {}, parts.world);
  for (const int vertex : hold.vertices) {
    const Vec3d centre = parts.surface.points[first + vertex] - (height_of(vertex) + kRadius) * hold.normal;
    add_tether(bindings, parts, TieKind::kBackstop, first + vertex, size_of(bindings.tracks) - 1, centre, kRadius);
  }
}

}  // namespace

int add_track(BindingArrays& bindings, const Motion& motion, const Pose& placed, int world) {
  bindings.tracks.push_back({{size_of(bindings.keys), size_of(motion.keys)}, world, motion.pivot, placed});
  std::ranges::copy(motion.keys, std::back_inserter(bindings.keys));
  return size_of(bindings.tracks) - 1;
}

void add_bindings(Model& model, const WorldParts& parts) {
  for (const Link& link : parts.surface.links) add_link(model.bindings, parts, link);
  for (const Bend& bend : parts.surface.bends) add_bend(model.bindings, parts, bend);
  for (const int first : parts.surface.first_vertex) {
    add_pins(model, parts, *parts.surface.cloth[first], first);
    add_tethers(model, parts, *parts.surface.cloth[first], first);
    add_stitches(model, parts, parts.surface.cloth[first]->stitches, first);
    for (const Hold& hold : parts.surface.cloth[first]->holds) add_hold(model.bindings, parts, hold, first);
  }
}

}  // namespace sateen
