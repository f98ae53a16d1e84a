// AscendCL's types and error codes.
#pragma once

#include "acl/acl_base_mdl.h"
#include "acl/acl_base_rt.h"
#include "acl/error_codes/rt_error_codes.h"
