#include "host/scene/file/matter_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "host/base/text_file.h"
#include "host/scene/elements.h"
#include "host/scene/file/scene_format.h"

namespace sateen {
namespace {

using Json = nlohmann::ordered_json;

Json point_json(const Vec3d& point) { return std::bit_cast<std::array<double, 3>>(point); }

Json points_json(const Cloth& cloth) {
  Json list = Json::array();
  for (const Vec3d& point : cloth.source.mesh->points) list.push_back(point_json(point));
  return list;
}

// Format 2.2, with numbers that read back to the same bits.
std::string gmsh_text(const std::vector<Vec3d>& points, const std::vector<Tetrahedron>& tetrahedra) {
  std::string text = fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}\n", points.size());
  for (std::size_t k = 0; k < points.size(); ++k)
    text += fmt::format("{} {} {} {}\n", k + 1, points[k].x, points[k].y, points[k].z);
  text += fmt::format("$EndNodes\n$Elements\n{}\n", tetrahedra.size());
  for (std::size_t k = 0; k < tetrahedra.size(); ++k) {
    const auto [a, b, c, d] = tetrahedra[k];
    text += fmt::format("{} 4 2 1 1 {} {} {} {}\n", k + 1, a + 1, b + 1, c + 1, d + 1);
  }
  return text + "$EndElements\n";
}

// A cloth, and a vertex within it.
std::array<int, 2> address_of(const std::vector<int>& offsets, int vertex) {
  const auto cloth = static_cast<int>(std::ranges::upper_bound(offsets, vertex) - offsets.begin()) - 1;
  return {cloth, vertex - offsets[cloth]};
}

Json field_json(const ForceField& field) {
  const auto limit = [](double value) { return value < kUnlimited ? Json(value) : Json(); };
  return {{"kind", kFieldNames.at(static_cast<std::size_t>(field.shape))},
          {"strength", field.strength},
          {"direction", field.shape == FieldShape::kRadial ? Json() : point_json(field.direction)},
          {"centre", point_json(field.centre)},
          {"reach", limit(field.reach)},
          {"start", field.start},
          {"end", limit(field.end)}};
}

}  // namespace

void add_matter_keys(Json& entry, const Cloth& cloth, const std::filesystem::path& folder, const std::string& label) {
  if (const auto* strand = cloth.as<Strand>()) {
    entry["strand"] = {{"points", points_json(cloth)},
                       {"density", strand->density},
                       {"stretch", strand->stretch},
                       {"bending", strand->bending},
                       {"thickness", strand->thickness}};
  }
  if (const auto* particles = cloth.as<LooseParticles>()) {
    entry["particles"] = {{"points", points_json(cloth)}, {"mass", particles->mass}, {"radius", particles->radius}};
  }
  if (const auto* grid = cloth.as<SpringGrid>()) {
    entry["springs"] = {
        {"structural", grid->structural}, {"shear", grid->shear}, {"bend", grid->bend}, {"across", grid->across}};
  }
  if (const auto* solid = cloth.as<SoftSolid>()) {
    const std::string file = "meshes/" + label + ".msh";
    write_text(folder / file, gmsh_text(cloth.source.mesh->points, *solid->tetrahedra));
    entry["solid"] = {
        {"mesh", file}, {"density", solid->density}, {"young", solid->young}, {"poisson", solid->poisson}};
  }
}

void add_extra_keys(Json& document, const SceneDescription& scene) {
  const std::vector<int> offsets = cloth_offsets(scene);
  for (const Join& join : scene.joins) {
    const auto [first, from] = address_of(offsets, join[0]);
    const auto [second, to] = address_of(offsets, join[1]);
    document["joins"].push_back({{"cloths", {first, second}}, {"vertices", Json::array({{from, to}})}});
  }
  for (const auto& [index, sphere] : scene.spheres) {
    const auto [cloth, vertex] = address_of(offsets, index);
    document["spheres"].push_back({{"cloth", cloth},
                                   {"vertices", Json::array({vertex})},
                                   {"radius", sphere.radius},
                                   {"friction", sphere.friction},
                                   {"restitution", sphere.restitution},
                                   {"linear_damping", sphere.linear_damping},
                                   {"angular_damping", sphere.angular_damping},
                                   {"tag", sphere.tag}});
  }
  for (const ForceField& field : scene.fields) document["fields"].push_back(field_json(field));
}

}  // namespace sateen
