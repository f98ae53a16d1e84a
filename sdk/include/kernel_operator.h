// The Ascend C kernel API.
#pragma once

#include "toprope/kernel/cross_core.h"
#include "toprope/kernel/data_copy.h"
#include "toprope/kernel/dump.h"
#include "toprope/kernel/highlevel/all.h"
#include "toprope/kernel/mask.h"
#include "toprope/kernel/pipe.h"
#include "toprope/kernel/system.h"
