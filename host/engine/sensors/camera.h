#pragma once

#include <vector>

#include "kernels/geometry/track.h"
#include "kernels/sensors/records.h"

namespace sateen::sensing {

// A pinhole camera for each world, with OpenCV's axes. A list has one entry for all worlds, or one for each.
struct Cameras {
  int width = 0;  // pixels
  int height = 0;
  std::vector<Pose> poses;  // from the camera's frame to the world's
  std::vector<Intrinsics> lenses;
};

// Of a list with one entry for all worlds, or one for each.
template <class T>
const T& for_world(const std::vector<T>& list, int world) {
  return list[list.size() == 1 ? 0 : world];
}

}  // namespace sateen::sensing
