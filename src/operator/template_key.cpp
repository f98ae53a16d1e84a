#include <fmt/core.h>

#include <algorithm>

#include "ascendc/host_api/tiling/template_argument.h"
#include "operator/types.h"
#include "operator/variant.h"

namespace toprope {
namespace {

// The place of `value` among those that the parameter lists, with its ranges written out.
std::optional<uint64_t> PlaceOf(const TemplateParameter& parameter, uint64_t value) {
  const std::vector<uint64_t>& values = parameter.values;
  size_t next = 0;
  uint64_t place = 0;
  if (parameter.kind == TemplateParameter::kUint && values.size() >= 2) {
    const uint64_t ranges = values[next++] == ASCENDC_TPL_UI_LIST ? 0 : values[next++];
    for (uint64_t range = 0; range < ranges && next + 1 < values.size(); ++range, next += 2) {
      if (value >= values[next] && value <= values[next + 1]) return place + value - values[next];
      place += values[next + 1] - values[next] + 1;
    }
  }
  for (; next < values.size(); ++next, ++place) {
    if (values[next] == value || values[next] == TemplateParameter::kOfTensor) return place;
  }
  return std::nullopt;
}

bool Selects(const TemplateParameters& selection, const TemplateParameters& declared,
             const std::vector<uint64_t>& arguments) {
  for (const TemplateParameter& parameter : selection) {
    // Deterministic variants are for a context that asks for them.
    if (parameter.kind == TemplateParameter::kDeterministic && !PlaceOf(parameter, 0)) return false;
    for (size_t i = 0; i < declared.size(); ++i) {
      if (std::string_view(parameter.name) == declared[i].name && !PlaceOf(parameter, arguments[i]))
        return false;
    }
  }
  return true;
}

uint64_t Refuse(std::string why) {
  op::ThisThreadsTemplateNotes().refusal = std::move(why);
  return UINT64_MAX;
}

}  // namespace

op::TemplateNotes& op::ThisThreadsTemplateNotes() {
  thread_local TemplateNotes notes;
  return notes;
}

uint64_t EncodeTemplateKey(const TemplateParameters& declared,
                           const std::vector<TemplateParameters>& selected,
                           const std::vector<uint64_t>& arguments) {
  if (arguments.size() != declared.size()) {
    return Refuse(fmt::format("its tiling gives {} template arguments, but ASCENDC_TPL_ARGS_DECL has {}",
                              arguments.size(), declared.size()));
  }
  op::TemplateChoice choice;
  uint64_t key = 0;
  uint32_t shift = 0;
  for (size_t i = 0; i < declared.size(); shift += declared[i++].bits) {
    const TemplateParameter& parameter = declared[i];
    const std::optional<uint64_t> place = PlaceOf(parameter, arguments[i]);
    const uint64_t code = parameter.kind == TemplateParameter::kUint ? place.value_or(0) : arguments[i];
    if (!place) {
      return Refuse(fmt::format("its tiling gives {} the value {}, which ASCENDC_TPL_ARGS_DECL does not list",
                                parameter.name, arguments[i]));
    }
    if (shift >= 64 || shift + parameter.bits > 64 || (parameter.bits < 64 && code >> parameter.bits != 0))
      return Refuse(fmt::format("{} does not fit its bits of the tiling key", parameter.name));
    key |= code << shift;
    const op::TypeNames* type = parameter.kind == TemplateParameter::kDataType
                                    ? op::NamesOf(static_cast<ge::DataType>(code))
                                    : nullptr;
    const std::string argument =
        type != nullptr ? std::string(type->in_kernel) : std::to_string(arguments[i]);
    choice.arguments += (i > 0 ? ", " : "") + argument;
    if (parameter.kind == TemplateParameter::kSharedKernelType) choice.kernel_type = argument;
  }
  const auto selection = std::ranges::find_if(
      selected, [&](const TemplateParameters& candidate) { return Selects(candidate, declared, arguments); });
  if (selection == selected.end())
    return Refuse(
        fmt::format("its tiling asks for <{}>, which no ASCENDC_TPL_ARGS_SEL selects", choice.arguments));
  for (const TemplateParameter& parameter : *selection) {
    if (parameter.kind == TemplateParameter::kKernelType)
      choice.kernel_type = std::to_string(parameter.values[0]);
    if (parameter.kind == TemplateParameter::kStruct) choice.tiling_struct = parameter.name;
  }
  op::ThisThreadsTemplateNotes().choices[key] = std::move(choice);
  return key;
}

}  // namespace toprope
