// AscendCL, the host's API for Ascend devices. Valid as C and as C++11.
#pragma once

#include "acl/acl_mdl.h"
#include "acl/acl_op.h"
#include "acl/acl_rt.h"
