#include "host/scene/file/extras_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/scene/elements.h"
#include "host/scene/file/cloth_repair.h"
#include "host/scene/file/result_reader.h"
#include "host/scene/file/scene_format.h"

namespace sateen {
namespace {

// Of the cloth that a field names, among the scene's.
struct Vertices {
  int first;
  int count;  // in its file
  std::span<const int> weld_map;

  Vertices(const Field& cloth, const SceneDescription& scene) {
    const std::vector<int> offsets = cloth_offsets(scene);
    if (!cloth && scene.cloths.size() > 1) cloth.fail("say which cloth, by its name or its index");
    const std::size_t index = cloth ? read_cloth_choice(cloth, scene.cloths) : 0;
    first = offsets[index];
    weld_map = weld_map_of(scene.cloths[index]);
    count = weld_map.empty() ? offsets[index + 1] - first : static_cast<int>(weld_map.size());
  }

  [[nodiscard]] int read(const Field& vertex) const {
    const int index = vertex.integer(0, count - 1);
    return first + (weld_map.empty() ? index : weld_map[index]);
  }
};

void read_joins(const Field& entry, SceneDescription& scene) {
  entry.allow_keys({"cloths", "vertices"});
  const std::vector<Field> cloths = entry["cloths"].elements();
  if (cloths.size() != 2) entry["cloths"].fail(R"(name the two cloths, as in ["cord", "bag"])");
  const Vertices first(cloths[0], scene);
  const Vertices second(cloths[1], scene);
  if (first.first == second.first) entry["cloths"].fail(R"(name two different cloths; within one, use its "links")");
  if (entry["vertices"].elements().empty()) entry["vertices"].fail("list at least one pair, as in [[0, 12]]");
  for (const Field& pair : entry["vertices"].elements()) {
    const std::vector<Field> ends = pair.elements();
    if (ends.size() != 2) pair.fail("write a vertex of each cloth, as in [0, 12]");
    scene.joins.push_back({first.read(ends[0]), second.read(ends[1])});
  }
}

std::int64_t read_tag(const Field& field) {
  constexpr double kMostExact = 9007199254740991;
  const double tag = field.number_or(0, {-kMostExact, kMostExact});
  if (tag != std::round(tag)) field.fail("write a whole number");
  return static_cast<std::int64_t>(tag);
}

void read_spheres(const Field& entry, SceneDescription& scene) {
  entry.allow_keys(
      {"cloth", "vertices", "radius", "friction", "restitution", "linear_damping", "angular_damping", "tag"});
  const Vertices vertices(entry["cloth"], scene);
  const Nomination sphere{entry["radius"].number(kPositive),
                          entry["friction"].number_or(Nomination{}.friction, kZeroOrMore),
                          entry["restitution"].number_or(0, kRestitution),
                          entry["linear_damping"].number_or(0, kZeroOrMore),
                          entry["angular_damping"].number_or(0, kZeroOrMore),
                          read_tag(entry["tag"])};
  if (entry["vertices"].elements().empty()) entry["vertices"].fail("list at least one vertex, counted from 0");
  for (const Field& vertex : entry["vertices"].elements()) {
    if (!scene.spheres.emplace(vertices.read(vertex), sphere).second)
      vertex.fail("it is a sphere already; list it once");
  }
}

ForceField read_field(const Field& entry, Axis up) {
  entry.allow_keys({"kind", "strength", "direction", "centre", "reach", "start", "end"});
  ForceField field;
  field.shape = static_cast<FieldShape>(entry["kind"].choice(kFieldNames));
  field.strength = entry["strength"].number(kCoordinate);
  if (field.shape == FieldShape::kRadial && entry["direction"])
    entry["direction"].fail("a radial field has none; remove it");
  const bool is_given = entry["direction"] || field.shape == FieldShape::kUniform;
  const Vec3d upwards = up == Axis::kY ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1};
  field.direction = is_given ? entry["direction"].direction() : upwards;
  field.centre = entry["centre"].vector_or({});
  field.reach = entry["reach"].number_or(field.reach, kPositive);
  field.start = entry["start"].number_or(0, kZeroOrMore);
  field.end = entry["end"].number_or(field.end, {field.start, kMaxCoordinate});
  return field;
}

}  // namespace

void read_extras(const Field& root, SceneDescription& scene) {
  for (const Field& entry : root["joins"].elements()) read_joins(entry, scene);
  for (const Field& entry : root["spheres"].elements()) read_spheres(entry, scene);
  for (const Field& entry : root["fields"].elements()) scene.fields.push_back(read_field(entry, scene.up));
}

}  // namespace sateen
