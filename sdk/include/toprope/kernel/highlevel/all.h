// The kernel side of the high-level API.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "toprope/kernel/highlevel/activation.h"
#include "toprope/kernel/highlevel/filter.h"
#include "toprope/kernel/highlevel/generate.h"
#include "toprope/kernel/highlevel/math.h"
#include "toprope/kernel/highlevel/normalize.h"
#include "toprope/kernel/highlevel/quantize.h"
#include "toprope/kernel/highlevel/rearrange.h"
#include "toprope/kernel/highlevel/reduce.h"
#include "toprope/kernel/highlevel/softmax.h"
#include "toprope/kernel/highlevel/sort.h"
#include "toprope/kernel/highlevel/welford.h"
