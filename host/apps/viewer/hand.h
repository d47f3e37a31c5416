// Drags cloth by a collider that nothing touches, and that is the last of an engine's only world.
#pragma once

#include "host/apps/viewer/request.h"
#include "host/engine/engine.h"

namespace sateen::viewer {

Collider make_hand();

// Call it before each step. It grabs, pulls or lets go; a pinned vertex is not taken.
void move_hand(Engine& engine, const std::optional<Drag>& drag);

}  // namespace sateen::viewer
