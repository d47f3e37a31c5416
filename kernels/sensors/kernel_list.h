// The kernels that observe worlds, as part of kernels/kernel_list.h.
#pragma once

#define SATEEN_SENSOR_KERNELS(WIDE, NARROW)
