// The host side of the high-level API: tiling, and the sizes of temporary buffers.
#pragma once

// Programs count on getting this from here.
#include <iostream>

#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"
#include "toprope/host/filter.h"
#include "toprope/host/layout.h"
#include "toprope/host/math_tiling.h"
#include "toprope/host/matmul.h"
#include "toprope/host/normalize.h"
#include "toprope/host/reduce.h"
#include "toprope/host/softmax.h"
#include "toprope/host/sort.h"
#include "toprope/host/tensor_shape.h"
