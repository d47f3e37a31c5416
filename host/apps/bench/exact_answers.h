// What theory says of some of the built-in scenes.
#pragma once

#include <optional>

#include "host/engine/engine.h"

namespace sateen::bench {

struct ExactAnswer {
  const char* quantity;
  const char* unit;  // "m", or empty for a share
  // Of the first world as it now is; nothing at a time for which there is no answer.
  std::optional<double> (*error)(const Engine& engine);
};

// A 1 m sheet, pinned along x = 0 and let go from level, swings as a rope does.
extern const ExactAnswer kFlapAnswer;
// Layers rest one thickness apart, and half a thickness above the floor.
extern const ExactAnswer kStackAnswer;
// Colliders bear the weight of cloth that rests on them.
extern const ExactAnswer kReactionAnswer;

}  // namespace sateen::bench
