#include "machine/reduce/result_registers.h"

#include <fmt/core.h>

#include "isa/names.h"
#include "machine/reorder/operands.h"

namespace toprope {
namespace {

constexpr TypeSet kFloats = {DataType::kHalf, DataType::kFloat};
constexpr ApiSupport kApis[] = {
    {"GetReduceRepeatSumSpr, GetAccVal", kFloats, {}, {}},
    {"GetReduceRepeatMaxMinSpr, GetReduceMaxMinCount", kFloats, {}, {}, "value and index"},
    {"GetReduceRepeatMaxMinSpr, GetReduceMaxMinCount", {}, kFloats, {}, "value alone"},
};
const ApiFamily kFamily("Reductions", kApis);

Extreme Read(ResultRegister ReductionRegisters::*which, const ApiSupport& api, DataType type,
             const char* producer, const Call& call) {
  const bool any_type = type == DataType::kOther;
  Core* core = VectorCore(api, any_type ? DataType::kFloat : type, {}, call);
  if (core == nullptr) return {};
  AwaitVectorResult(*core, call.site);
  const ResultRegister& held = core->State<ReductionRegisters>().*which;
  const auto note = [&](Severity severity, const std::string& problem) {
    core->Note(
        {.kind = Kind::kBadParameter,
         .severity = severity,
         .site = call.site,
         .message = fmt::format("{} {}", call.api, problem),
         .notes = {{held.producer.site, fmt::format("{} wrote the register here", held.producer.api)}}});
  };
  if (held.producer.api == nullptr) {
    NoteUnsetRegister(*core, producer, call);
  } else if (!any_type && type != held.type) {
    note(Severity::kError, fmt::format("reads a {} result as {}", NameOf(held.type), NameOf(type)));
  } else if (!held.is_reliable) {
    note(Severity::kWarning, "is documented only after contiguous repeats in the normal mask mode");
  }
  return held.result;
}

}  // namespace

uint64_t ReadSumRegister(DataType type, const Call& call) {
  return Read(&ReductionRegisters::sum, kApis[0], type, "the count form of ReduceSum", call).value;
}

Extreme ReadExtremeRegister(DataType type, bool with_index, const Call& call) {
  return Read(&ReductionRegisters::extreme, kApis[with_index ? 1 : 2], type,
              "ReduceRepeat, ReduceMax or ReduceMin", call);
}

}  // namespace toprope
