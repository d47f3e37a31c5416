#include "host/scene/elements.h"

#include <algorithm>

namespace sateen {
namespace {

template <class Element>
std::vector<Element> without_removed(const SceneDescription& scene, std::vector<Element> elements) {
  std::erase_if(elements, [&](const Element& element) {
    return std::ranges::any_of(element, [&](int vertex) { return is_removed(scene, vertex); });
  });
  return elements;
}

}  // namespace

std::vector<int> cloth_offsets(const SceneDescription& scene) {
  std::vector<int> offsets{0};
  for (const Cloth& cloth : scene.cloths) {
    offsets.push_back(offsets.back() + static_cast<int>(cloth.source.mesh->points.size()));
  }
  return offsets;
}

int all_vertex_count(const SceneDescription& scene) {
  return cloth_offsets(scene).back() + (scene.changes ? static_cast<int>(scene.changes->added.size()) : 0);
}

bool is_removed(const SceneDescription& scene, int vertex) {
  return scene.changes && std::ranges::binary_search(scene.changes->removed, vertex);
}

const Nominations& spheres_of(const SceneDescription& scene) {
  return scene.changes ? scene.changes->spheres : scene.spheres;
}

std::vector<Triangle> listed_triangles(const SceneDescription& scene) {
  if (scene.changes && !scene.changes->triangles.empty()) return scene.changes->triangles;
  std::vector<Triangle> triangles;
  int first = 0;
  for (const Cloth& cloth : scene.cloths) {
    for (const auto& [a, b, c] : cloth.source.mesh->triangles) triangles.push_back({first + a, first + b, first + c});
    first += static_cast<int>(cloth.source.mesh->points.size());
  }
  return triangles;
}

std::vector<Triangle> remaining(const SceneDescription& scene, std::vector<Triangle> triangles) {
  return without_removed(scene, std::move(triangles));
}

std::vector<Triangle> triangles_of(const SceneDescription& scene) { return remaining(scene, listed_triangles(scene)); }

std::vector<std::array<int, 2>> segments_of(const SceneDescription& scene) {
  std::vector<std::array<int, 2>> segments;
  int first = 0;
  for (const Cloth& cloth : scene.cloths) {
    const int count = static_cast<int>(cloth.source.mesh->points.size());
    for (int i = 1; cloth.as<Strand>() != nullptr && i < count; ++i) segments.push_back({first + i - 1, first + i});
    for (std::size_t k = 0; cloth.source.mesh->triangles.empty() && k < cloth.links.size(); ++k) {
      for (const auto& [a, b] : cloth.links[k].edges) segments.push_back({first + a, first + b});
    }
    first += count;
  }
  segments.insert(segments.end(), scene.joins.begin(), scene.joins.end());
  return without_removed(scene, std::move(segments));
}

std::vector<float> radii_of(const SceneDescription& scene) {
  std::vector<float> radii;
  for (const Cloth& cloth : scene.cloths) {
    const Mesh& mesh = *cloth.source.mesh;
    radii.insert(radii.end(), mesh.points.size(),
                 mesh.triangles.empty() ? static_cast<float>(thickness_of(cloth) / 2) : 0);
  }
  const Changes changes = changes_of(scene);
  for (const Addition& added : changes.added) {
    radii.push_back(added.parent < 0 ? static_cast<float>(added.particle.radius) : 0);
  }
  for (const auto& [vertex, sphere] : changes.spheres) radii[vertex] = static_cast<float>(sphere.radius);
  for (const int vertex : changes.removed) radii[vertex] = 0;
  if (std::ranges::all_of(radii, [](float radius) { return radius == 0; })) radii.clear();
  return radii;
}

double thickness_of(const Cloth& cloth) {
  if (cloth.as<Strand>() != nullptr) return cloth.as<Strand>()->thickness;
  return cloth.as<LooseParticles>() != nullptr ? 2 * cloth.as<LooseParticles>()->radius : cloth.fabric.thickness;
}

bool is_sheet(const Cloth& cloth) { return cloth.as<FabricSheet>() != nullptr; }

std::shared_ptr<const SceneDescription> with_changes(const SceneDescription& scene,
                                                     std::shared_ptr<const Changes> changes) {
  auto changed = std::make_shared<SceneDescription>(scene);
  changed->changes = std::move(changes);
  return changed;
}

Changes changes_of(const SceneDescription& scene) {
  return scene.changes ? *scene.changes : Changes{{}, {}, {}, {}, scene.spheres};
}

}  // namespace sateen
