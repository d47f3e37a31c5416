// What stays the same from frame to frame. It is sent anew, under a new epoch, when the topology changes.
#pragma once

#include "host/results/page/packet.h"
#include "host/results/parts.h"

namespace sateen::viewer {

// The triangles of the scene's cloths come first and in order, though a tear may have renumbered their corners.
struct Topology {
  std::vector<Triangle> triangles;
  Strands strands{};  // a vertex with a radius, and in nothing else, is a sphere
};

// A drape's.
struct Dressing {
  Mesh pattern;  // all cloths as one mesh, whose UVs take the place of the scene's
  render::Looks looks;
};

// Triangles that are no cloth's count as unstrained at `positions`. `header` says what is being shown.
std::string mesh_packet(const SceneDescription& scene, const Topology& topology, std::span<const float> positions,
                        Json header, const Dressing& dressing = {});

}  // namespace sateen::viewer
