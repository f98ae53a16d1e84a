// The tiling structs of the high-level API, as kernels see them.
#pragma once

#include "toprope/host/cube_tiling.h"
#include "toprope/host/row_tiling_structs.h"
#include "toprope/host/tiling_struct.h"
