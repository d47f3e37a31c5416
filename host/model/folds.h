#pragma once

#include "host/model/plate.h"

namespace sateen {

// Works the cloths' folds and stiffeners into their plates. An edge that has torn keeps neither.
void add_folds(const Surface& surface, std::vector<RestPlate>& plates);

}  // namespace sateen
