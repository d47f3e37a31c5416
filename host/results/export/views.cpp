// Pictures from all round, with what each pixel sees and the cameras that took them.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/base/text_file.h"
#include "host/formats/result_layout.h"
#include "host/results/export/formats.h"
#include "host/results/frame_files.h"
#include "host/results/portrait.h"
#include "host/results/render/png.h"
#include "host/results/result.h"
#include "host/results/safekeeping.h"
#include "host/scene/deformation.h"
#include "host/scene/groups.h"
#include "sateen/error.h"

namespace sateen::formats {
namespace {

namespace fs = std::filesystem;
using ViewJson = nlohmann::ordered_json;

constexpr const char* kCamerasFile = "cameras.json";
constexpr int kUsualViews = 8;
constexpr int kViewPasses = 12;
constexpr std::array<std::string_view, 4> kLayers{"colour.png", "depth.npy", "normals.npy", "mask.npy"};
constexpr const char* kConvention =
    "OpenCV: x right, y down, z forward, in metres. world_to_camera takes a world point to these axes, and intrinsics "
    "takes that to pixels, whose centres are at whole numbers from the top left. Depth is z, and normals are in the "
    "world and face the camera; both are 0 where nothing is seen. A mask holds an index into labels.";

std::string layer_file(int view, std::string_view layer) { return fmt::format("view_{:04}_{}", view, layer); }

// What a mask's numbers stand for: nothing, the body, the panels, and then all else.
class MaskLabels {
 public:
  MaskLabels(const Result& result, const Mesh& cloth) : names_{"nothing"} {
    const SceneDescription& scene = result.scene();
    const std::vector<Part> parts = parts_of(scene, cloth, result.strands());
    const int body = result.is_drape() && !scene.colliders.empty() ? add(scene.colliders.front().name) : 0;
    const int first_panel = static_cast<int>(names_.size());
    names_.insert(names_.end(), cloth.group_names.begin(), cloth.group_names.end());
    auto group = cloth.triangle_groups.begin();
    for (const Part& part : parts) {
      const bool has_panels = part.kind == Part::Kind::kSurface && !cloth.triangle_groups.empty();
      Thing& thing = things_.emplace_back(Thing{has_panels ? first_panel : add(part.name), {}});
      if (!has_panels) continue;
      thing.panels.assign(group, group + std::ssize(part.mesh.triangles));
      group += std::ssize(part.mesh.triangles);
    }
    for (const bool planes : {false, true}) {
      for (const Collider& collider : scene.colliders) {
        if ((collider.shape == Shape::kPlane) != planes) continue;
        things_.push_back({body > 0 && &collider == scene.colliders.data() ? body : add(collider.name), {}});
      }
    }
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  [[nodiscard]] std::vector<std::int32_t> mask_of(const render::Image& image) const {
    std::vector<std::int32_t> mask(image.id.size());
    std::ranges::transform(image.id, image.triangle, mask.begin(), [&](int id, int triangle) {
      if (id < 0) return 0;
      return things_[id].label + (things_[id].panels.empty() ? 0 : things_[id].panels[triangle]);
    });
    return mask;
  }

 private:
  struct Thing {
    int label;
    std::vector<int> panels;  // per triangle, to add to it
  };

  int add(const std::string& name) {
    names_.push_back(name);
    return static_cast<int>(names_.size()) - 1;
  }

  std::vector<std::string> names_;
  std::vector<Thing> things_;  // by an image's id
};

// The body alone, so that the cameras do not depend on what it wears. A run has none, and is framed on its cloth.
std::vector<Vec3d> subject_of(const Result& result, const Mesh& cloth, double time) {
  if (!result.is_drape() || result.scene().colliders.empty()) return cloth.points;
  const Mesh body = surface_at(result.scene().colliders.front(), time);
  std::vector<Vec3d> corners;
  for (const auto& [a, b, c] : body.triangles)
    corners.insert(corners.end(), {body.points[a], body.points[b], body.points[c]});
  return corners;
}

ViewJson camera_json(const render::Camera& camera, const render::View& view, int index) {
  const auto row = [&](const Vec3d& unit) {
    const Vec3d axis = camera.axes * unit;
    return ViewJson{axis.x, axis.y, axis.z, -dot(axis, camera.position)};
  };
  ViewJson json{{"azimuth", view.azimuth},
                {"elevation", view.elevation},
                {"intrinsics", {{camera.focal_x, 0, camera.centre_x}, {0, camera.focal_y, camera.centre_y}, {0, 0, 1}}},
                {"world_to_camera", {row({1, 0, 0}), row({0, 1, 0}), row({0, 0, 1}), {0, 0, 0, 1}}}};
  for (const std::string_view layer : kLayers)
    json[std::string(layer.substr(0, layer.find('.')))] = layer_file(index, layer);
  return json;
}

void write_view(const fs::path& folder, int index, render::Image image, const MaskLabels& labels) {
  const auto file = [&](std::size_t layer) {
    fs::path path = folder / layer_file(index, kLayers.at(layer));
    require_spared(path);
    return path;
  };
  const auto width = static_cast<std::size_t>(image.width);
  std::ranges::replace_if(image.depth, [](float depth) { return std::isinf(depth); }, 0.F);
  replace_file(file(0), render::encode_png(image));
  write_array(file(1), image.depth, {width});
  write_array(file(2), image.normal, {width, 3});
  write_array(file(3), labels.mask_of(image), {width});
}

// Views of an earlier export would pass for part of this one.
void clear_views(const fs::path& folder) {
  const fs::path file = folder / kCamerasFile;
  if (!fs::exists(file)) return;
  const ViewJson earlier = ViewJson::parse(read_bytes(file), nullptr, false);
  if (!earlier.contains("sateen") || !earlier.contains("views")) {
    throw Error(fmt::format("{} is not from an export, and would be lost; choose another folder", file.string()));
  }
  for (int view = 0; view < static_cast<int>(earlier["views"].size()); ++view) {
    for (const std::string_view layer : kLayers) fs::remove(folder / layer_file(view, layer));
  }
  fs::remove(file);
}

}  // namespace

Exported to_views(const Request& request) {
  Result result(request.result);
  const SceneDescription& scene = result.scene();
  const int frame = request.options.frame.value_or(result.last_frame());
  const int count = request.options.views.value_or(kUsualViews);
  const double time = frame / scene.time.fps;
  const Mesh cloth = result.cloth(frame);
  const std::vector<Pose> poses = result.collider_poses(frame);
  const Sitting sitting{scene, cloth, poses, time, result.strands(), result.looks()};
  const std::vector<Vec3d> subject = subject_of(result, cloth, time);
  const MaskLabels labels(result, cloth);
  std::error_code error;
  fs::create_directories(request.target, error);
  if (error) throw_write_error(request.target, error);
  clear_views(request.target);

  const render::View first = view_of(request.options, kFrontView);
  ViewJson cameras = ViewJson::array();
  for (int index = 0; index < count; ++index) {
    render::View view = first;
    view.azimuth += 360.0 * index / count;
    const Shot shot{view, render::turntable(subject, up_of(scene), view), render::sphere_around(subject)};
    write_view(request.target, index, draw_shot(sitting, shot, {.passes = kViewPasses, .with_geometry = true}), labels);
    cameras.push_back(camera_json(shot.camera, view, index));
  }
  const ViewJson document{
      {"version", kResultVersion}, {"sateen", SATEEN_VERSION}, {"convention", kConvention}, {"frame", frame},
      {"width", first.width},      {"height", first.height},   {"labels", labels.names()},  {"views", cameras}};
  replace_file(request.target / kCamerasFile, document.dump(2, ' ', false, ViewJson::error_handler_t::replace) + '\n');
  return {fmt::format("drew {} {} of frame {} in {}", count, count == 1 ? "view" : "views", frame,
                      request.target.string())};
}

}  // namespace sateen::formats
