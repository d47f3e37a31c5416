// A body that goes from its rest pose into a clip, as a collider that deforms (docs/motion.md).
#pragma once

#include <string_view>

#include "host/garment/motion/retarget.h"
#include "host/scene/description.h"

namespace sateen {

inline constexpr double kMotionRate = 60;  // frames a second
inline constexpr int kLeadInFrames = 60;   // from the rest pose to the clip's first

// The part of a clip that is used.
struct Excerpt {
  double start = 0;  // s
  int frames = 0;    // after its first. With none it is a pose
};

struct MovingBody {
  MeshSource rest;  // as it stands to be dressed
  MeshSource source;
  Deformation deformation;
  Pose start;      // takes the rest pose along the floor, to where the motion has it in frame 0
  int frames = 0;  // of the clip, after the lead-in
};

// In each, `name` is for messages, and an Error says that the clip cannot be used.

// A clip of another skeleton.
MovingBody following(const SkinnedMesh& body, const Humanoid& human, const Performance& performance, Excerpt excerpt,
                     std::vector<std::string>& warnings);
// A clip of the body's own skeleton, as it is.
MovingBody performing(const SkinnedMesh& body, const SkeletalClip& clip, Excerpt excerpt, std::string_view name);
// The body's vertices over time, as they are.
MovingBody replaying(const MeshSource& body, const std::function<std::vector<Vec3d>(double time)>& points_at,
                     Excerpt excerpt, std::string_view name);

}  // namespace sateen
