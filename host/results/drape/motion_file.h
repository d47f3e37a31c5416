// Reads the motion of a drape.
#pragma once

#include "host/garment/motion/moving_body.h"

namespace sateen {

struct DrapeRequest;

// The one that needs no file.
inline constexpr std::string_view kBuiltInMotion = "dance";

// Each is named for its option.
struct MotionRequest {
  std::optional<std::string> motion;
  std::optional<std::string> motion_clip;  // a name or an index
  std::optional<double> motion_fps;
  std::optional<double> motion_start;   // s
  std::optional<double> motion_length;  // s
  std::optional<double> pose;           // s
};

// `body` is the request's, as loaded. Empty if it asks for no motion. Throws Error for bad input.
std::optional<MovingBody> load_motion(const DrapeRequest& request, const MeshSource& body,
                                      std::vector<std::string>& warnings);

}  // namespace sateen
