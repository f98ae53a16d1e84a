#include "operator/signature.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "operator/types.h"

namespace toprope::op {
namespace {

constexpr size_t kMostCombinations = 100000;

struct Registry {
  std::mutex mutex;
  std::vector<const OperatorEntry*> entries;
};

Registry& TheRegistry() {
  static Registry& registry = *new Registry;
  return registry;
}

Parameter WithOverride(const ops::OpParamDef& own, const std::deque<ops::OpParamDef>& overrides) {
  for (const ops::OpParamDef& other : overrides) {
    if (FactsOf(other).name == FactsOf(own).name) return {FactsOf(other)};
  }
  return {FactsOf(own)};
}

// Combinations are numbered with the explicit rows changing fastest, and then each combining list in turn.
class Expander {
 public:
  template <typename T>
  void Count(const Parameter& parameter, const std::vector<T>& values, bool combines, const char* noun) {
    if (values.empty()) return;
    if (combines) {
      lists_ *= values.size();
    } else if (rows_ == 0) {
      rows_ = values.size();
      first_ = fmt::format("'{}' has {} {}", parameter.name.GetString(), rows_, noun);
    } else if (values.size() != rows_) {
      throw BadDefinition(fmt::format("'{}' has {} {}, but {}; each combination needs one of each",
                                      parameter.name.GetString(), values.size(), noun, first_));
    }
    if (lists_ * rows() > kMostCombinations)
      throw BadDefinition(fmt::format("it has more than {} combinations of types", kMostCombinations));
  }

  template <typename T>
  void Expand(std::vector<T>& values, bool combines) {
    if (values.empty()) return;
    const size_t period = combines ? rows() * expanded_ : 1;
    if (combines) expanded_ *= values.size();
    std::vector<T> all(rows() * lists_);
    for (size_t i = 0; i < all.size(); ++i) all[i] = values[i / period % values.size()];
    values = std::move(all);
  }

 private:
  size_t rows() const { return std::max<size_t>(rows_, 1); }

  size_t rows_ = 0;
  size_t lists_ = 1;
  size_t expanded_ = 1;
  std::string first_;
};

}  // namespace

Signature::Signature(const ops::OpDef& definition, const ChipFacts& chip) {
  for (const ops::OpParamDef& input : FactsOf(definition).inputs) {
    parameters.push_back(WithOverride(input, chip.inputs));
  }
  const size_t inputs = parameters.size();
  for (const ops::OpParamDef& declared : FactsOf(definition).outputs) {
    Parameter& output = parameters.emplace_back(WithOverride(declared, chip.outputs));
    output.is_output = true;
    output.form = Parameter::Form::kTensor;
    for (size_t i = 0; i < inputs; ++i) {
      if (parameters[i].name == output.name) output.same_as = i;
    }
  }
  if (parameters.empty()) throw BadDefinition("it has no input and no output");

  Expander expander;
  for (const Parameter& parameter : parameters) {
    expander.Count(parameter, parameter.types, parameter.types_combine, "types");
    expander.Count(parameter, parameter.formats, parameter.formats_combine, "formats");
  }
  for (Parameter& parameter : parameters) {
    expander.Expand(parameter.types, parameter.types_combine);
    expander.Expand(parameter.formats, parameter.formats_combine);
    if (parameter.type_source != "") parameter.types = parameters[IndexOfInput(parameter.type_source)].types;
    if (parameter.format_source != "")
      parameter.formats = parameters[IndexOfInput(parameter.format_source)].formats;
    if (parameter.types.empty())
      throw BadDefinition(fmt::format("'{}' has no DataType", parameter.name.GetString()));
    parameter.formats.resize(parameter.types.size(), ge::FORMAT_ND);
    if (parameter.scalar_type_source != "") IndexOfInput(parameter.scalar_type_source);
  }
}

size_t Signature::IndexOfInput(const ge::AscendString& name) const {
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (!parameters[i].is_output && parameters[i].name == name) return i;
  }
  throw BadDefinition(fmt::format("it refers to '{}', which is not one of its inputs", name.GetString()));
}

std::vector<std::string> Signature::MacrosOf(size_t combination) const {
  std::vector<std::string> flags;
  for (const Parameter& parameter : parameters) {
    const std::string name = UpperCase(parameter.name.GetString());
    if (const TypeNames* type = NamesOf(parameter.types[combination])) {
      flags.push_back(fmt::format("-DDTYPE_{}={}", name, type->in_kernel));
    }
    flags.push_back(fmt::format("-DORIG_DTYPE_{}={}", name, static_cast<int>(parameter.types[combination])));
    flags.push_back(fmt::format("-DFORMAT_{}={}", name, static_cast<int>(parameter.formats[combination])));
  }
  return flags;
}

const ChipFacts* ConfigFor(const ops::OpDef& definition, const Chip& chip) {
  for (const ChipFacts& config : CoreFactsOf(definition).chips) {
    const Chip* family = FindChip(config.name.GetString());
    if (family != nullptr && &family->arch == &chip.arch &&
        UpperCase(std::string(chip.name)).starts_with(UpperCase(config.name.GetString()))) {
      return &config;
    }
  }
  return nullptr;
}

std::vector<const OperatorEntry*> RegisteredOperators() {
  const std::lock_guard lock(TheRegistry().mutex);
  return TheRegistry().entries;
}

std::string UpperCase(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace toprope::op

namespace toprope {

OperatorEntry::OperatorEntry(Define define, SourceLine line) : define(define), line(line) {
  const std::lock_guard lock(op::TheRegistry().mutex);
  op::TheRegistry().entries.push_back(this);
}

OperatorEntry::~OperatorEntry() {
  const std::lock_guard lock(op::TheRegistry().mutex);
  std::erase(op::TheRegistry().entries, this);
}

}  // namespace toprope
