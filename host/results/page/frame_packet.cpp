#include "host/results/page/frame_packet.h"

#include "host/geometry/crossings.h"
#include "host/results/fit/chart.h"
#include "host/results/frame_files.h"
#include "host/scene/deformation.h"
#include "host/scene/shapes.h"

namespace sateen::viewer {
namespace {

// Both ends of each edge that a report would count.
std::vector<Vec3d> crossing_ends(const SceneDescription& scene, const Topology& topology, const Frame& frame) {
  Mesh cloth{{}, topology.triangles, {}, {}};
  for (std::size_t at = 0; at < frame.positions.size(); at += 3) {
    cloth.points.push_back({frame.positions[at], frame.positions[at + 1], frame.positions[at + 2]});
  }
  std::vector<Vec3d> ends;
  const auto add = [&](const Mesh& mesh, const std::vector<check::Edge>& edges) {
    for (const auto& [a, b] : edges) ends.insert(ends.end(), {mesh.points[a], mesh.points[b]});
  };
  add(cloth, crossing_edges(cloth));
  for (std::size_t index = 0; index < scene.colliders.size(); ++index) {
    const Collider& collider = scene.colliders[index];
    const Pose& pose = frame.poses[index];
    if (!collider.solid) continue;
    if (collider.shape == Shape::kPlane) {
      add(cloth, edges_behind_plane(cloth, pose.position, rotated(pose.rotation, collider.normal)));
      continue;
    }
    const double time = frame.index / scene.time.fps;
    const Mesh surface = collider.deformation ? surface_at(collider, time) : posed_surface(collider, pose);
    add(cloth, crossing_edges(cloth, surface));
    add(surface, crossing_edges(surface, cloth));
  }
  return ends;
}

Json legends_of(const FitMaps& maps, const SceneDescription& scene) {
  Json legends;
  for (const FitMapKind& kind : kFitMapKinds) {
    const render::ColourScale scale = scale_for(kind, maps);
    Json ramp;
    for (const auto& [red, green, blue] : scale.ramp) ramp.push_back({red, green, blue});
    legends[kind.name] = {{"title", kind.title},
                          {"unit", kind.unit},
                          {"perUnit", kind.per_unit},
                          {"low", scale.low},
                          {"high", scale.high},
                          {"ramp", ramp},
                          {"remarks", remarks_on(kind, maps, scene)}};
  }
  return legends;
}

}  // namespace

std::string frame_packet(const SceneDescription& scene, const Topology& topology, const Frame& frame,
                         bool with_crossings, Json header) {
  const double time = frame.index / scene.time.fps;
  header["index"] = frame.index;
  header["time"] = time;
  header["poses"] = Json::array();
  for (const auto& [turn, at] : frame.poses) {
    header["poses"].push_back({at.x, at.y, at.z, turn.w, turn.axis.x, turn.axis.y, turn.axis.z});
  }
  if (frame.fit != nullptr) header["fit"] = legends_of(*frame.fit, scene);
  Packet packet(std::move(header));
  for (const FitMapKind& kind : kFitMapKinds) {
    if (frame.fit != nullptr) packet.add(kind.name, frame.fit->*kind.values);
  }
  packet.add("positions", frame.positions);
  for (std::size_t index = 0; index < scene.colliders.size(); ++index) {
    if (!scene.colliders[index].deformation) continue;
    packet.add("points" + std::to_string(index), coordinates_of(deformed_points(scene.colliders[index], time)));
  }
  if (with_crossings) packet.add("crossings", coordinates_of(crossing_ends(scene, topology, frame)));
  return packet.bytes();
}

}  // namespace sateen::viewer
