// Every kernel of kernel_list.h.
#pragma once

#include "kernels/sensors/all.h"
#include "kernels/stages/bodies.h"
#include "kernels/stages/certify.h"
#include "kernels/stages/commit.h"
#include "kernels/stages/contacts.h"
#include "kernels/stages/layer_contacts.h"
#include "kernels/stages/particles.h"
#include "kernels/stages/parting.h"
#include "kernels/stages/patches.h"
#include "kernels/stages/predict.h"
#include "kernels/stages/tally.h"
#include "kernels/stages/ties.h"
#include "kernels/stages/vertices.h"
#include "kernels/stages/wind.h"
