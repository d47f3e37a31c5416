#include "host/results/result.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/formats/mesh_file.h"
#include "host/results/drape/stored_drape.h"
#include "host/results/drape/stored_looks.h"
#include "host/results/frame_files.h"
#include "host/results/report.h"
#include "host/scene/file/scene_reader.h"
#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

ReportSummary require_report(const fs::path& folder) {
  const std::optional<ReportSummary> report = read_report(folder);
  if (!report) {
    throw Error(fmt::format("{} holds no result: it has no valid {}; name the folder that run or drape wrote",
                            folder.string(), kReportFile));
  }
  if (report->status == kStatusDamaged) {
    throw Error(
        fmt::format("{} is cut short; make the result again with --overwrite", (folder / kReportFile).string()));
  }
  if (report->version > kResultVersion) {
    throw Error(fmt::format("{}: the result has version {}, and this release reads up to {}; use a newer Sateen",
                            (folder / kReportFile).string(), report->version, kResultVersion));
  }
  return *report;
}

SceneDescription read_scene_of_result(const fs::path& folder) {
  require_report(folder);
  return load_scene(folder / kSceneFile);
}

void require_match(bool matches, const fs::path& file) {
  if (!matches) throw Error(fmt::format("{} does not match {}; run the scene again", file.string(), kSceneFile));
}

std::vector<float> require_finite(std::vector<float> values, int frame, const fs::path& file) {
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    throw Error(fmt::format("{}: frame {} holds non-finite values; run the scene again", file.string(), frame));
  }
  return values;
}

template <std::size_t kCorners>
std::vector<std::array<int, kCorners>> read_cells(const fs::path& file, std::size_t vertices) {
  NpyReader<std::int32_t> reader(file);
  std::vector<std::array<int, kCorners>> cells;
  require_match(reader.shape() == NpyShape{reader.shape().front(), kCorners}, file);
  const std::vector<std::int32_t> corners = reader.read_all();
  for (std::size_t at = 0; at < corners.size(); ++at) {
    require_match(corners[at] >= 0 && std::cmp_less(corners[at], vertices), file);
    if (at % kCorners == 0) cells.emplace_back();
    cells.back()[at % kCorners] = corners[at];
  }
  return cells;
}

Strands read_strands(const fs::path& folder, const std::vector<std::string>& files, std::size_t vertices) {
  Strands strands;
  if (std::ranges::count(files, kSegmentsFile) > 0) strands.segments = read_cells<2>(folder / kSegmentsFile, vertices);
  if (strands.segments.empty() && std::ranges::count(files, kRadiiFile) == 0) return strands;
  NpyReader<float> radii(folder / kRadiiFile);
  require_match(radii.shape() == NpyShape{vertices}, folder / kRadiiFile);
  strands.radii = radii.read_all();
  require_match(std::ranges::all_of(strands.radii, [](float radius) { return radius >= 0 && std::isfinite(radius); }),
                folder / kRadiiFile);
  return strands;
}

std::size_t triangle_count(const SceneDescription& scene) {
  std::size_t count = 0;
  for (const Cloth& cloth : scene.cloths) count += cloth.source.mesh->triangles.size();
  return count;
}

}  // namespace

Result::Result(const fs::path& folder)
    : folder_(folder),
      scene_(read_scene_of_result(folder)),
      last_(folder / kFinalFile),
      poses_(folder / kCollidersFile),
      files_(require_report(folder).files) {
  const std::size_t vertices = last_.shape().front();
  require_match(vertices >= vertex_count(scene_) && last_.shape() == NpyShape{vertices, 3}, folder / kFinalFile);
  std::size_t rows = poses_.shape().front();
  if (has(kFramesFile)) {
    rows = frames_.emplace(folder / kFramesFile).shape().front();
    require_match(rows > 0 && frames_->shape() == NpyShape{rows, vertices, 3}, folder / kFramesFile);
  }
  require_match(rows > 0 && poses_.shape() == NpyShape{rows, scene_.colliders.size(), kPoseSize},
                folder / kCollidersFile);
  triangles_ = read_cells<3>(folder / kTrianglesFile, vertices);
  require_match(triangles_.size() == triangle_count(scene_), folder / kTrianglesFile);
  strands_ = read_strands(folder, files_, vertices);
}

std::vector<float> Result::positions(int frame) {
  require_frame(frame);
  if (frames_) return require_finite(frames_->read(frame), frame, folder_ / kFramesFile);
  if (frame != last_frame()) {
    throw Error(fmt::format("{} holds only its last frame, {}; drape with --frames to keep frame {}", folder_.string(),
                            last_frame(), frame));
  }
  return require_finite(last_.read_all(), frame, folder_ / kFinalFile);
}

Mesh Result::cloth(int frame) {
  Mesh mesh = cloth_mesh(scene_, positions(frame));
  mesh.triangles = triangles_;
  if (!is_drape()) return mesh;
  // The UVs in a drape's scene are its eased rest shape. A texture belongs on the flat pattern.
  std::vector<std::string> ignored;
  if (!pattern_) pattern_ = read_mesh(folder_ / kObjFile, ignored);
  if (pattern_->triangles != triangles_ || pattern_->uv_triangles.empty()) return mesh;
  mesh.uvs = pattern_->uvs;
  mesh.uv_triangles = pattern_->uv_triangles;
  return mesh;
}

bool Result::is_drape() const { return has(kGarmentsFile); }

bool Result::has(const char* file) const { return std::ranges::count(files_, file) > 0; }

render::Looks Result::looks() { return has(kLooksFile) ? read_looks(folder_, cloth(last_frame())) : render::Looks{}; }

// Drapes of release 0.1.0 have no file of it.
Atlas Result::atlas() {
  if (!is_drape()) return {};
  return has(kAtlasFile) ? read_atlas(folder_, cloth(last_frame())) : atlas_of(scene_, cloth(last_frame()));
}

std::vector<Pose> Result::collider_poses(int frame) {
  require_frame(frame);
  return poses_in(require_finite(poses_.read(frame), frame, folder_ / kCollidersFile));
}

void Result::require_frame(int frame) const {
  if (frame < 0 || frame > last_frame()) {
    throw Error(fmt::format("{} has no frame {}; choose one from 0 to {}", folder_.string(), frame, last_frame()));
  }
}

}  // namespace sateen
