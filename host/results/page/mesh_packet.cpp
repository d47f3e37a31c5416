#include "host/results/page/mesh_packet.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "host/geometry/colouring.h"
#include "host/geometry/mesh_repair.h"
#include "host/results/frame_files.h"
#include "host/results/measures.h"
#include "host/scene/rest_shape.h"
#include "host/scene/shapes.h"

namespace sateen::viewer {
namespace {

// Per triangle, as it is drawn.
struct Faces {
  std::vector<Triangle> triangles;
  std::vector<float> rest;  // m^2: the dot products aa, ab and bb of the two sides at the first corner
  std::vector<float> uvs;   // of each corner
  std::vector<int> panels;
  std::vector<int> cloths;
  std::vector<std::string> panel_names;

  void add(Triangle triangle, bool backward, std::array<Vec3d, 3> corners, std::array<Uv, 3> flat) {
    if (backward) {
      std::swap(triangle[1], triangle[2]);
      std::swap(corners[1], corners[2]);
      std::swap(flat[1], flat[2]);
    }
    triangles.push_back(triangle);
    const Vec3d a = corners[1] - corners[0];
    const Vec3d b = corners[2] - corners[0];
    for (const double product : {dot(a, a), dot(a, b), dot(b, b)}) rest.push_back(static_cast<float>(product));
    for (const auto& [u, v] : flat) uvs.insert(uvs.end(), {static_cast<float>(u), static_cast<float>(v)});
  }
};

std::array<Uv, 3> uvs_of(const Mesh& mesh, std::size_t triangle) {
  if (mesh.uv_triangles.empty()) return {};
  const auto [a, b, c] = mesh.uv_triangles[triangle];
  return {mesh.uvs[a], mesh.uvs[b], mesh.uvs[c]};
}

void add_panel_names(Faces& faces, const Cloth& cloth, bool is_alone) {
  const std::vector<std::string>& groups = cloth.source.mesh->group_names;
  if (groups.empty()) faces.panel_names.push_back(cloth.name);
  for (const std::string& group : groups) faces.panel_names.push_back(is_alone ? group : cloth.name + "." + group);
}

Faces faces_of(const SceneDescription& scene, const std::vector<Triangle>& triangles, std::span<const float> at,
               const Mesh& pattern) {
  Mesh whole;
  whole.triangles = triangles;
  const std::vector<bool> backward = backward_triangles(whole);
  Faces faces;
  std::size_t next = 0;
  for (int index = 0; index < std::ssize(scene.cloths); ++index) {
    const Cloth& cloth = scene.cloths[index];
    const Mesh& mesh = *cloth.source.mesh;
    const int first_panel = static_cast<int>(faces.panel_names.size());
    add_panel_names(faces, cloth, scene.cloths.size() == 1);
    for (std::size_t own = 0; own < mesh.triangles.size() && next < triangles.size(); ++own, ++next) {
      faces.add(triangles[next], backward[next],
                {rest_corner(cloth, own, 0), rest_corner(cloth, own, 1), rest_corner(cloth, own, 2)},
                pattern.uv_triangles.empty() ? uvs_of(mesh, own) : uvs_of(pattern, next));
      faces.panels.push_back(first_panel + (mesh.triangle_groups.empty() ? 0 : mesh.triangle_groups[own]));
      faces.cloths.push_back(index);
    }
  }
  faces.panels.resize(triangles.size(), static_cast<int>(faces.panel_names.size()));
  faces.cloths.resize(triangles.size(), static_cast<int>(scene.cloths.size()));
  if (next < triangles.size()) faces.panel_names.emplace_back("other");
  const auto point = [&](int vertex) { return Vec3d{at[3 * vertex], at[3 * vertex + 1], at[3 * vertex + 2]}; };
  for (; next < triangles.size(); ++next) {
    const auto [a, b, c] = triangles[next];
    faces.add(triangles[next], backward[next], {point(a), point(b), point(c)}, {});
  }
  return faces;
}

// Links are drawn as threads of their fabric's thickness.
void add_links(const SceneDescription& scene, std::vector<Edge>& segments, std::vector<float>& radii) {
  int first = 0;
  for (const Cloth& cloth : scene.cloths) {
    for (const Links& links : cloth.links) {
      for (const auto& [a, b] : links.edges) {
        segments.push_back({first + a, first + b});
        for (const int end : segments.back()) {
          if (radii[end] == 0) radii[end] = static_cast<float>(cloth.fabric.thickness / 2);
        }
      }
    }
    first += static_cast<int>(cloth.source.mesh->points.size());
  }
}

// A pin that never lets go has null for its release, as JSON has no infinity.
Json cloths_of(const SceneDescription& scene) {
  Json cloths = Json::array();
  for (const Cloth& cloth : scene.cloths) {
    Json pins = Json::array();
    for (const Pin& pin : cloth.pins) pins.push_back({{"vertices", pin.vertices}, {"release", pin.release}});
    cloths.push_back({{"vertices", cloth.source.mesh->points.size()}, {"pins", pins}});
  }
  return cloths;
}

Json colliders_of(const SceneDescription& scene) {
  Json colliders = Json::array();
  for (const Collider& collider : scene.colliders) {
    Json entry{{"deforms", collider.deformation.has_value()},
               {"free", collider.mass > 0},
               {"ball", collider.shape == Shape::kSphere}};
    if (collider.shape == Shape::kPlane) entry["normal"] = {collider.normal.x, collider.normal.y, collider.normal.z};
    colliders.push_back(entry);
  }
  return colliders;
}

// Returns the pictures that the entries name by index. They go decoded, so that the page turns and tints none of them
// otherwise than the exports do.
std::vector<const render::Texture::Level*> describe_looks(const std::vector<render::Look>& looks, Json& entries) {
  constexpr int kLargestSide = 2048;  // texels, which any WebGL2 takes
  std::vector<const render::Texture::Level*> pictures;
  for (const render::Look& look : looks) {
    Json& entry = entries.emplace_back(Json{{"colour", {look.colour.x, look.colour.y, look.colour.z}}});
    if (!look.texture) continue;
    const render::Texture::Level* level = look.texture->levels().data();
    while (std::max(level->width, level->height) > kLargestSide) ++level;
    if (std::ranges::count(pictures, level) == 0) pictures.push_back(level);
    entry.update({{"picture", std::ranges::find(pictures, level) - pictures.begin()},
                  {"width", level->width},
                  {"repeat", look.repeat}});
  }
  return pictures;
}

// Red, green, blue and alpha, from the lowest byte up.
std::vector<int> texels_of(const render::Texture::Level& level) {
  std::vector<int> texels(level.colour.size() / 3);
  for (std::size_t at = 0; at < texels.size(); ++at) {
    const std::uint8_t* bytes = &level.colour[3 * at];
    texels[at] = std::bit_cast<int>(std::array<std::uint8_t, 4>{bytes[0], bytes[1], bytes[2], 255});
  }
  return texels;
}

}  // namespace

std::string mesh_packet(const SceneDescription& scene, const Topology& topology, std::span<const float> positions,
                        Json header, const Dressing& dressing) {
  const int vertex_count = static_cast<int>(positions.size() / 3);
  const Faces faces = faces_of(scene, topology.triangles, positions, dressing.pattern);
  std::vector<Edge> segments = topology.strands.segments;
  std::vector<float> radii = topology.strands.radii;
  radii.resize(vertex_count);
  add_links(scene, segments, radii);

  header["up"] = scene.up == Axis::kZ ? "z" : "y";
  header["fps"] = scene.time.fps;
  header["cloths"] = cloths_of(scene);
  header["colliders"] = colliders_of(scene);
  header["panelNames"] = faces.panel_names;
  header["looks"] = Json::array();
  const std::vector<const render::Texture::Level*> pictures = describe_looks(dressing.looks.list, header["looks"]);
  Packet packet(std::move(header));
  packet.add("triangleLooks", dressing.looks.of_triangle);
  for (std::size_t index = 0; index < pictures.size(); ++index)
    packet.add("picture" + std::to_string(index), texels_of(*pictures[index]));
  packet.add("triangles", faces.triangles);
  packet.add("rest", faces.rest);
  packet.add("uvs", faces.uvs);
  packet.add("panels", faces.panels);
  packet.add("owners", faces.cloths);
  packet.add("segments", segments);
  packet.add("radii", radii);
  packet.add("colours", colour_vertices(neighbours_of(vertex_count, topology.triangles, topology.strands.segments)));
  for (std::size_t index = 0; index < scene.colliders.size(); ++index) {
    const Mesh surface = collider_surface(scene.colliders[index]);
    packet.add("points" + std::to_string(index), coordinates_of(surface.points));
    packet.add("triangles" + std::to_string(index), surface.triangles);
  }
  return packet.bytes();
}

}  // namespace sateen::viewer
