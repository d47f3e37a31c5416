#include "host/scene/file/torn_result.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/formats/npy.h"
#include "host/formats/result_layout.h"
#include "host/scene/elements.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// `parents` has the vertex that each new one came from.
void split(MeshSource& source, const std::vector<Triangle>& triangles, const std::vector<int>& parents) {
  if (!source.mesh || parents.empty()) return;
  Mesh mesh = *source.mesh;
  for (const int parent : parents) mesh.points.push_back(source.mesh->points[parent]);
  mesh.triangles = triangles;
  source.mesh = std::make_shared<const Mesh>(std::move(mesh));
}

}  // namespace

std::vector<float> adopt_tears(const std::filesystem::path& folder, std::vector<float> frame, SceneDescription& scene) {
  const std::vector<int> offsets = cloth_offsets(scene);
  const auto count = std::ssize(frame) / 3;
  if (count == offsets.back()) return frame;
  const std::vector<std::int32_t> corners = NpyReader<std::int32_t>(folder / kTrianglesFile).read_all();
  if (corners.size() != 3 * listed_triangles(scene).size() ||
      !std::ranges::all_of(corners, [&](int corner) { return corner >= 0 && corner < count; })) {
    throw Error(
        fmt::format("{} does not hold the vertices of its scene; run that again", (folder / kFinalFile).string()));
  }
  std::vector<float> values;
  const auto keep = [&](std::ptrdiff_t vertex) {
    std::copy_n(frame.begin() + 3 * vertex, 3, std::back_inserter(values));
  };
  auto torn = corners.begin();
  for (std::size_t index = 0; index < scene.cloths.size(); ++index) {
    Cloth& cloth = scene.cloths[index];
    for (int vertex = offsets[index]; vertex < offsets[index + 1]; ++vertex) keep(vertex);
    std::vector<Triangle> triangles = cloth.source.mesh->triangles;
    const std::span<const std::int32_t> own(std::exchange(torn, torn + 3 * std::ssize(triangles)),
                                            3 * triangles.size());
    std::map<int, int> parent_of;
    for (std::size_t at = 0; at < own.size(); ++at) {
      if (own[at] >= offsets.back()) parent_of[own[at]] = triangles[at / 3][at % 3];
    }
    std::vector<int> parents;
    std::map<int, int> places;
    for (const auto& [vertex, parent] : parent_of) {
      places[vertex] = offsets[index + 1] - offsets[index] + static_cast<int>(parents.size());
      parents.push_back(parent);
      keep(vertex);
    }
    for (std::size_t at = 0; at < own.size(); ++at) {
      if (own[at] >= offsets.back()) triangles[at / 3][at % 3] = places[own[at]];
    }
    split(cloth.source, triangles, parents);
    split(cloth.rest_source, triangles, parents);
  }
  return values;
}

}  // namespace sateen
