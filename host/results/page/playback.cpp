#include "host/results/page/playback.h"

#include "host/base/text_file.h"
#include "host/formats/result_layout.h"
#include "host/results/page/frame_packet.h"

namespace sateen::viewer {

Playback::Playback(const std::filesystem::path& folder)
    : result_(folder),
      topology_(std::make_shared<const Topology>(Topology{result_.cloth(first_frame()).triangles, result_.strands()})),
      mesh_(mesh_packet(result_.scene(), *topology_, result_.positions(first_frame()),
                        {{"title", std::filesystem::canonical(folder).filename().string()},
                         {"first", first_frame()},
                         {"last", last_frame()},
                         {"report", Json::parse(read_text(folder / kReportFile), nullptr, true, true)}})) {}

std::string Playback::frame(int index, bool with_crossings) {
  const std::vector<float> positions = result_.positions(index);
  const std::vector<Pose> poses = result_.collider_poses(index);
  return frame_packet(result_.scene(), *topology_, {index, positions, poses}, with_crossings, Json::object());
}

}  // namespace sateen::viewer
