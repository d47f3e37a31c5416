#pragma once

#include "host/geometry/skeleton.h"

namespace sateen {

// Ten seconds at 120 beats a minute: side steps with swaying hips, a step forward and back, a full turn, and a finish
// with the arms out. It is in metres, on a skeleton in T pose.
SkeletalClip dance();

}  // namespace sateen
