// What the compiler includes before any Ascend C source: the language's built-in names.
#pragma once

#include <cassert>

#include "toprope/compiler/device_code.h"
#include "toprope/compiler/kernel_stub.h"
#include "toprope/compiler/target.h"
