#include "host/results/drape/ply.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "host/base/words.h"

namespace sateen {
namespace {

constexpr int kNoUv = -1;

// A vertex, and one of its UVs.
using Copy = std::pair<int, int>;

Copy copy_at(const Mesh& mesh, std::size_t triangle, int corner) {
  return {mesh.triangles[triangle][corner], mesh.uv_triangles.empty() ? kNoUv : mesh.uv_triangles[triangle][corner]};
}

// Sorted. A vertex in no triangle has one too, so that the others keep their places.
std::vector<Copy> copies_of(const Mesh& mesh) {
  std::vector<Copy> copies;
  std::vector<bool> used(mesh.points.size());
  for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    for (int corner = 0; corner < 3; ++corner) used[copies.emplace_back(copy_at(mesh, triangle, corner)).first] = true;
  }
  for (int vertex = 0; vertex < std::ssize(used); ++vertex) {
    if (!used[vertex]) copies.emplace_back(vertex, kNoUv);
  }
  std::ranges::sort(copies);
  copies.erase(std::ranges::unique(copies).begin(), copies.end());
  return copies;
}

void put_word(std::string& bytes, std::uint32_t word) {
  for (unsigned shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<char>(word >> shift));
}

void put_floats(std::string& bytes, std::initializer_list<double> values) {
  for (const double value : values) put_word(bytes, std::bit_cast<std::uint32_t>(static_cast<float>(value)));
}

}  // namespace

std::string encode_ply(const Mesh& mesh, std::string_view texture) {
  const bool has_uvs = !mesh.uv_triangles.empty();
  const std::vector<Copy> copies = copies_of(mesh);
  std::string bytes = fmt::format(
      "ply\nformat binary_little_endian 1.0\n{}"
      "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n{}"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      texture.empty() ? "" : "comment TextureFile " + printable(texture) + "\n", copies.size(),
      has_uvs ? "property float s\nproperty float t\n" : "", mesh.triangles.size());
  for (const auto& [vertex, uv] : copies) {
    const Vec3d& point = mesh.points[vertex];
    put_floats(bytes, {point.x, point.y, point.z});
    const Uv flat = uv == kNoUv ? Uv{} : mesh.uvs[uv];
    if (has_uvs) put_floats(bytes, {flat[0], flat[1]});
  }
  for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    bytes.push_back(3);
    for (int corner = 0; corner < 3; ++corner) {
      put_word(bytes, std::ranges::lower_bound(copies, copy_at(mesh, triangle, corner)) - copies.begin());
    }
  }
  return bytes;
}

}  // namespace sateen
