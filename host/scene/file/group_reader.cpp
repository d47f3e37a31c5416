#include "host/scene/file/group_reader.h"

#include <utility>

#include "host/scene/groups.h"

namespace sateen {
namespace {

std::vector<std::string_view> group_names(const Field& field, const Mesh& mesh) {
  if (mesh.group_names.empty()) {
    field.fail(R"(the mesh has no groups; export it with "g" or "o" records, or remove this key)");
  }
  return {mesh.group_names.begin(), mesh.group_names.end()};
}

}  // namespace

void keep_group(const Field& field, MeshSource& source) {
  if (!field) return;
  const auto group = static_cast<int>(field.choice(group_names(field, *source.mesh)));
  source.mesh = std::make_shared<const Mesh>(only_group(*source.mesh, group));
}

void keep_group(const Field& field, Cloth& cloth) {
  keep_group(field, cloth.source);
  if (!field || !cloth.rest_source.mesh) return;
  Mesh rest = *cloth.source.mesh;
  rest.points = cloth.rest_source.mesh->points;
  cloth.rest_source.mesh = std::make_shared<const Mesh>(std::move(rest));
}

void read_panels(const Field& table, const Fabrics& fabrics, Cloth& cloth) {
  if (table.keys().empty()) return;
  table.allow_keys(group_names(table, *cloth.source.mesh));
  for (const std::string_view group : table.keys()) {
    if (table[group]) cloth.panels[std::string(group)] = named_fabric(table[group], fabrics);
  }
}

}  // namespace sateen
