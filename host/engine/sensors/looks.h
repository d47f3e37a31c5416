// Colours and light. A colour is red, green and blue from 0 to 1, as on a screen.
#pragma once

#include <optional>
#include <vector>

#include "host/scene/description.h"

namespace sateen::sensing {

// Of one world. Cloths and colliders beyond the lists' ends have default colours.
struct Looks {
  std::vector<Vec3d> cloths;
  std::vector<Vec3d> colliders;
  std::optional<Vec3d> light;  // towards it
  Vec3d background{0.88, 0.9, 0.93};

  [[nodiscard]] Vec3d cloth_front(int cloth) const;
  [[nodiscard]] Vec3d cloth_back(int cloth) const;
  [[nodiscard]] Vec3d collider(int index, Shape shape) const;
  // Of unit length.
  [[nodiscard]] Vec3d to_light(Axis up) const;
};

}  // namespace sateen::sensing
