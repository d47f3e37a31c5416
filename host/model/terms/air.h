#pragma once

#include "host/scene/description.h"
#include "kernels/terms/air/term.h"

namespace sateen {

// The same wind gives the same waves on any machine.
Air air_of(const Wind& wind);

}  // namespace sateen
