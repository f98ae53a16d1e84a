// OP_ADD, and all that an operator's host code needs.
#pragma once

// Programs rely on CANN's header to bring these.
#include <algorithm>
#include <cmath>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <string>

#include "graph/tensor.h"
#include "register/op_def.h"
#include "securec.h"

// The generated API refers to the variable by name, so that it finds the definition in its own library.
#define OP_ADD(type, ...)                                                                                  \
  extern "C" __attribute__((visibility("hidden"))) const ::toprope::OperatorEntry toprope_operator_##type; \
  const ::toprope::OperatorEntry toprope_operator_##type(                                                  \
      []() -> const ::ops::OpDef& {                                                                        \
        static const type definition(#type);                                                               \
        return definition;                                                                                 \
      },                                                                                                   \
      {__FILE__, __LINE__})
