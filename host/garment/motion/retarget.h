// Gives one person's motion to another.
#pragma once

#include "host/garment/motion/humanoid.h"

namespace sateen {

// A person's clip.
struct Performance {
  std::string name;  // for messages
  SkeletalClip clip;
  Humanoid actor;
};

// The clip on the body's skeleton. At `start` it is where the body stands and faces its way, and its strides
// suit the body's legs; only its height is left open.
SkeletalClip retargeted(const Performance& performance, double start, const Skeleton& body, const Humanoid& human,
                        std::vector<std::string>& warnings);

// The part of a rotation that is about y.
Quaternion heading_of(const Quaternion& rotation);

}  // namespace sateen
