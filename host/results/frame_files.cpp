#include "host/results/frame_files.h"

#include <sstream>

#include "host/formats/obj.h"
#include "host/formats/result_layout.h"
#include "host/scene/elements.h"

namespace sateen {
namespace {

constexpr int kFloatDigits = 9;  // the fewest that give every float32 back

}  // namespace

std::vector<float> coordinates_of(std::span<const Vec3d> points) {
  std::vector<float> values;
  for (const Vec3d& point : points) {
    for (const double value : {point.x, point.y, point.z}) values.push_back(static_cast<float>(value));
  }
  return values;
}

std::vector<float> poses_at(const SceneDescription& scene, double time, const std::vector<ColliderState>& simulated) {
  const Instant instant{time, simulated};
  std::vector<float> values;
  for (std::size_t collider = 0; collider < scene.colliders.size(); ++collider) {
    const auto [turn, at] = instant.pose(scene, collider);
    for (const double value : {at.x, at.y, at.z, turn.w, turn.axis.x, turn.axis.y, turn.axis.z}) {
      values.push_back(static_cast<float>(value));
    }
  }
  return values;
}

std::vector<Pose> poses_in(std::span<const float> row) {
  std::vector<Pose> poses;
  for (std::size_t first = 0; first < row.size(); first += kPoseSize) {
    const float* pose = &row[first];
    poses.push_back({{pose[3], {pose[4], pose[5], pose[6]}}, {pose[0], pose[1], pose[2]}});
  }
  return poses;
}

void write_strands(const std::filesystem::path& folder, const SceneDescription& scene) {
  std::vector<float> radii = radii_of(scene);
  std::vector<std::int32_t> ends;
  for (const auto& [a, b] : segments_of(scene)) ends.insert(ends.end(), {a, b});
  if (radii.empty() && ends.empty()) return;
  radii.resize(all_vertex_count(scene));
  write_array(folder / kSegmentsFile, ends, {2});
  write_array(folder / kRadiiFile, radii);
}

void write_last_frame(const std::filesystem::path& folder, const Mesh& cloth) {
  std::vector<std::int32_t> corners;
  for (const Triangle& triangle : cloth.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
  write_array(folder / kTrianglesFile, corners, {3});
  write_array(folder / kFinalFile, coordinates_of(cloth.points), {3});
  std::ostringstream text;
  write_obj(text, cloth, kFloatDigits);
  write_file(folder / kObjFile, text.view());
}

}  // namespace sateen
