// The kernel side of the high-level API.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
