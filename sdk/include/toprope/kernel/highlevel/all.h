// The kernel side of the high-level API.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "toprope/kernel/highlevel/activation.h"
#include "toprope/kernel/highlevel/math.h"
#include "toprope/kernel/highlevel/quantize.h"
