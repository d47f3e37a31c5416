#include "host/results/export/glb_layout.h"

#include <algorithm>
#include <numeric>

#include "host/results/frame_files.h"

namespace sateen {
namespace {

constexpr double kCreaseCosine = 0.766;  // 40 degrees, as in the pictures

// Gives each corner a vertex whose other corners are alike, and adds copies to `sources` for that. Returns a corner
// of each vertex, or -1.
template <class Alike>
std::vector<std::ptrdiff_t> split(std::vector<std::uint32_t>& indices, std::vector<std::uint32_t>& sources,
                                  const Alike& alike) {
  std::vector<std::ptrdiff_t> corner_of(sources.size(), -1);
  std::vector<std::uint32_t> next_copy(sources.size());  // 0 ends the chain
  for (std::ptrdiff_t corner = 0; corner < std::ssize(indices); ++corner) {
    std::uint32_t vertex = indices[corner];
    while (corner_of[vertex] >= 0 && !alike(corner_of[vertex], corner)) {
      if (next_copy[vertex] == 0) {
        next_copy[vertex] = static_cast<std::uint32_t>(sources.size());
        sources.push_back(sources[vertex]);
        corner_of.push_back(-1);
        next_copy.push_back(0);
      }
      vertex = next_copy[vertex];
    }
    if (corner_of[vertex] < 0) corner_of[vertex] = corner;
    indices[corner] = vertex;
  }
  return corner_of;
}

// glTF's v runs down.
void add_uv(std::vector<float>& values, const Uv& uv) {
  values.insert(values.end(), {static_cast<float>(uv[0]), static_cast<float>(1 - uv[1])});
}

}  // namespace

GlbLayout::GlbLayout(const Actor& actor) : sources_(actor.part.mesh.points.size()) {
  const Mesh& mesh = actor.part.mesh;
  std::iota(sources_.begin(), sources_.end(), 0);
  for (const auto& segment : actor.part.strands.segments)
    indices_.insert(indices_.end(), segment.begin(), segment.end());
  for (const Triangle& triangle : mesh.triangles) indices_.insert(indices_.end(), triangle.begin(), triangle.end());
  if (!actor.deforms) split_creases(mesh);
  smooth_.resize(size());
  std::iota(smooth_.begin(), smooth_.end(), 0);
  if (!mesh.uv_triangles.empty()) split_seams(actor.part);
}

void GlbLayout::split_creases(const Mesh& mesh) {
  std::vector<Vec3d> facing;
  facing.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    facing.push_back(cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]));
  }
  split(indices_, sources_, [&](std::ptrdiff_t a, std::ptrdiff_t b) {
    return dot(facing[a / 3], facing[b / 3]) >= kCreaseCosine * norm(facing[a / 3]) * norm(facing[b / 3]);
  });
}

void GlbLayout::split_seams(const Part& part) {
  const Mesh& mesh = part.mesh;
  const auto uv_at = [&](std::ptrdiff_t corner) { return mesh.uvs[mesh.uv_triangles[corner / 3][corner % 3]]; };
  const auto atlas_at = [&](std::ptrdiff_t corner) {
    return part.atlas.empty() ? Uv{} : part.atlas[corner / 3][corner % 3];
  };
  const std::vector<std::uint32_t> before = indices_;
  const std::vector<std::ptrdiff_t> corners = split(indices_, sources_, [&](std::ptrdiff_t a, std::ptrdiff_t b) {
    return uv_at(a) == uv_at(b) && atlas_at(a) == atlas_at(b);
  });
  for (std::size_t copy = smooth_.size(); copy < size(); ++copy) smooth_.push_back(before[corners[copy]]);
  for (const std::ptrdiff_t corner : corners) {
    add_uv(uvs_, corner < 0 ? Uv{} : uv_at(corner));
    if (!part.atlas.empty()) add_uv(atlas_, corner < 0 ? Uv{} : atlas_at(corner));
  }
}

std::vector<float> GlbLayout::positions(const std::vector<Vec3d>& points) const {
  std::vector<Vec3d> all(size());
  std::ranges::transform(sources_, all.begin(), [&](std::uint32_t source) { return points[source]; });
  return coordinates_of(all);
}

std::vector<float> GlbLayout::normals(const std::vector<Vec3d>& points) const {
  std::vector<Vec3d> sums(size());
  for (std::size_t first = 0; first < indices_.size(); first += 3) {
    const auto at = [&](int corner) { return points[sources_[indices_[first + corner]]]; };
    const Vec3d facing = cross(at(1) - at(0), at(2) - at(0));
    for (int corner = 0; corner < 3; ++corner) sums[smooth_[indices_[first + corner]]] += facing;
  }
  std::vector<Vec3d> all(size());
  std::ranges::transform(smooth_, all.begin(), [&](std::uint32_t vertex) {
    const double length = norm(sums[vertex]);
    return length > 0 ? (1 / length) * sums[vertex] : Vec3d{0, 1, 0};  // glTF allows no other length
  });
  return coordinates_of(all);
}

}  // namespace sateen
