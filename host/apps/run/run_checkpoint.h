// All that a run needs, besides its frames and its scene, to go on.
#pragma once

#include "host/results/report.h"

namespace sateen {

struct RunCheckpoint {
  SavedWorld world;
  int frames = 0;                   // after frame 0
  std::uint64_t scene_digest = 0;   // of the scene's files, as they were written
  std::uint64_t frames_digest = 0;  // of each frame's positions and then its poses
  std::string release = SATEEN_VERSION;
  RunLog log;  // only its device and its times
};

std::string encode_checkpoint(const RunCheckpoint& checkpoint);

// Throws an Error that says what is wrong with the bytes, and names no file.
RunCheckpoint decode_checkpoint(std::string_view bytes, std::shared_ptr<const SceneDescription> scene);

}  // namespace sateen
