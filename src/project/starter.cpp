// Fills in the files under starter/ for one operator.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "project/description.h"
#include "project/project.h"

namespace toprope::project {
namespace {

namespace fs = std::filesystem;
using compiler::Join;
using fmt::format;
using Blanks = std::map<std::string, std::string>;

constexpr std::pair<std::string_view, std::string_view> kFiles[] = {
    {
        "README.md",
#include "starter/README.md.inc"
    },
    {
        "op_host/@function@.cpp",
#include "starter/host.cpp.inc"
    },
    {
        "op_kernel/@function@.cpp",
#include "starter/kernel.cpp.inc"
    },
    {
        "op_kernel/@function@_tiling.h",
#include "starter/tiling.h.inc"
    },
    {
        "test/main.cpp",
#include "starter/main.cpp.inc"
    },
};

// Every other piece between two @ signs names a blank.
std::string Filled(std::string_view text, Blanks& blanks) {
  std::string result;
  for (bool is_blank = false; !text.empty(); is_blank = !is_blank) {
    const std::string piece(text.substr(0, text.find('@')));
    result += is_blank ? blanks[piece] : piece;
    text.remove_prefix(std::min(text.size(), piece.size() + 1));
  }
  return result;
}

// The inputs that the first version of the kernel reads: two to add, or else one to copy, or else none.
std::vector<size_t> OperandsOf(const Description& op) {
  const auto& types = op.outputs[0].types;
  const bool adds = std::ranges::all_of(types, [](const op::TypeNames* names) {
    return compiler::IsOneOf(names->in_json, {"float16", "float32", "int16", "int32"});
  });
  std::vector<size_t> operands;
  for (size_t i = 0; i < op.inputs.size() && operands.size() < (adds ? 2 : 1); ++i) {
    if (op.inputs[i].presence == "REQUIRED" && op.inputs[i].types == types) operands.push_back(i);
  }
  return operands;
}

void AddTensor(const TensorDescription& tensor, bool is_input, size_t position, Blanks& blanks) {
  const std::string& name = tensor.name;
  Strings types;
  Strings formats;
  for (const op::TypeNames* names : tensor.types) types.push_back(format("ge::{}", names->constant));
  for (const std::string& layout : tensor.formats) formats.push_back("ge::FORMAT_" + layout);
  blanks["definition"] += format(
      "    {}(\"{}\")\n        .ParamType({})\n        .DataType({{{}}})\n        .Format({{{}}}){};\n",
      is_input ? "Input" : "Output", name, tensor.presence, Join(types, ", "), Join(formats, ", "),
      is_input ? "\n        .AutoContiguous()" : "");
  blanks["parameters"] += format("GM_ADDR {}, ", name);

  const bool is_list = tensor.presence == "DYNAMIC";
  blanks["arguments"] += format("  Tensor {}Tensor(ACL_{}, ACL_FORMAT_{}, length, {});\n", name,
                                tensor.types[0]->constant.substr(3), tensor.formats[0], position);
  if (is_list)
    blanks["arguments"] +=
        format("  aclTensorList* {0}List = aclCreateTensorList(&{0}Tensor.handle, 1);\n", name);
  const std::string handle = name + (is_list ? "List" : "Tensor.handle");
  blanks["call"] += handle + ", ";
  blanks["destroy"] += format("  aclDestroyTensor{}({});\n", is_list ? "List" : "", handle);
}

void AddAttribute(const AttributeDescription& attribute, Blanks& blanks) {
  const auto& [name, required, type, is_list, literal] = attribute;
  blanks["definition"] +=
      format("    Attr(\"{}\").AttrType({}).{}{}({});\n", name, required ? "REQUIRED" : "OPTIONAL",
             is_list ? "List" : "", type, required ? "" : literal);
  if (type == "String") {
    blanks["arguments"] += format("  char {}Value[] = {};\n", name, literal);
  } else if (is_list) {
    blanks["arguments"] += format(
        "  const std::initializer_list<{3}> {0}Items = {1};\n"
        "  acl{2}Array* {0}Value = aclCreate{2}Array({0}Items.begin(), {0}Items.size());\n",
        name, literal, type,
        type == "Int"    ? "int64_t"
        : type == "Bool" ? "bool"
                         : "float");
    blanks["destroy"] += format("  aclDestroy{}Array({}Value);\n", type, name);
  } else {
    blanks["arguments"] += format("  const auto {}Value = {};\n", name, literal);
  }
  blanks["call"] += name + "Value, ";
}

void AddQueue(const std::string& name, const char* position, Blanks& blanks) {
  blanks["set_up"] += format(
      "    {0}Gm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>({0}Address));\n"
      "    pipe.InitBuffer({0}Queue, BUFFER_COUNT, TILE_LENGTH * sizeof(T));\n",
      name);
  blanks["members"] +=
      format("  GlobalTensor<T> {0}Gm;\n  TQue<TPosition::{1}, 1> {0}Queue;\n", name, position);
  const char* comma = blanks["used_arguments"].empty() ? "" : ", ";
  blanks["used_parameters"] += format("{}GM_ADDR {}Address", comma, name);
  blanks["used_arguments"] += comma + name;
}

void AddComputation(const Description& op, Blanks& blanks) {
  const std::string& output = op.outputs[0].name;
  Strings names;
  Strings terms;
  for (const size_t position : OperandsOf(op)) {
    const std::string& name = names.emplace_back(op.inputs[position].name);
    terms.push_back(format("InputAt({}, index)", position));
    AddQueue(name, "VECIN", blanks);
    blanks["copy_in"] += format("      CopyIn({0}Queue, {0}Gm[offset], count);\n", name);
    blanks["dequeue"] += format("    LocalTensor<T> {0}Local = {0}Queue.DeQue<T>();\n", name);
    blanks["free"] += format("    {0}Queue.FreeTensor({0}Local);\n", name);
    blanks["shape_checks"] += format(
        "  if (context->GetRequiredInputShape({})->GetStorageShape().GetShapeSize() != length) return "
        "ge::GRAPH_FAILED;\n",
        position);
  }
  AddQueue(output, "VECOUT", blanks);
  blanks["formula"] = output + " = " + (names.empty() ? "0" : Join(names, " + "));
  blanks["reference"] = terms.empty() ? "0" : Join(terms, " + ");
  blanks["compute"] =
      names.size() == 2   ? format("Add({}Local, {}Local, {}Local, count)", output, names[0], names[1])
      : names.size() == 1 ? format("DataCopy({}Local, {}Local, TILE_LENGTH)", output, names[0])
                          : format(
                                "Duplicate<uint16_t>({}Local.template ReinterpretCast<uint16_t>(), 0, (count "
                                "* sizeof(T) + 1) / 2)",
                                output);
}

Blanks BlanksOf(const Description& op) {
  Blanks blanks = {{"Type", op.type}, {"function", SnakeCase(op.type)}, {"output", op.outputs[0].name}};
  for (const unsigned char c : op.outputs[0].name) blanks["OUTPUT"] += static_cast<char>(std::toupper(c));
  size_t position = 0;
  for (const TensorDescription& input : op.inputs) AddTensor(input, true, position++, blanks);
  for (const AttributeDescription& attribute : op.attributes) AddAttribute(attribute, blanks);
  for (const TensorDescription& output : op.outputs) AddTensor(output, false, position++, blanks);
  AddComputation(op, blanks);
  return blanks;
}

}  // namespace

void WriteStarter(const Description& description, const std::string& folder) {
  Blanks blanks = BlanksOf(description);
  std::map<fs::path, std::string> files;
  for (const auto& [name, text] : kFiles)
    files[fs::path(folder) / Filled(name, blanks)] = Filled(text, blanks);
  for (const auto& [path, text] : files) {
    if (fs::exists(fs::symlink_status(path)))
      throw Error(format("{} already exists, so nothing was written", path.string()));
  }
  for (const auto& [path, text] : files) {
    fs::create_directories(path.parent_path());
    compiler::WriteFile(path, text);
  }
}

}  // namespace toprope::project
