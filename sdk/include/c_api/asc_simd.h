// The C API: the same instructions as the C++ API, on pointers.
#pragma once

#include "kernel_operator.h"
#include "toprope/kernel/c_api/copy.h"
#include "toprope/kernel/c_api/cube.h"
#include "toprope/kernel/c_api/cube_copy.h"
#include "toprope/kernel/c_api/lanewise.h"
#include "toprope/kernel/c_api/reorder.h"
#include "toprope/kernel/c_api/system.h"
