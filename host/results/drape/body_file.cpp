#include "host/results/drape/body_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/base/words.h"
#include "host/formats/field.h"
#include "host/formats/mesh_file.h"
#include "host/formats/units.h"
#include "host/garment/drape/stance.h"
#include "host/garment/pattern/mannequin.h"
#include "host/scene/file/mesh_library.h"
#include "host/scene/file/scene_format.h"
#include "host/scene/groups.h"
#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

constexpr double kMostBodyTurn = 360;  // degrees

}  // namespace

MeshSource load_body(const std::string& name, const std::optional<std::string>& group, double scale,
                     std::vector<std::string>& warnings) {
  if (std::isnan(scale) || scale < kPositive.low || scale > kPositive.high) {
    throw Error(fmt::format("--body-scale {}: give a positive number, such as 0.01 for a body in centimetres", scale));
  }
  const bool is_generated = name == "mannequin";
  Mesh mesh = is_generated ? mannequin() : read_mesh(name, warnings);
  if (group) {
    const std::vector<std::string_view> groups(mesh.group_names.begin(), mesh.group_names.end());
    require_among(groups, *group, "group", name + ": --body-group");
    mesh = only_group(mesh, static_cast<int>(std::ranges::find(groups, *group) - groups.begin()));
  }
  if (const auto advice = unit_advice(mesh, scale, kTallestBody, "--body-scale")) {
    warnings.push_back(fmt::format("{} is {}", name, *advice));
  }
  for (Vec3d& point : mesh.points) point = scale * point;
  return {is_generated ? fs::path() : fs::path(name), std::make_shared<const Mesh>(std::move(mesh))};
}

MeshSource stood_up(MeshSource body, const Vec3d& rotate) {
  if (!(norm(rotate) <= kMostBodyTurn)) {
    throw Error(fmt::format("--body-rotate {},{},{}: give a rotation vector of at most {} degrees", rotate.x, rotate.y,
                            rotate.z, kMostBodyTurn));
  }
  if (const std::optional<Vec3d> turn = turn_to_stand(*body.mesh, rotate)) {
    throw Error(fmt::format("{} must stand along y, facing +z; give --body-rotate {},{},{}",
                            body.file.empty() ? "the body" : body.file.string(), turn->x, turn->y, turn->z));
  }
  const Quaternion rotation = from_rotation_vector(rotate);
  Mesh mesh = *body.mesh;
  for (Vec3d& point : mesh.points) point = rotated(rotation, point);
  body.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return body;
}

}  // namespace sateen
