// The header that the reference names for assert.
#pragma once

#include "toprope/kernel/print.h"
