#pragma once

#include "host/engine/sections.h"

namespace sateen {

// Gives the sections of version 1, which held records whole, the names and fields of version 2. Their vertices stay in
// the engine's order.
void migrate_from_version_1(Sections& sections);

}  // namespace sateen
