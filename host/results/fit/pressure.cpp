#include "host/results/fit/pressure.h"

#include <algorithm>
#include <cmath>

#include "host/garment/drape/body_distance.h"
#include "host/results/fit/vertex_mean.h"
#include "host/results/render/shading.h"
#include "kernels/terms/shell/bend.h"

namespace sateen {
namespace {

// Edges. Where the body touches the middle of a triangle, its corners stand off by about this much.
constexpr double kSagitta = 0.15;
constexpr double kMostLayers = 4;
constexpr double kBlurReach = 0.02;  // m; single contacts are as uneven as the two meshes

// A point of the layer that is nearest to the body.
struct Footing {
  Triangle corners{};
  Vec3d shares{};
  double gap = 0;  // m, from the body
};

class Layers {
 public:
  Layers(const Surface& cloth, std::span<const Vec3d> points)
      : mesh_{{points.begin(), points.end()}, cloth.triangles, {}, {}}, tree_(mesh_) {}

  // On the way from a vertex to the body; empty if no cloth is in between.
  [[nodiscard]] std::optional<Footing> beneath(int vertex, const BodyDistance::Nearest& body) const {
    const Vec3d skin = mesh_.points[vertex] - body.distance * body.away;
    const Boxd way = merged(box_around(skin), box_around(mesh_.points[vertex]));
    std::optional<Footing> lowest;
    tree_.search([&](const Boxd& box) { return meet(box, way); },
                 [&](int face) {
                   if (std::ranges::count(mesh_.triangles[face], vertex) > 0) return;
                   const std::optional<Footing> hit = hit_on(mesh_.triangles[face], skin, body.away);
                   if (hit && hit->gap < (lowest ? lowest->gap : body.distance)) lowest = hit;
                 });
    return lowest;
  }

 private:
  [[nodiscard]] std::optional<Footing> hit_on(const Triangle& corners, const Vec3d& origin, const Vec3d& ray) const {
    constexpr double kSlack = 1e-6;  // so that no ray slips between two triangles
    const Vec3d& a = mesh_.points[corners[0]];
    const Vec3d& b = mesh_.points[corners[1]];
    const Vec3d& c = mesh_.points[corners[2]];
    const Vec3d normal = cross(b - a, c - a);
    if (dot(normal, ray) == 0) return std::nullopt;
    const double gap = dot(normal, a - origin) / dot(normal, ray);
    const Vec3d shares = render::barycentric(origin + gap * ray, a, b, c);
    if (gap < 0 || std::min({shares.x, shares.y, shares.z}) < -kSlack) return std::nullopt;
    return Footing{corners, shares, gap};
  }

  Mesh mesh_;
  BoxTree tree_;
};

}  // namespace

// What the cloth's own forces leave unbalanced, the body bears. Forces between layers cancel in their sum.
std::vector<float> measure_pressure(const Surface& cloth, std::span<const Vec3d> points, const ClothLoads& loads,
                                    const Mesh& body) {
  const double edge = mean_edge(cloth);
  double thickest = 0;
  for (const Fabric* fabric : cloth.triangle_fabric) thickest = std::max(thickest, fabric->thickness);
  const auto touching = [&](int vertex) { return cloth.fabric(vertex).thickness / 2 + kSagitta * edge; };
  const BodyDistance distance(body);
  const Layers layers(cloth, points);
  VertexMean pressure(points.size());
  std::vector<Footing> footings(points.size());  // with no shares where nothing touches
  for (int vertex = 0; vertex < cloth.size(); ++vertex) {
    const BodyDistance::Nearest nearest = distance.nearest(points[vertex]);
    if (nearest.distance > kMostLayers * (thickest + kSagitta * edge)) continue;
    const std::optional<Footing> inner = layers.beneath(vertex, nearest);
    const Footing footing = inner.value_or(Footing{{vertex, vertex, vertex}, {1, 0, 0}, nearest.distance});
    if (footing.gap > touching(footing.corners[0])) continue;
    footings[vertex] = footing;
    const double push = -dot(loads.force[vertex], nearest.away);
    for (int k = 0; k < 3; ++k) pressure.add(footing.corners[k], component(footing.shares, k) * push, 0);
    if (!inner) pressure.add(vertex, 0, loads.area[vertex]);
  }
  pressure.blur(cloth.neighbours, static_cast<int>(std::ceil(kBlurReach * kBlurReach / (edge * edge))));
  const std::vector<float> smooth = pressure.means();
  std::vector<float> values(points.size());
  std::ranges::transform(footings, values.begin(), [&](const Footing& footing) {
    const auto [a, b, c] = footing.corners;
    return static_cast<float>(std::max(0.0, dot(footing.shares, Vec3d{smooth[a], smooth[b], smooth[c]})));
  });
  return values;
}

}  // namespace sateen
