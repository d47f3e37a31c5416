// The exports that draw.
#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "host/results/drape/garmentcode.h"
#include "host/results/export/formats.h"
#include "host/results/fit/chart.h"
#include "host/results/fit/fit_files.h"
#include "host/results/portrait.h"
#include "host/results/render/png.h"
#include "host/results/report.h"
#include "host/results/result.h"
#include "sateen/error.h"

namespace sateen::formats {
namespace {

constexpr int kLargestSide = 8192;  // pixels

// 0 unless the text is a valid number of pixels.
int parse_side(std::string_view text) {
  int side = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), side).ptr;
  return end == text.data() + text.size() && side >= 1 && side <= kLargestSide ? side : 0;
}

std::string png_of(Result& result, int frame, const render::View& view, const FitMapKind* map = nullptr) {
  const SceneDescription& scene = result.scene();
  const Mesh cloth = result.cloth(frame);
  const std::vector<Pose> poses = result.collider_poses(frame);
  Sitting sitting{scene, cloth, poses, frame / scene.time.fps, result.strands()};
  if (map == nullptr) {
    sitting.looks = result.looks();
    return render::encode_png(draw_portrait(sitting, view));
  }
  const FitMaps maps = gauge_of(result.folder(), scene).measure(cloth.points, frame);
  const render::ColourScale scale = scale_for(*map, maps);
  sitting.chart = colours_of(*map, maps, scale);
  render::Image image = draw_portrait(sitting, view);
  render::draw_legend(image, scale, fmt::format("{} ({})", map->title, map->unit), remarks_on(*map, maps, scene));
  return render::encode_png(image);
}

}  // namespace

render::View view_of(const ExportOptions& options, render::View view) {
  view.azimuth = options.azimuth.value_or(view.azimuth);
  view.elevation = options.elevation.value_or(view.elevation);
  if (!std::isfinite(view.azimuth)) throw Error(fmt::format("--azimuth {}: give an angle in degrees", view.azimuth));
  if (std::isnan(view.elevation) || std::abs(view.elevation) > 90) {
    throw Error(fmt::format("--elevation {}: give an angle from -90 to 90 degrees", view.elevation));
  }
  if (!options.size) return view;
  const std::string_view size = *options.size;
  const std::size_t cross = size.find('x');
  view.width = parse_side(size.substr(0, cross));
  view.height = cross == std::string_view::npos ? 0 : parse_side(size.substr(cross + 1));
  if (view.width == 0 || view.height == 0) {
    throw Error(fmt::format("--size {}: give WIDTHxHEIGHT such as 1200x900, each from 1 to {}", size, kLargestSide));
  }
  return view;
}

Exported to_png(const Request& request) {
  Result result(request.result);
  const int frame = request.options.frame.value_or(result.last_frame());
  const FitMapKind* map = request.options.map ? &fit_map_called(*request.options.map) : nullptr;
  if (map != nullptr && !result.is_drape()) {
    throw Error(
        fmt::format("--map: {} holds no drape; name a folder that `sateen drape` wrote", request.result.string()));
  }
  replace_file(request.target, png_of(result, frame, view_of(request.options), map));
  return {fmt::format("drew frame {} in {}", frame, request.target.string())};
}

Exported to_garmentcode(const Request& request) {
  render::View view = view_of(request.options, kFrontView);
  Result result(request.result);
  const StoredDrape drape = read_drape(request.result);
  const std::string front = png_of(result, result.last_frame(), view);
  view.azimuth += 180;
  write_garmentcode(drape, front, png_of(result, result.last_frame(), view), request.target);
  Exported exported{fmt::format("wrote GarmentCode's files in {}", request.target.string())};
  const std::string status = read_report(request.result).value_or(ReportSummary{}).status;
  if (status != kStatusOk) {
    exported.warnings.push_back(fmt::format("the drape in {} has the status {}", request.result.string(), status));
  }
  return exported;
}

}  // namespace sateen::formats
