// What changes from frame to frame.
#pragma once

#include "host/results/fit/fit_maps.h"
#include "host/results/page/mesh_packet.h"

namespace sateen::viewer {

struct Frame {
  int index = 0;
  std::span<const float> positions;
  std::span<const Pose> poses;  // of the scene's colliders
  const FitMaps* fit = nullptr;
};

// Finding crossings takes far longer than the rest.
std::string frame_packet(const SceneDescription& scene, const Topology& topology, const Frame& frame,
                         bool with_crossings, Json header);

}  // namespace sateen::viewer
