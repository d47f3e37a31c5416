// Every kernel of kernel_list.h.
#pragma once

#include "kernels/sensors/cover.h"
#include "kernels/sensors/flow.h"
#include "kernels/sensors/kernel_list.h"
#include "kernels/sensors/key_points.h"
#include "kernels/sensors/point_cloud.h"
#include "kernels/sensors/shade.h"
#include "kernels/sensors/stereo.h"

namespace sateen {

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name being declared
#define SATEEN_EXPOSE(name) using sensing::name;
SATEEN_SENSOR_KERNELS(SATEEN_EXPOSE, SATEEN_EXPOSE)
#undef SATEEN_EXPOSE

}  // namespace sateen
