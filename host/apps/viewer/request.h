// What the page asks of a live scene. It is carried out in the order of the fields.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernels/math/vec3.h"

namespace sateen::viewer {

struct Breeze {
  double speed = 0;    // m/s
  double heading = 0;  // degrees about the up axis; 0 blows along x
};

struct Drag {
  int vertex = 0;
  Vec3d target{};
};

struct Request {
  std::optional<int> scene;
  bool reset = false;
  std::optional<std::string> fabric;  // a preset, or empty for the scene's own
  std::optional<Breeze> wind;
  std::optional<Drag> drag;  // a step without one lets go
  int frames = 0;            // at most; fewer if they take long
  bool crossings = false;
};

// Throws Error for JSON that is no request.
Request parse_request(std::string_view json);

}  // namespace sateen::viewer
