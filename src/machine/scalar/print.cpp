// printf, DumpTensor and assertions.
#include <fmt/printf.h>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string_view>

#include "isa/names.h"
#include "machine/core.h"
#include "machine/schedule/slot.h"
#include "toprope/abi/debug.h"
#include "toprope/abi/float16.h"

namespace toprope {
namespace {

using Type = PrintArgument::Type;

// `spec` is a whole conversion such as "%5ld". Throws fmt::format_error if the argument does not suit it.
std::string Convert(const std::string& spec, const PrintArgument& argument) {
  switch (argument.type) {
    case Type::kReal: return fmt::sprintf(spec, std::bit_cast<double>(argument.bits));
    case Type::kText: return fmt::sprintf(spec, reinterpret_cast<const char*>(argument.bits));
    case Type::kPointer:
      if (spec.back() == 'p') return fmt::sprintf(spec, reinterpret_cast<const void*>(argument.bits));
      return fmt::sprintf(spec, argument.bits);
    case Type::kUnsigned: return fmt::sprintf(spec.back() == 'p' ? "%#llx" : spec, argument.bits);
    case Type::kSigned: break;
  }
  if (argument.bytes <= sizeof(int32_t)) return fmt::sprintf(spec, static_cast<int32_t>(argument.bits));
  return fmt::sprintf(spec, static_cast<int64_t>(argument.bits));
}

// A conversion that cannot be done is left as it stands, and `problem` says why.
std::string Format(const Message& message, std::string& problem) {
  const std::string_view format = message.format;
  std::string text;
  size_t used = 0;
  for (size_t at = 0; at < format.size();) {
    const size_t start = format.find('%', at);
    text += format.substr(at, start - at);
    if (start == std::string_view::npos) break;
    at = std::min(format.find_first_not_of("0123456789+-#. *hljztL", start + 1), format.size() - 1) + 1;
    std::string spec(format.substr(start, at - start));
    for (size_t star = 0; used < message.argument_count && (star = spec.find('*')) != std::string::npos;) {
      spec.replace(star, 1, std::to_string(static_cast<int32_t>(message.arguments[used++].bits)));
    }
    try {
      if (spec == "%%") {
        text += '%';
      } else if (used < message.argument_count) {
        text += Convert(spec, message.arguments[used++]);
      } else {
        throw fmt::format_error("");
      }
    } catch (const fmt::format_error&) {
      text += spec;
      problem = fmt::format("printf has no argument that suits {}", spec);
    }
  }
  return text;
}

std::string FormatElement(const std::byte* data, DataType type, uint64_t index) {
  const uint32_t bits = BitsOf(type);
  uint64_t word = 0;
  std::memcpy(&word, data + index * bits / 8, (bits + 7) / 8);
  switch (type) {
    case DataType::kHalf: return fmt::format("{:f}", float{Half::FromBits(word)});
    case DataType::kBfloat16: return fmt::format("{:f}", float{Bfloat16::FromBits(word)});
    case DataType::kFloat: return fmt::format("{:f}", std::bit_cast<float>(static_cast<uint32_t>(word)));
    case DataType::kInt8:
    case DataType::kInt16:
    case DataType::kInt32:
    case DataType::kInt64: return std::to_string(static_cast<int64_t>(word << (64 - bits)) >> (64 - bits));
    default: return std::to_string(word);
  }
}

std::string_view DumpName(DataType type) {
  if (type == DataType::kHalf) return "float16";
  if (type == DataType::kFloat) return "float32";
  const std::string_view name = NameOf(type);
  return name.substr(0, name.find("_t"));
}

// Rows in nested brackets, with "-" where the data runs out.
std::string FormatShaped(const std::byte* data, DataType type, uint32_t count,
                         std::span<const uint32_t> shape) {
  uint64_t size = 1;
  for (const uint32_t length : shape) size *= length;
  std::string text;
  if (size != count) {
    text = fmt::format("shape is [{}], dumpSize is {}, {}.\n", fmt::join(shape, ", "), count,
                       size < count ? "dumpSize is greater than shapeSize" : "data is not enough");
  }
  const auto axes_starting_at = [&](uint64_t index) {
    size_t axes = 0;
    for (uint64_t span = 1; axes < shape.size() && index % (span *= shape[shape.size() - 1 - axes]) == 0;)
      ++axes;
    return axes;
  };
  for (uint64_t index = 0; index < size; ++index) {
    const size_t closing = axes_starting_at(index + 1);
    text += std::string(axes_starting_at(index), '[') +
            (index < count ? FormatElement(data, type, index) : "-") + std::string(closing, ']') +
            (index + 1 == size ? "\n"
             : closing == 0    ? ","
                               : ",\n");
  }
  return text;
}

std::string Prefix(const Core& core) {
  const int64_t cores = core.launch().blocks * core.identity().sub_block_count;
  return fmt::format("[{} Block {}/{}] ", core.id().is_cube ? "AIC" : "AIV", core.identity().index, cores);
}

using enum DataType;
constexpr TypeSet kDumpTypes = ~TypeSet{kInt4, kOther};
constexpr ApiSupport kDumpApis[] = {{"DumpTensor, DumpAccChkPoint", kDumpTypes, kDumpTypes, {}}};
const ApiFamily kDumpFamily("Debugging", kDumpApis);

}  // namespace

int Print(const Message& message) {
  std::string problem;
  const std::string text = Format(message, problem);
  if (running_core == nullptr) return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stdout));
  Core& core = *running_core;
  if (!problem.empty()) {
    core.Note({.kind = Kind::kBadParameter,
               .severity = Severity::kWarning,
               .site = Site::OfCode(__builtin_return_address(0)),
               .message = problem});
  }
  core.slot().Print(Prefix(core) + text);
  return static_cast<int>(text.size());
}

// Looking at a tensor is not a use of it, so the observer is not told.
void PrintTensor(const View& view, DataType type, uint32_t label, uint32_t count, const ShapeRecord* shape,
                 const Call& call) {
  Core& core = CurrentCore(call);
  core.Require(kDumpApis[0], type, call);
  if (view.space != Space::kGm && !core.Has(view.space == Space::kUb ? Pipe::kV : Pipe::kM)) return;
  const uint64_t bytes = uint64_t{count} * BitsOf(type) / 8;
  Access access{&view, Mode::kRead, Layout::Contiguous(bytes), view.space == Space::kGm ? 1 : kBlockBytes};
  core.Resolve(call, access);
  // A host address would differ from run to run.
  const uint64_t address =
      access.allocation == nullptr ? view.address : view.address - access.allocation->address;
  std::string text = fmt::format("DumpTensor: desc={}, addr={:#x}, data_type={}, position={}, dump_size={}\n",
                                 label, address, DumpName(type), NameOf(view.space), count);
  if (shape != nullptr && shape->rank != 0) {
    text += FormatShaped(access.data, type, count, {shape->shape, shape->rank});
  } else {
    text += '[';
    for (uint32_t index = 0; index < count; ++index) {
      text += (index == 0 ? "" : ", ") + FormatElement(access.data, type, index);
    }
    text += "]\n";
  }
  core.slot().Print(text);
}

int32_t SaveTensor(const View& view, const char* path, Site site) {
  const Call call{"ToFile", site};
  Access access{&view, Mode::kRead, Layout::Contiguous(view.bytes), 1};
  CurrentCore(call).Resolve(call, access);
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(access.data), static_cast<std::streamsize>(view.bytes)).flush();
  return file ? 0 : -1;
}

void FailAssertion(const char* condition, const Message& message, Site site) {
  std::string problem;
  std::string detail = Format(message, problem);
  detail.erase(detail.find_last_not_of('\n') + 1);
  const std::string text = condition == nullptr ? "the kernel called Trap"
                                                : fmt::format("assertion `{}` failed{}{}", condition,
                                                              detail.empty() ? "" : ": ", detail);
  if (running_core != nullptr) running_core->Fault({.kind = Kind::kAssertion, .site = site, .message = text});
  fmt::print(stderr, "{}:{}: {}\n", site.file(), site.line(), text);
  std::abort();
}

}  // namespace toprope
