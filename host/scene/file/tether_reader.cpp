#include "host/scene/file/tether_reader.h"

#include <fmt/core.h>

#include <unordered_set>

#include "host/scene/file/deformation_reader.h"
#include "host/scene/file/motion_reader.h"
#include "host/scene/file/scene_format.h"

namespace sateen {
namespace {

using Points = std::span<const Vec3d>;
using Colliders = std::span<const Collider>;

int read_vertex(const Field& field, Points placed) { return field.integer(0, static_cast<int>(placed.size()) - 1); }

// A repeat is dropped: two sides of a sheet, listed one after the other, share a corner.
std::vector<int> read_vertices(const Field& field, Points placed) {
  std::vector<int> vertices;
  std::unordered_set<int> seen;
  for (const Field& element : field.elements()) {
    const int vertex = read_vertex(element, placed);
    if (seen.insert(vertex).second) vertices.push_back(vertex);
  }
  if (vertices.empty()) field.fail("list at least one vertex, counted from 0");
  return vertices;
}

Vec3d centre_of(const std::vector<int>& vertices, Points placed) {
  Vec3d sum{};
  for (const int vertex : vertices) sum += placed[vertex];
  const auto count = static_cast<double>(vertices.size());
  return {sum.x / count, sum.y / count, sum.z / count};
}

// The part that pins, leashes and backstops share: vertices whose targets follow a motion.
template <class Tether>
Tether read_carried(const Field& entry, Points placed, Colliders colliders) {
  Tether tether;
  tether.vertices = read_vertices(entry["vertices"], placed);
  tether.motion = read_motion(entry, centre_of(tether.vertices, placed));
  tether.mount = read_mount(entry, colliders);
  return tether;
}

// One number for all vertices, or a list with one for each.
template <class Tether>
void read_distance(const Field& entry, Tether& tether) {
  const Field field = entry["distance"];
  if (!field.is_list()) {
    tether.distance = field.number(kZeroOrMore);
    return;
  }
  if (entry["vertices"].elements().size() != tether.vertices.size()) {
    entry["vertices"].fail("a vertex is listed twice, and so has two distances; list each once");
  }
  for (const Field& element : field.elements()) tether.distances.push_back(element.number(kZeroOrMore));
  if (tether.distances.size() == tether.vertices.size()) return;
  field.fail(fmt::format("it has {} numbers for {} vertices; write one for each, or one number for all",
                         tether.distances.size(), tether.vertices.size()));
}

bool starts_displaced(const Motion& motion) {
  const MotionKey start = key_at(motion.keys.data(), static_cast<int>(motion.keys.size()), 0);
  return norm(start.rotate) > 0 || norm(start.translate) > 0;
}

std::vector<Pin> read_pins(const Field& list, Points placed, Colliders colliders, std::vector<std::string>& warnings) {
  std::vector<Pin> pins;
  std::vector<int> pin_of(placed.size(), -1);
  for (const Field& entry : list.elements()) {
    entry.allow_keys({"vertices", "pivot", "motion", "release", "body", "anchor"});
    auto pin = read_carried<Pin>(entry, placed, colliders);
    pin.release = entry["release"].number_or(kUnlimited, kZeroOrMore);
    for (const int vertex : pin.vertices) {
      if (pin_of[vertex] >= 0) {
        entry["vertices"].fail(
            fmt::format("vertex {} is also in {}.{}; keep it in one pin", vertex, list.path(), pin_of[vertex]));
      }
      pin_of[vertex] = static_cast<int>(pins.size());
    }
    if (starts_displaced(pin.motion)) {
      warnings.push_back(entry["motion"].note(
          R"(it is not zero at time 0, so the pinned vertices jump; start with {"time": 0}, and place the cloth with )"
          R"(its own "rotate" and "translate")"));
    }
    pins.push_back(std::move(pin));
  }
  return pins;
}

// In the solver's precision.
bool coincide(const Vec3d& a, const Vec3d& b) { return norm(vec_cast<float>(a) - vec_cast<float>(b)) == 0; }

std::array<int, 2> read_edge(const Field& field, Points placed, Points rest) {
  const std::vector<Field> ends = field.elements();
  if (ends.size() != 2) field.fail("write the two vertices of a link, as in [0, 1]");
  const int a = read_vertex(ends[0], placed);
  const int b = read_vertex(ends[1], placed);
  if (a == b) field.fail("a link joins two different vertices; change one end");
  if (coincide(placed[a], placed[b]) || coincide(rest[a], rest[b])) {
    field.fail("the two vertices coincide, so the link has no length; merge them or move one");
  }
  return {a, b};
}

Links read_links(const Field& entry, Points placed, Points rest) {
  entry.allow_keys({"edges", "stiffness", "density", "length"});
  Links links;
  for (const Field& edge : entry["edges"].elements()) links.edges.push_back(read_edge(edge, placed, rest));
  if (links.edges.empty()) entry["edges"].fail("list at least one pair of vertices, as in [[0, 1]]");
  const Field stiffness = entry["stiffness"];
  if (stiffness && !stiffness.is("hard")) links.stiffness = stiffness.number(kPositiveStiffness, "hard");
  links.density = entry["density"].number_or(0, kZeroOrMore);
  if (entry["length"]) links.length = entry["length"].number(kPositive);
  return links;
}

std::vector<bool> vertices_with_mass(const Cloth& cloth) {
  std::vector<bool> massive(cloth.source.mesh->points.size(), !is_read_from_faces(cloth));
  for (const auto& [a, b, c] : cloth.source.mesh->triangles) massive[a] = massive[b] = massive[c] = true;
  for (const Links& links : cloth.links) {
    if (links.density == 0) continue;
    for (const auto& [a, b] : links.edges) massive[a] = massive[b] = true;
  }
  return massive;
}

void check_link_masses(const Field& list, const Cloth& cloth) {
  const std::vector<bool> massive = vertices_with_mass(cloth);
  const std::vector<Field> entries = list.elements();
  const std::size_t earlier = cloth.links.size() - entries.size();  // of a continued cloth
  for (std::size_t k = 0; k < entries.size(); ++k) {
    for (const auto& [a, b] : cloth.links[earlier + k].edges) {
      if (massive[a] && massive[b]) continue;
      entries[k]["density"].fail(
          fmt::format("vertex {} is in no triangle and so has no mass; give the links a positive density in kg/m",
                      massive[a] ? b : a));
    }
  }
}

Leash read_leash(const Field& entry, Points placed, Colliders colliders) {
  entry.allow_keys({"vertices", "distance", "pivot", "motion", "body", "anchor"});
  auto leash = read_carried<Leash>(entry, placed, colliders);
  read_distance(entry, leash);
  return leash;
}

Backstop read_backstop(const Field& entry, Points placed, Colliders colliders) {
  entry.allow_keys({"vertices", "distance", "radius", "pivot", "motion", "body", "anchor"});
  auto backstop = read_carried<Backstop>(entry, placed, colliders);
  if (entry["distance"]) read_distance(entry, backstop);
  backstop.radius = entry["radius"].number(kPositive);
  return backstop;
}

}  // namespace

void read_tethers(const Field& entry, Points placed, Colliders colliders, Cloth& cloth,
                  std::vector<std::string>& warnings) {
  const Points rest = (cloth.rest == RestShape::kFile ? cloth.rest_source : cloth.source).mesh->points;
  cloth.pins = read_pins(entry["pins"], placed, colliders, warnings);
  for (const Field& links : entry["links"].elements()) cloth.links.push_back(read_links(links, placed, rest));
  check_link_masses(entry["links"], cloth);
  for (const Field& leash : entry["leashes"].elements()) {
    cloth.leashes.push_back(read_leash(leash, placed, colliders));
  }
  for (const Field& backstop : entry["backstops"].elements()) {
    if (cloth.source.mesh->triangles.empty() && !backstop["body"]) {
      backstop.fail(R"(a backstop needs a mesh with triangles, for its normals, or a "body" to face)");
    }
    cloth.backstops.push_back(read_backstop(backstop, placed, colliders));
  }
}

}  // namespace sateen
