#include "host/results/page/playback.h"

#include "host/base/text_file.h"
#include "host/formats/result_layout.h"
#include "host/results/fit/fit_files.h"
#include "host/results/page/frame_packet.h"

namespace sateen::viewer {
namespace {

Json maps_offered(const Result& result) {
  Json titles = Json::object();
  for (const FitMapKind& kind : kFitMapKinds) {
    if (result.is_drape()) titles[kind.name] = kind.title;
  }
  return titles;
}

Dressing dressing_of(Result& result) {
  return result.is_drape() ? Dressing{result.cloth(result.last_frame()), result.looks()} : Dressing{};
}

}  // namespace

Playback::Playback(const std::filesystem::path& folder)
    : result_(folder),
      topology_(std::make_shared<const Topology>(Topology{result_.cloth(first_frame()).triangles, result_.strands()})),
      mesh_(mesh_packet(result_.scene(), *topology_, result_.positions(first_frame()),
                        {{"title", std::filesystem::canonical(folder).filename().string()},
                         {"first", first_frame()},
                         {"last", last_frame()},
                         {"maps", maps_offered(result_)},
                         {"report", Json::parse(read_text(folder / kReportFile), nullptr, true, true)}},
                        dressing_of(result_))) {}

std::string Playback::frame(int index, bool with_crossings, bool with_fit) {
  const std::vector<float> positions = result_.positions(index);
  const std::vector<Pose> poses = result_.collider_poses(index);
  std::optional<FitMaps> fit;
  if (with_fit && result_.is_drape()) {
    if (!gauge_) gauge_.emplace(gauge_of(result_.folder(), result_.scene()));
    fit = gauge_->measure(result_.cloth(index).points, index);
  }
  return frame_packet(result_.scene(), *topology_, {index, positions, poses, fit ? &*fit : nullptr}, with_crossings,
                      Json::object());
}

}  // namespace sateen::viewer
