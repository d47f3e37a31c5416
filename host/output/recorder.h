#pragma once

#include "host/output/npy.h"
#include "host/output/report.h"
#include "host/output/result_folder.h"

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

  // The first call gives frame 0. Free bodies need `colliders`, as the engine has them.
  void add_frame(std::span<const float> positions, const std::vector<ColliderState>& colliders = {});
  // Judges the last frame and publishes the result.
  Recording finish(const RunLog& log);

 private:
  std::shared_ptr<const SceneDescription> scene_;
  ResultFolder folder_;
  NpyWriter<float> frames_;
  NpyWriter<float> poses_;
  int frame_count_ = 0;
  std::vector<float> first_frame_;
  std::vector<float> last_frame_;
  std::vector<ColliderState> first_colliders_;
  std::vector<ColliderState> last_colliders_;
};

}  // namespace sateen
