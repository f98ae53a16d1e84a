// How messages spell the parts of a core.
#pragma once

#include <string>
#include <string_view>

#include "chip/api_support.h"
#include "isa/observer.h"
#include "toprope/abi/hardware.h"

namespace toprope {

std::string_view NameOf(Space space);    // "UB"
std::string_view NameOf(Pipe pipe);      // "MTE2"
std::string_view NameOf(DataType type);  // "int32_t"
std::string NameOf(Event event);         // "MTE2_V", as in HardEvent.
std::string NameOf(CoreId id);           // "vector core 3"
std::string NameOf(TypeSet types);       // "half, float"

// "DataCopy reads 64 bytes of GM"
std::string Describe(const Call& call, const Access& access);

}  // namespace toprope
