// A saved world as the sections of a checkpoint.
#pragma once

#include "host/engine/sections.h"
#include "host/engine/steering.h"
#include "host/scene/description.h"

namespace sateen {

// `state` is a portable one. The scene is left out, and so is a course that a collider has yet to take.
void put_world(Sections& sections, const WorldState& saved);

// `scene` is the one that the world had. Throws if the sections are not sound.
SavedWorld get_world(Sections sections, std::shared_ptr<const SceneDescription> scene);

}  // namespace sateen
