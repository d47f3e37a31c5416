#pragma once

#include "host/formats/field.h"
#include "host/scene/description.h"

namespace sateen {

// Adds a cloth's "folds" and "stiffeners".
void read_folds(const Field& entry, Cloth& cloth);

}  // namespace sateen
