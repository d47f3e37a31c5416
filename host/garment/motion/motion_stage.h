// The stage that follows a drape, in which its body moves.
#pragma once

#include "host/garment/drape/drape.h"
#include "host/garment/motion/moving_body.h"

namespace sateen {

inline constexpr std::string_view kMotionStage = "moving";

// Thickens thin fabrics, as a moving body needs them. Draped so, they start the motion at rest.
void thicken_for_motion(std::vector<Wearable>& outfit);

// `drape` is on the body's rest pose, and becomes that of the motion's last frame. One that has failed already stays as
// it is, with a warning.
void set_in_motion(Drape& drape, const MovingBody& body, const DrapeOptions& options);

// Its scene's cloths then start as they were draped, and its first collider is the body.
bool has_moved(const Drape& drape);

// How far the fifth of a garment that lay nearest to the body at rest has gone over the skin, or away from it.
struct Slip {
  double distance = 0;  // m: the median
  double drop = 0;      // m: the median of the part that is down the standing body
};
// For each garment of a drape that has moved.
std::vector<Slip> slips_of(const Drape& drape);

}  // namespace sateen
