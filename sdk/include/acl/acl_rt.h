// The AscendCL runtime.
#pragma once

#include <stdbool.h>

#include "acl/acl_base.h"
#include "acl/rt/device.h"
#include "acl/rt/error.h"
#include "acl/rt/event.h"
#include "acl/rt/graph.h"
#include "acl/rt/kernel.h"
#include "acl/rt/memory.h"
#include "acl/rt/stream.h"
#include "acl/rt/system.h"
#include "acl/rt/unmodelled_control.h"
#include "acl/rt/unmodelled_memory.h"
#include "acl/rt/unmodelled_other.h"
