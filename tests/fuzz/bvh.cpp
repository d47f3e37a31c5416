#include "host/formats/bvh.h"

#include <cmath>

#include "host/garment/motion/dance.h"
#include "host/garment/motion/retarget.h"
#include "tests/fuzz/fuzz.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  std::vector<std::string> warnings;
  const SkeletalClip clip = parse_bvh(bytes, "input.bvh", warnings);
  for (const Pose& pose : clip.at(clip.duration / 3)) require(std::isfinite(norm(pose.position)), "poses are finite");
  const Skeleton body = dance().skeleton;
  const Performance performance{"input.bvh", clip, humanoid_by_names(clip.skeleton, "input.bvh")};
  const SkeletalClip moved = retargeted(performance, 0, body, humanoid_by_names(body, "dance"), warnings);
  for (const Pose& pose : moved.at(0)) require(std::isfinite(pose.rotation.w), "retargeted turns are finite");
}
