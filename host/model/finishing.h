#pragma once

#include "host/model/model.h"

namespace sateen {

// Makes the arrays that need all worlds to be there.
void finish(Model& model);

}  // namespace sateen
