#include "host/results/recorder.h"

#include <utility>

#include "host/results/conclusion.h"
#include "host/results/frame_files.h"
#include "host/scene/elements.h"
#include "host/scene/file/scene_writer.h"

namespace sateen {

Recorder::Recorder(std::shared_ptr<const SceneDescription> scene, const std::filesystem::path& folder, bool overwrite)
    : Recorder(std::move(scene), std::make_unique<ResultFolder>(folder, overwrite), 0) {}

Recorder::Recorder(std::shared_ptr<const SceneDescription> scene, std::unique_ptr<ResultFolder> folder, int kept_frames)
    : scene_(std::move(scene)),
      folder_(std::move(folder)),
      frames_(folder_->staging() / kFramesFile, vertex_count(*scene_), kept_frames),
      poses_(folder_->staging() / kCollidersFile, {scene_->colliders.size(), kPoseSize}, kept_frames),
      frame_count_(kept_frames) {
  if (kept_frames == 0) write_scene(*scene_, folder_->staging());
  folder_->require_free(folder_->staged_files());
  folder_->require_free({kFinalFile, kTrianglesFile, kObjFile, kReportFile, kCheckpointFile});
  if (!radii_of(*scene_).empty() || !scene_->joins.empty()) folder_->require_free({kSegmentsFile, kRadiiFile});
}

void Recorder::add_frame(std::span<const float> positions, const std::vector<ColliderState>& colliders) {
  frames_.append(positions);
  poses_.append(poses_at(*scene_, frame_count_++ / scene_->time.fps, colliders));
  recall_frame(positions, colliders);
}

void Recorder::recall_frame(std::span<const float> positions, const std::vector<ColliderState>& colliders) {
  last_frame_.assign(positions.begin(), positions.end());
  last_colliders_ = colliders;
  if (std::exchange(has_first_, true)) return;
  first_frame_ = last_frame_;
  first_colliders_ = colliders;
}

void Recorder::sync() {
  frames_.sync();
  poses_.sync();
}

Recording Recorder::finish(const RunLog& log, std::shared_ptr<const Changes> changes) {
  const std::shared_ptr<const SceneDescription> last = with_changes(*scene_, std::move(changes));
  frames_.close(*last);
  poses_.close();
  const Mesh cloth = cloth_mesh(*last, last_frame_);
  write_strands(folder_->staging(), *last);
  write_last_frame(folder_->staging(), cloth);

  Report report =
      measure(*scene_, cloth_mesh(*scene_, first_frame_), cloth, frame_count_ - 1, first_colliders_, last_colliders_);
  conclude(*scene_, log, report);
  report.files = folder_->staged_files();
  report.files.emplace_back(kReportFile);
  write_file(folder_->staging() / kReportFile, report_json(*scene_, log, report));
  return {report, folder_->publish(report.status == kStatusInterrupted)};
}

}  // namespace sateen
