// The header that the reference names for printf.
#pragma once

#include "toprope/kernel/print.h"
