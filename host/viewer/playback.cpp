#include "host/viewer/playback.h"

#include <algorithm>
#include <cmath>

#include "host/io/text_file.h"
#include "host/output/frame_files.h"
#include "host/output/layout.h"
#include "host/output/report.h"
#include "host/viewer/frame_packet.h"
#include "sateen/error.h"

namespace sateen::viewer {
namespace {

namespace fs = std::filesystem;

void require_fit(bool fits, const fs::path& file) {
  if (!fits) throw Error(file.string() + " does not fit the result's vertices; run the scene again");
}

template <std::size_t N>
std::vector<std::array<int, N>> read_indices(const fs::path& file, std::size_t vertex_count) {
  NpyReader<std::int32_t> reader(file);
  require_fit(reader.shape() == NpyShape{reader.shape().front(), N}, file);
  const std::vector<std::int32_t> values = reader.read_all();
  std::vector<std::array<int, N>> rows(values.size() / N);
  for (std::size_t at = 0; at < values.size(); ++at) {
    require_fit(values[at] >= 0 && static_cast<std::size_t>(values[at]) < vertex_count, file);
    rows[at / N][at % N] = values[at];
  }
  return rows;
}

std::vector<float> read_radii(const fs::path& file, std::size_t vertex_count) {
  NpyReader<float> reader(file);
  require_fit(reader.shape() == NpyShape{vertex_count}, file);
  std::vector<float> radii = reader.read_all();
  require_fit(std::ranges::all_of(radii, [](float radius) { return radius >= 0 && std::isfinite(radius); }), file);
  return radii;
}

Topology read_topology(const fs::path& folder, std::size_t vertex_count) {
  Topology topology{read_indices<3>(folder / kTrianglesFile, vertex_count)};
  const fs::path segments = folder / "segments.npy";
  const fs::path radii = folder / "radii.npy";
  if (fs::exists(segments)) topology.segments = read_indices<2>(segments, vertex_count);
  if (fs::exists(radii)) topology.radii = read_radii(radii, vertex_count);
  return topology;
}

bool has_frames(const fs::path& folder) {
  return std::ranges::count(read_report(folder).value_or(ReportSummary{}).files, kFramesFile) > 0;
}

}  // namespace

Playback::Playback(const fs::path& folder) : result_(folder), first_frame_(has_frames(folder) ? 0 : last_frame()) {
  const std::vector<float> positions = coordinates_of(result_.cloth(first_frame_).points);
  topology_ = std::make_shared<const Topology>(read_topology(folder, positions.size() / 3));
  mesh_ = mesh_packet(result_.scene(), *topology_, positions,
                      {{"title", fs::canonical(folder).filename().string()},
                       {"first", first_frame_},
                       {"last", last_frame()},
                       {"report", Json::parse(read_text(folder / kReportFile), nullptr, true, true)}});
}

std::string Playback::frame(int index, bool with_crossings) {
  const std::vector<float> positions = coordinates_of(result_.cloth(index).points);
  const std::vector<Pose> poses = result_.collider_poses(index);
  return frame_packet(result_.scene(), *topology_, {index, positions, poses}, with_crossings, Json::object());
}

}  // namespace sateen::viewer
