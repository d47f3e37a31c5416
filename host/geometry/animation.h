#pragma once

#include <string>
#include <vector>

#include "kernels/math/vec3.h"

namespace sateen {

// The vertices of a mesh over time, as a file gives them.
class Animation {
 public:
  Animation() = default;
  Animation(const Animation&) = delete;
  Animation& operator=(const Animation&) = delete;
  virtual ~Animation() = default;

  // In the mesh's order. `time` is from 0 to the duration.
  [[nodiscard]] virtual std::vector<Vec3d> points_at(double time) const = 0;
  // s: until the last pose, or in a loop until the first comes again.
  [[nodiscard]] virtual double duration() const = 0;
  // Poses a second, between which vertices may go straight.
  [[nodiscard]] virtual double rate() const = 0;
  // The bytes of one file that needs no other, and gives the same points.
  [[nodiscard]] virtual std::string as_file() const = 0;
};

}  // namespace sateen
