#include <fmt/core.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "chip/chip.h"
#include "runtime/log.h"
#include "runtime/request.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

// The release of CANN whose API is modelled.
constexpr int kMajor = 9;
constexpr int kMinor = 0;
constexpr int kPatch = 0;

constexpr aclCannAttr kAttributes[] = {ACL_CANN_ATTR_INF_NAN, ACL_CANN_ATTR_BF16, ACL_CANN_ATTR_JIT_COMPILE};

constexpr uint64_t kLongestKernelUs = 1'091'000'000;
std::atomic<uint64_t> kernel_timeout_us = kLongestKernelUs;

aclError SetKernelTimeout(uint64_t microseconds) {
  kernel_timeout_us = microseconds == 0 ? kLongestKernelUs : std::min(microseconds, kLongestKernelUs);
  return ACL_SUCCESS;
}

void CheckPackage(Request& r, const char* name) {
  constexpr std::string_view kPackages[] = {"asc-devkit", "bisheng-compiler", "driver",
                                            "firmware",   "runtime",          "toolkit"};
  if (std::ranges::find(kPackages, &r.Deref(name, "pkgName")) == std::end(kPackages)) {
    r.Refuse(ACL_ERROR_INVALID_FILE, fmt::format("knows no package named {}", name));
  }
}

std::map<int, int64_t>& ProcessOptions() {
  static auto& options = *new std::map<int, int64_t>;
  return options;
}

int CheckOption(Request& r, aclSysParamOpt option, int64_t value = 0) {
  r.Require(option >= ACL_OPT_DETERMINISTIC && option <= ACL_OPT_ENABLE_KERNEL_EARLY_START,
            "was given an unknown option");
  r.Require(value >= 0 && value <= (option == ACL_OPT_DETERMINISTIC ? 2 : 1),
            "was given a value out of range");
  return option;
}

}  // namespace

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion) {
  return Serve([&](Request& r) {
    r.Deref(majorVersion, "majorVersion") = ACL_MAJOR_VERSION;
    r.Deref(minorVersion, "minorVersion") = ACL_MINOR_VERSION;
    r.Deref(patchVersion, "patchVersion") = ACL_PATCH_VERSION;
  });
}

aclError aclsysGetVersionStr(char* pkgName, char* versionStr) {
  return Serve([&](Request& r) {
    CheckPackage(r, pkgName);
    *fmt::format_to(&r.Deref(versionStr, "versionStr"), "{}.{}.{}", kMajor, kMinor, kPatch) = '\0';
  });
}

aclError aclsysGetVersionNum(char* pkgName, int32_t* versionNum) {
  return Serve([&](Request& r) {
    CheckPackage(r, pkgName);
    r.Deref(versionNum, "versionNum") = kMajor * 10'000'000 + kMinor * 100'000 + kPatch * 1000;
  });
}

aclError aclsysGetCANNVersion(aclCANNPackageName name, aclCANNPackageVersion* version) {
  return Serve([&](Request& r) {
    r.Require(name >= ACL_PKG_NAME_CANN && name <= ACL_PKG_NAME_DRIVER, "was given an unknown package");
    r.Deref(version, "version") = {};
    fmt::format_to(+version->version, "{}.{}.{}", kMajor, kMinor, kPatch);
    fmt::format_to(+version->majorVersion, "{}", kMajor);
    fmt::format_to(+version->minorVersion, "{}", kMinor);
    fmt::format_to(+version->releaseVersion, "{}", kPatch);
  });
}

aclError aclGetCannAttributeList(const aclCannAttr** cannAttrList, size_t* num) {
  return Serve([&](Request& r) {
    r.Deref(cannAttrList, "cannAttrList") = kAttributes;
    r.Deref(num, "num") = std::size(kAttributes);
  });
}

aclError aclGetCannAttribute(aclCannAttr cannAttr, int32_t* value) {
  return Serve([&](Request& r) {
    r.Require(std::ranges::find(kAttributes, cannAttr) != std::end(kAttributes),
              "was given an unknown attribute");
    r.Deref(value, "value") =
        cannAttr != ACL_CANN_ATTR_JIT_COMPILE && SelectedChip().arch.split_cores ? 1 : 0;
  });
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return Serve([&](Request& r) { r.Deref(runMode, "runMode") = ACL_HOST; });
}

aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return Serve([&](Request& r) { ProcessOptions()[CheckOption(r, opt, value)] = value; });
}

aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return Serve([&](Request& r) { r.Deref(value, "value") = ProcessOptions()[CheckOption(r, opt)]; });
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return Serve([&](Request& r) { r.CurrentContext()->options[CheckOption(r, opt, value)] = value; });
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return Serve([&](Request& r) {
    const std::map<int, int64_t>& options = r.CurrentContext()->options;
    const auto it = options.find(CheckOption(r, opt));
    if (it == options.end()) r.Refuse(ACL_ERROR_RT_SYSPARAMOPT_NOT_SET, "found the option unset");
    r.Deref(value, "value") = it->second;
  });
}

// The limit is on the chip's time, which the host's clock does not give. TOPROPE_TIMEOUT stops a hung kernel.
aclError aclrtSetOpExecuteTimeOut(uint32_t timeout) {
  return SetKernelTimeout(uint64_t{timeout} * 1'000'000);
}

aclError aclrtSetOpExecuteTimeOutV2(uint64_t timeout, uint64_t* actualTimeout) {
  if (actualTimeout == nullptr) return ACL_ERROR_INVALID_PARAM;
  SetKernelTimeout(timeout);
  *actualTimeout = kernel_timeout_us;
  return ACL_SUCCESS;
}

aclError aclrtGetOpExecuteTimeout(uint32_t* const timeoutMs) {
  return Serve([&](Request& r) { r.Deref(timeoutMs, "timeoutMs") = kernel_timeout_us / 1000; });
}

void aclAppLog(aclLogLevel logLevel, const char* func, const char* file, uint32_t line, const char* fmt,
               ...) {
  if (func == nullptr || file == nullptr || fmt == nullptr) return;
  char text[1024];
  va_list arguments;
  va_start(arguments, fmt);
  std::vsnprintf(text, sizeof(text), fmt, arguments);
  va_end(arguments);
  Log(logLevel, "APP", ::fmt::format("[{}:{}]{}: {}", file, line, func, +text));
}
