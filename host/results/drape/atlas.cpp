#include "host/results/drape/atlas.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "host/geometry/box_tree.h"
#include "host/geometry/topology.h"
#include "host/results/drape/looks.h"
#include "host/results/measures.h"
#include "host/results/render/shading.h"
#include "host/scene/rest_shape.h"

namespace sateen {
namespace {

constexpr double kIslandMargin = 0.01;  // m
constexpr int kRowWidths = 20;          // that are tried
constexpr int kBleed = 3;               // texels around a panel, for filters to reach into

Vec3d in_plane(const Uv& uv) { return {uv[0], uv[1], 0}; }

// The flat shape as a mesh of its own. Corners are one point if they are alike in vertex, panel, UV and handedness;
// a file's own indices will not do, as mirrored halves may share them.
Mesh unfolded(const Mesh& mesh) {
  Mesh flat;
  std::map<std::tuple<int, int, bool, Uv>, int> known;
  flat.triangles.resize(mesh.uv_triangles.size());
  for (std::size_t triangle = 0; triangle < mesh.uv_triangles.size(); ++triangle) {
    const int group = mesh.triangle_groups.empty() ? 0 : mesh.triangle_groups[triangle];
    for (int k = 0; k < 3; ++k) {
      const Uv& uv = mesh.uvs[mesh.uv_triangles[triangle][k]];
      const auto [entry, is_new] = known.try_emplace(
          {mesh.triangles[triangle][k], group, uv_area(mesh, triangle) < 0, uv}, static_cast<int>(known.size()));
      if (is_new) flat.points.push_back(in_plane(uv));
      flat.triangles[triangle][k] = entry->second;
    }
  }
  return flat;
}

struct Island {
  std::span<const int> points;
  Boxd box = empty_box<double>();
  Vec3d place{};  // of its room's low corner

  [[nodiscard]] Vec3d room() const { return box.high - box.low + Vec3d{kIslandMargin, kIslandMargin, 0}; }
};

// Returns the side of a square that holds them all.
double lay_in_rows(std::vector<Island>& islands, double width) {
  Vec3d next{};
  Vec3d reach{};
  for (Island& island : islands) {
    if (next.x + island.room().x > width) next = {0, reach.y, 0};
    island.place = next;
    reach = max(reach, next + island.room());
    next.x += island.room().x;
  }
  return std::max(reach.x, reach.y);
}

// The tallest first, in rows of the width that needs the smallest square.
double lay_out(std::vector<Island>& islands) {
  std::ranges::stable_sort(islands, std::greater{}, [](const Island& island) { return island.room().y; });
  double area = 0;
  for (const Island& island : islands) area += island.room().x * island.room().y;
  std::array<double, kRowWidths> widths{};
  for (int index = 0; index < kRowWidths; ++index) widths[index] = std::sqrt(area) * (1 + 0.03 * index);
  return lay_in_rows(islands, std::ranges::min(widths, {}, [&](double width) { return lay_in_rows(islands, width); }));
}

// A texel takes the triangle that it is in, or else the nearest.
class Baker {
 public:
  Baker(int side, const render::Colour& background)
      : image_{.width = side, .height = side}, outside_(static_cast<std::size_t>(side) * side, kBleed) {
    image_.colour.resize(3 * outside_.size());
    const std::array bytes = render::srgb_bytes(background);
    for (std::size_t texel = 0; texel < outside_.size(); ++texel) std::ranges::copy(bytes, &image_.colour[3 * texel]);
  }

  void paint(const std::array<Uv, 3>& atlas, const Mat3<double>& uvs, const render::Look& look) {
    const int side = image_.width;
    const auto texel_at = [&](int k) { return Vec3d{atlas[k][0] * side - 0.5, (1 - atlas[k][1]) * side - 0.5, 0}; };
    const std::array corners{texel_at(0), texel_at(1), texel_at(2)};
    const double area = norm(cross(corners[1] - corners[0], corners[2] - corners[0]));
    if (area == 0) return;
    const double footprint = norm(uvs * Vec3d{-1, 1, 0}) / norm(corners[1] - corners[0]);
    const auto height = [&](int k) { return area / norm(corners[(k + 1) % 3] - corners[(k + 2) % 3]); };
    const Vec3d heights{height(0), height(1), height(2)};
    const Boxd box = grown<double>(box_around(corners), kBleed);
    for (int y = std::max(0, static_cast<int>(box.low.y)); y < side && y <= box.high.y; ++y) {
      for (int x = std::max(0, static_cast<int>(box.low.x)); x < side && x <= box.high.x; ++x) {
        const Vec3d shares = render::barycentric({1.0 * x, 1.0 * y, 0}, corners[0], corners[1], corners[2]);
        const double outside = -std::min({shares.x * heights.x, shares.y * heights.y, shares.z * heights.z});
        const std::size_t texel = static_cast<std::size_t>(y) * side + x;
        if (outside >= outside_[texel]) continue;
        outside_[texel] = static_cast<float>(outside);
        const Vec3d uv = uvs * shares;
        std::ranges::copy(render::srgb_bytes(look.at({uv.x, uv.y}, footprint)), &image_.colour[3 * texel]);
      }
    }
  }

  [[nodiscard]] const render::Image& image() const { return image_; }

 private:
  render::Image image_;
  std::vector<float> outside_;  // texels from the triangle that painted it
};

}  // namespace

Atlas atlas_of(const Mesh& mesh) {
  const Mesh flat = unfolded(mesh);
  const Lists pieces = pieces_of(neighbours_of(static_cast<int>(flat.points.size()), flat.triangles));
  std::vector<Island> islands;
  for (int piece = 0; piece < pieces.size(); ++piece) {
    Island island{pieces[piece]};
    for (const int point : island.points) island.box = merged(island.box, box_around(flat.points[point]));
    if (norm(island.box.high - island.box.low) > 0) islands.push_back(island);
  }
  const double side = lay_out(islands);
  std::vector<Uv> uvs(flat.points.size());
  for (const Island& island : islands) {
    const Vec3d move = island.place - island.box.low + Vec3d{kIslandMargin / 2, kIslandMargin / 2, 0};
    for (const int point : island.points) {
      uvs[point] = {(flat.points[point].x + move.x) / side, (flat.points[point].y + move.y) / side};
    }
  }
  Atlas atlas(flat.triangles.size());
  std::ranges::transform(flat.triangles, atlas.begin(), [&](const Triangle& corners) {
    return std::array{uvs[corners[0]], uvs[corners[1]], uvs[corners[2]]};
  });
  return atlas;
}

Atlas atlas_of(const SceneDescription& scene, Mesh cloth) {
  if (cloth.uv_triangles.empty()) return {};
  const std::vector<Uv> own = cloth.uvs;
  std::size_t first = 0;
  for (const Cloth& piece : scene.cloths) {
    const double metres = metres_per_uv(piece);
    const std::size_t count = piece.source.mesh->triangles.size();
    for (const Triangle& corners : std::span(cloth.uv_triangles).subspan(first, count)) {
      for (const int uv : corners) cloth.uvs[uv] = {metres * own[uv][0], metres * own[uv][1]};
    }
    first += count;
  }
  return atlas_of(cloth);
}

render::Image bake(const Mesh& mesh, const Atlas& atlas, const render::Looks& looks, const render::Colour& dye,
                   int side) {
  const render::Look dyed{dye};
  const auto look_of = [&](std::size_t triangle) -> const render::Look& {
    return looks.index(triangle) < 0 ? dyed : looks.list[looks.index(triangle)];
  };
  Baker baker(side, mesh.triangles.empty() ? dye : look_of(0).colour);
  for (std::size_t triangle = 0; triangle < atlas.size(); ++triangle) {
    const auto [a, b, c] = mesh.uv_triangles[triangle];
    baker.paint(atlas[triangle], {in_plane(mesh.uvs[a]), in_plane(mesh.uvs[b]), in_plane(mesh.uvs[c])},
                look_of(triangle));
  }
  return baker.image();
}

}  // namespace sateen
