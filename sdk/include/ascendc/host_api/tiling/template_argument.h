// Template tiling: the tiling key stands for the template arguments of the kernel.
#pragma once

#include <cstdint>

enum {
  C_DT_FLOAT = 0,
  C_DT_FLOAT16 = 1,
  C_DT_INT8 = 2,
  C_DT_INT32 = 3,
  C_DT_UINT8 = 4,
  C_DT_INT16 = 6,
  C_DT_UINT16 = 7,
  C_DT_UINT32 = 8,
  C_DT_INT64 = 9,
  C_DT_UINT64 = 10,
  C_DT_DOUBLE = 11,
  C_DT_BOOL = 12,
  C_DT_COMPLEX64 = 16,
  C_DT_BF16 = 27,
  C_DT_INT4 = 29,
  C_DT_COMPLEX32 = 33
};
enum {
  C_FORMAT_NCHW = 0,
  C_FORMAT_NHWC = 1,
  C_FORMAT_ND = 2,
  C_FORMAT_NC1HWC0 = 3,
  C_FORMAT_FRACTAL_Z = 4,
  C_FORMAT_HWCN = 16,
  C_FORMAT_NDHWC = 27,
  C_FORMAT_FRACTAL_NZ = 29,
  C_FORMAT_NCDHW = 30,
  C_FORMAT_NCL = 47
};

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 2
#define ASCENDC_TPL_MIX_AIC_1_0 3
#define ASCENDC_TPL_MIX_AIC_1_1 4
#define ASCENDC_TPL_MIX_AIC_1_2 5
#define ASCENDC_TPL_AICORE 6

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#if defined(TOPROPE_OPERATOR_SURVEY)

#define ASCENDC_TPL_ARGS_DECL(...) toprope_marks_template()
#define ASCENDC_TPL_SEL(...)

#elif defined(TILING_KEY_VAR)

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

#include <vector>

namespace toprope {

struct TemplateParameter {
  enum Kind : uint8_t { kNumber, kDataType, kUint, kSharedKernelType, kKernelType, kStruct, kDeterministic };
  // Among the values, this stands for whatever type or format a tensor has.
  static constexpr uint64_t kOfTensor = UINT64_MAX;

  const char* name;
  Kind kind;
  uint32_t bits;
  std::vector<uint64_t> values;
};
using TemplateParameters = std::vector<TemplateParameter>;

// Also notes the arguments for the launch that is being tiled. UINT64_MAX if they are not among those
// selected.
uint64_t EncodeTemplateKey(const TemplateParameters& declared,
                           const std::vector<TemplateParameters>& selected,
                           const std::vector<uint64_t>& arguments);

template <typename... Values>
std::vector<uint64_t> TemplateValues(Values... values) {
  return {static_cast<uint64_t>(values)...};
}

}  // namespace toprope

#define TOPROPE_TPL(name, kind, bits, ...)                          \
  ::toprope::TemplateParameter {                                    \
    name, ::toprope::TemplateParameter::kind, bits, { __VA_ARGS__ } \
  }

#define ASCENDC_TPL_INPUT(index) ::toprope::TemplateParameter::kOfTensor
#define ASCENDC_TPL_OUTPUT(index) ::toprope::TemplateParameter::kOfTensor

#define ASCENDC_TPL_DTYPE_DECL(name, ...) TOPROPE_TPL(#name, kNumber, 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) TOPROPE_TPL(#name, kDataType, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) TOPROPE_TPL(#name, kNumber, 8, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) TOPROPE_TPL(#name, kUint, bits, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) TOPROPE_TPL(#name, kNumber, 1, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) TOPROPE_TPL(#name, kSharedKernelType, 8, __VA_ARGS__)

#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) TOPROPE_TPL(#name, kUint, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_SEL(type) TOPROPE_TPL("", kKernelType, 0, type)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) TOPROPE_TPL("", kDeterministic, 0, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) TOPROPE_TPL(#__VA_ARGS__, kStruct, 0, 0)

#define ASCENDC_TPL_ARGS_DECL(type, ...) \
  static const ::toprope::TemplateParameters g_tilingDeclareParams { __VA_ARGS__ }
#define ASCENDC_TPL_ARGS_SEL(...) \
  ::toprope::TemplateParameters { __VA_ARGS__ }
#define ASCENDC_TPL_SEL(...) \
  static const ::std::vector<::toprope::TemplateParameters> g_tilingSelectParams { __VA_ARGS__ }

#define GET_TPL_TILING_KEY(...)                                             \
  ::toprope::EncodeTemplateKey(g_tilingDeclareParams, g_tilingSelectParams, \
                               ::toprope::TemplateValues(__VA_ARGS__))
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
