// The Ascend C kernel API.
#pragma once

#include "toprope/kernel/arithmetic.h"
#include "toprope/kernel/cast.h"
#include "toprope/kernel/compare.h"
#include "toprope/kernel/control.h"
#include "toprope/kernel/cross_core.h"
#include "toprope/kernel/custom_pool.h"
#include "toprope/kernel/data_copy.h"
#include "toprope/kernel/dump.h"
#include "toprope/kernel/highlevel/all.h"
#include "toprope/kernel/list_tensor.h"
#include "toprope/kernel/pipe.h"
#include "toprope/kernel/profiling.h"
#include "toprope/kernel/scalar.h"
#include "toprope/kernel/system.h"
#include "toprope/kernel/workspace.h"
