// What a program built with CMAKE_ASC_RUN_MODE=cpu includes in order to launch kernels.
#pragma once

// Launches are the same in every run mode, and need only the runtime.
#include "acl/acl.h"
#include "kernel_operator.h"
