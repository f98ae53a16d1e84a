// An operator's definition: its parameters, its host functions and its chips.
#pragma once

#include <deque>

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "toprope/abi/operator.h"
#include "toprope/operator/parameters.h"

namespace toprope {

// The item of that name, which is added if it is new. References to the others stay valid.
template <typename Item>
Item& Declared(std::deque<Item>& items, const char* name) {
  for (Item& item : items) {
    if (FactsOf(item).name == name) return item;
  }
  items.emplace_back(name);
  return items.back();
}

struct ChipFacts {
  ge::AscendString name;
  std::deque<ops::OpParamDef> inputs;  // These replace the operator's own of the same name.
  std::deque<ops::OpParamDef> outputs;
  std::vector<std::pair<ge::AscendString, ge::AscendString>> settings;
};

struct CoreFacts {
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  SourceLine tiling_line = {};
  std::vector<ChipFacts> chips;
  bool launches_when_empty = false;
};

struct OperatorFacts {
  ge::AscendString type;
  std::deque<ops::OpParamDef> inputs;
  std::deque<ops::OpParamDef> outputs;
  std::deque<ops::OpAttrDef> attributes;
  bool formats_are_strict = false;
};

}  // namespace toprope

namespace ops {

enum class FormatCheckOption : uint32_t { DEFAULT, STRICT };

class OpAICoreConfig {
 public:
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*chip*/) {}

  OpParamDef& Input(const char* name) { return toprope::Declared(facts_.inputs, name); }
  OpParamDef& Output(const char* name) { return toprope::Declared(facts_.outputs, name); }
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
    facts_.settings.emplace_back(key, value);
    return *this;
  }

  // These concern graphs only.
  OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }

 private:
  friend class OpAICoreDef;
  toprope::ChipFacts facts_;
};

class OpAICoreDef {
 public:
  OpAICoreDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*),
                         const char* file = __builtin_FILE(), uint32_t line = __builtin_LINE()) {
    facts_.tiling = function;
    facts_.tiling_line = {file, line};
    return *this;
  }
  OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = OpAICoreConfig()) {
    facts_.chips.push_back(config.facts_);
    facts_.chips.back().name = chip;
    return *this;
  }
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches) {
    facts_.launches_when_empty = launches;
    return *this;
  }

  friend const toprope::CoreFacts& FactsOf(const OpAICoreDef& core) { return core.facts_; }

 private:
  toprope::CoreFacts facts_;
};

class OpDef {
 public:
  explicit OpDef(const char* type) { facts_.type = type; }

  OpParamDef& Input(const char* name) { return toprope::Declared(facts_.inputs, name); }
  OpParamDef& Output(const char* name) { return toprope::Declared(facts_.outputs, name); }
  OpAttrDef& Attr(const char* name) { return toprope::Declared(facts_.attributes, name); }
  OpAICoreDef& AICore() { return core_; }
  OpDef& FormatMatchMode(FormatCheckOption option) {
    facts_.formats_are_strict = option == FormatCheckOption::STRICT;
    return *this;
  }

  // These concern graphs only.
  OpDef& SetInferShape(ge::graphStatus (*)(gert::InferShapeContext*)) { return *this; }
  OpDef& SetInferShapeRange(ge::graphStatus (*)(gert::InferShapeRangeContext*)) { return *this; }
  OpDef& SetInferDataType(ge::graphStatus (*)(gert::InferDataTypeContext*)) { return *this; }
  OpDef& EnableFallBack() { return *this; }

  friend const toprope::OperatorFacts& FactsOf(const OpDef& definition) { return definition.facts_; }
  friend const toprope::CoreFacts& CoreFactsOf(const OpDef& definition) { return FactsOf(definition.core_); }

 private:
  toprope::OperatorFacts facts_;
  OpAICoreDef core_;
};

}  // namespace ops
