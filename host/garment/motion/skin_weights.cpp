// Bone heat (Baran and Popovic 2007): each vertex is warmed by the nearest bone beneath it, and the heat spreads along
// the surface. So it cannot jump from an arm to the ribs, or from one leg to the other.
#include "host/garment/motion/skin_weights.h"

#include <algorithm>
#include <cmath>

#include "host/geometry/welds.h"

namespace sateen {
namespace {

// Heat spreads by the distance to the bone over the root of this. At the paper's 1, a raised arm lifts the ribs.
constexpr double kHeating = 2;
constexpr double kHiddenBone = 4;  // on the distance of one that lies outside the skin
constexpr double kMostCotangent = 10;
constexpr int kHeatSweeps = 100;
constexpr float kHeatRelaxation = 1.7F;
constexpr std::size_t kWeightsPerVertex = 4;

struct HeatNode {
  Vec3d normal{};   // its length is the area that the vertex stands for
  double area = 0;  // m^2
  std::vector<std::pair<int, float>> conductances;
  int bone = 0;
  float heating = 0;
};

std::vector<HeatNode> heat_nodes(const Mesh& mesh) {
  std::vector<HeatNode> nodes(mesh.points.size());
  double volume = 0;
  for (const Triangle& corners : mesh.triangles) {
    const auto point = [&](int k) { return mesh.points[corners[k % 3]]; };
    const Vec3d normal = cross(point(1) - point(0), point(2) - point(0));
    volume += dot(normal, point(0) - mesh.points[0]);
    for (int k = 0; k < 3; ++k) {
      nodes[corners[k]].normal += normal;
      nodes[corners[k]].area += norm(normal) / 6;
      const double cotangent = dot(point(k + 1) - point(k), point(k + 2) - point(k)) / std::max(norm(normal), 1e-20);
      const auto conductance = static_cast<float>(std::clamp(cotangent, 0.02, kMostCotangent) / 2);
      nodes[corners[(k + 1) % 3]].conductances.emplace_back(corners[(k + 2) % 3], conductance);
      nodes[corners[(k + 2) % 3]].conductances.emplace_back(corners[(k + 1) % 3], conductance);
    }
  }
  for (HeatNode& node : nodes) node.normal = std::copysign(1.0, volume) * node.normal;
  return nodes;
}

Vec3d offset_from(const Bone& bone, const Vec3d& point) {
  const Vec3d axis = bone.to - bone.from;
  const double along = std::clamp(dot(point - bone.from, axis) / std::max(dot(axis, axis), 1e-12), 0.0, 1.0);
  Vec3d offset = point - bone.from - along * axis;
  offset.x -= std::clamp(offset.x, -bone.half_breadth, bone.half_breadth);
  return offset;
}

void warm(HeatNode& node, const Vec3d& point, std::span<const Bone> bones) {
  double least = HUGE_VAL;
  for (int bone = 0; bone < std::ssize(bones); ++bone) {
    const Vec3d offset = offset_from(bones[bone], point);
    const double distance = std::max(norm(offset), 1e-3) * (dot(offset, node.normal) < 0 ? kHiddenBone : 1);
    if (distance < least) node.bone = bone;
    least = std::min(least, distance);
  }
  node.heating = static_cast<float>(kHeating * node.area / (least * least));
}

// Vertex by vertex, a temperature for each bone.
std::vector<float> spread(const std::vector<HeatNode>& nodes, std::size_t bones) {
  std::vector<float> heat(nodes.size() * bones);
  for (std::size_t vertex = 0; vertex < nodes.size(); ++vertex) heat[vertex * bones + nodes[vertex].bone] = 1;
  std::vector<float> inflow(bones);
  for (int sweep = 0; sweep < kHeatSweeps; ++sweep) {
    for (std::size_t vertex = 0; vertex < nodes.size(); ++vertex) {
      std::ranges::fill(inflow, 0);
      float total = inflow[nodes[vertex].bone] = nodes[vertex].heating;
      for (const auto& [other, conductance] : nodes[vertex].conductances) {
        for (std::size_t bone = 0; bone < bones; ++bone) inflow[bone] += conductance * heat[other * bones + bone];
        total += conductance;
      }
      for (std::size_t bone = 0; bone < bones; ++bone) {
        float& own = heat[vertex * bones + bone];
        own += kHeatRelaxation * (inflow[bone] / total - own);
        if (std::abs(own) < 1e-6F) own = 0;  // denormal numbers are slow
      }
    }
  }
  return heat;
}

// Each is lowered by the first that is left out, so that none ends with a step.
std::vector<SkinWeight> warmest(std::span<const float> heat) {
  std::vector<SkinWeight> weights(heat.size());
  for (int bone = 0; bone < std::ssize(heat); ++bone) weights[bone] = {bone, heat[bone]};
  std::ranges::stable_sort(weights, std::greater(), &SkinWeight::weight);
  const double least =
      std::max(weights.size() > kWeightsPerVertex ? 0.99 * weights[kWeightsPerVertex].weight : 0, 0.01);
  weights.resize(std::min(weights.size(), kWeightsPerVertex));
  std::erase_if(weights, [&](const SkinWeight& entry) { return entry.weight <= least; });
  double total = 0;
  for (SkinWeight& entry : weights) total += entry.weight -= least;
  for (SkinWeight& entry : weights) entry.weight /= total;
  return weights;
}

}  // namespace

std::vector<std::vector<SkinWeight>> skin_weights(const Mesh& mesh, std::span<const Bone> bones) {
  Mesh welded{{}, mesh.triangles, {}, {}};
  const auto place_of = [&](int vertex) {
    return std::array{mesh.points[vertex].x, mesh.points[vertex].y, mesh.points[vertex].z};
  };
  for (const int source : weld_corners(welded.triangles, place_of)) welded.points.push_back(mesh.points[source]);
  std::vector<HeatNode> nodes = heat_nodes(welded);
  for (std::size_t vertex = 0; vertex < nodes.size(); ++vertex) warm(nodes[vertex], welded.points[vertex], bones);
  const std::vector<float> heat = spread(nodes, bones.size());

  std::vector<std::vector<SkinWeight>> weights(mesh.points.size());
  for (std::size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner) {
    std::vector<SkinWeight>& own = weights[mesh.triangles[corner / 3][corner % 3]];
    const std::size_t node = welded.triangles[corner / 3][corner % 3];
    if (own.empty()) own = warmest(std::span(heat).subspan(node * bones.size(), bones.size()));
  }
  for (std::vector<SkinWeight>& own : weights) {
    if (own.empty()) own = {{0, 1}};
  }
  return weights;
}

}  // namespace sateen
