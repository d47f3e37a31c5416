#pragma once

#include "host/results/frame_log.h"
#include "host/results/report.h"
#include "host/results/result_folder.h"

namespace sateen {

struct Recording {
  Report report;
  std::filesystem::path folder;  // where the result is
};

// Writes one world's result as its frames come. Until finish() returns, an earlier result stays as it was.
class Recorder {
 public:
  // Throws at once, and not after a long run, if the result could not be put in `folder`.
  Recorder(std::shared_ptr<const SceneDescription> scene, const std::filesystem::path& folder, bool overwrite);
  // Goes on after the first `kept_frames` rows that are staged. With none, the staging folder must be empty.
  Recorder(std::shared_ptr<const SceneDescription> scene, std::unique_ptr<ResultFolder> folder, int kept_frames);

  // The first call gives frame 0. Free bodies need `colliders`, as the engine has them.
  void add_frame(std::span<const float> positions, const std::vector<ColliderState>& colliders = {});
  // Like add_frame, for frames that were kept: frame 0, and then the last.
  void recall_frame(std::span<const float> positions, const std::vector<ColliderState>& colliders);
  // Puts the frames so far on the disk.
  void sync();
  [[nodiscard]] const ResultFolder& folder() const { return *folder_; }
  // Judges the last frame and publishes the result. `changes` are those of a world that has torn.
  Recording finish(const RunLog& log, std::shared_ptr<const Changes> changes = {});

 private:
  std::shared_ptr<const SceneDescription> scene_;
  std::unique_ptr<ResultFolder> folder_;
  FrameLog frames_;
  NpyWriter<float> poses_;
  int frame_count_;
  bool has_first_ = false;
  std::vector<float> first_frame_;
  std::vector<float> last_frame_;
  std::vector<ColliderState> first_colliders_;
  std::vector<ColliderState> last_colliders_;
};

}  // namespace sateen
