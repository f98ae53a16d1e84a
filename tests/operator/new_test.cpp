#include <gmock/gmock.h>

#include "support/process.h"

namespace toprope::test {
namespace {

using testing::HasSubstr;

Outcome NewAndTest(std::string_view json) {
  const Scratch scratch;
  scratch.Write("op.json", json);
  return scratch.Shell(R"(toprope new -i op.json -o 'my 算子' >/dev/null
cd 'my 算子'
sed -n '/^toprope/p' README.md | bash -e)");
}

void ExpectPasses(std::string_view json) {
  const Outcome outcome = NewAndTest(json);
  EXPECT_TRUE(outcome.status == 0 && outcome.err.empty()) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("length 1000003: passed"));
}

TEST(NewProject, AddsTwoInputs) {
  ExpectPasses(
      "\xEF\xBB\xBF"
      R"([{"op": "AddCustom",
    "input_desc": [{"name": "x", "type": ["fp16", "float"]}, {"name": "y", "type": ["Half", "fp32"]}],
    "output_desc": [{"name": "z", "param_type": "required", "format": ["ND", "ND"], "type": ["float16", "float32"]}]}])");
}

TEST(NewProject, PassesEveryKindOfArgument) {
  ExpectPasses(R"({"op": "Busy",
    "input_desc": [{"name": "many", "param_type": "dynamic", "type": "float"},
                   {"name": "bias", "param_type": "optional", "type": "float"}, {"name": "x", "type": "int8"}],
    "output_desc": [{"name": "y", "type": "int8"}, {"name": "extra", "type": "int32"}],
    "attr": [{"name": "mode", "param_type": "optional", "type": "string", "default_value": "a \"@b@\"\n"},
             {"name": "axes", "param_type": "optional", "type": "list_int", "default_value": "{1, 2}"},
             {"name": "eps", "param_type": "optional", "type": "float", "default_value": 1e-12},
             {"name": "keep", "type": "bool"}]})");
}

TEST(NewProject, NamesTheFieldAtFault) {
  for (const auto& [json, cause] : {
           std::pair(R"({"op": "A",)", "is not valid JSON"),
           {R"({"op": "../A"})", "$.op is \"../A\""},
           {R"([{"op": "A", "output_desc": [{"name": "y", "type": ["fp17"]}]}])",
            "$[0].output_desc[0].type[0] is"},
           {R"({"op": "A", "output_desc": [{"name": "tiling", "type": "fp16"}]})", "name is already in use"},
           {R"({"op": "A"})", "needs an output"},
       }) {
    const Outcome outcome = NewAndTest(json);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST(NewProject, OverwritesNothing) {
  const Scratch scratch;
  scratch.Write("op.json", R"({"op": "A", "output_desc": [{"name": "y", "type": "fp16"}]})");
  scratch.Write("A/test/main.cpp", "mine");
  const Outcome outcome = scratch.Shell("toprope new -i op.json || { ls A; cat A/test/main.cpp; }");
  EXPECT_EQ(outcome.out, "test\nmine");
  EXPECT_THAT(outcome.err, HasSubstr("A/test/main.cpp already exists"));
}

}  // namespace
}  // namespace toprope::test
