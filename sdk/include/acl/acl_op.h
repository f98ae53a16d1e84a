// Single operators by type name are not modelled. Programs that include this header without using them still
// build.
#pragma once

#include "acl/acl_rt.h"
