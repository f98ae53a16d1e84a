#include "runtime/kernels.h"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace toprope::runtime {
namespace {

constexpr uint16_t kAscendMachine = 0x1029;

// It has a lock of its own, because kernels register themselves while the loader holds its.
struct Registry {
  std::mutex mutex;
  std::unordered_map<const void*, const Kernel*> kernels;
};

Registry& TheRegistry() {
  static Registry& registry = *new Registry;
  return registry;
}

thread_local std::vector<const Kernel*>* loading = nullptr;

void CheckImage(Request& r, std::string_view image, std::string_view name) {
  Elf64_Ehdr header{};
  std::memcpy(&header, image.data(), std::min(image.size(), sizeof(header)));
  const char* fault = nullptr;
  if (image.size() < sizeof(header) || !image.starts_with(ELFMAG)) {
    fault = "is not an ELF file";
  } else if (header.e_machine == kAscendMachine) {
    r.Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
             {.kind = Kind::kUnsupported,
              .message = fmt::format("was given {}, machine code for an NPU, which Toprope cannot run", name),
              .help = "build the kernel from its source with Toprope's compiler"});
  } else if (header.e_type != ET_DYN) {
    fault = "is not linked; build it with ascendc_fatbin_library or `toprope cc -shared`";
  } else if (header.e_shoff > image.size() ||
             header.e_shnum * sizeof(Elf64_Shdr) > image.size() - header.e_shoff) {
    fault = "is cut short";
  }
  if (fault == nullptr) return;
  r.Refuse(ACL_ERROR_INVALID_FILE, {.kind = Kind::kBadParameter,
                                    .severity = Severity::kWarning,
                                    .message = fmt::format("fails, as {} {}", name, fault)});
}

// Returns the loader's complaint, if any.
std::string Open(std::string_view image, Module& module) {
  // It stays open, so that findings can be given their lines from it.
  const int file = memfd_create("toprope kernel binary", MFD_CLOEXEC);
  if (file < 0) return std::strerror(errno);
  std::string error;
  if (write(file, image.data(), image.size()) != static_cast<ssize_t>(image.size())) {
    error = "there is no memory for a copy";
  } else {
    loading = &module.kernels;
    module.library = dlopen(fmt::format("/proc/{}/fd/{}", getpid(), file).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (module.library == nullptr) error = dlerror();
    loading = nullptr;
  }
  if (!error.empty()) close(file);
  return error;
}

const Kernel* FindKernel(const void* function) {
  Registry& registry = TheRegistry();
  const std::lock_guard lock(registry.mutex);
  const auto it = registry.kernels.find(function);
  return it == registry.kernels.end() ? nullptr : it->second;
}

}  // namespace

const Kernel* Module::Find(Request& r, const char* name) const {
  const auto is_named = [&](const Kernel* kernel) { return std::strcmp(kernel->name, name) == 0; };
  if (std::ranges::count_if(kernels, is_named) == 1) return *std::ranges::find_if(kernels, is_named);
  const Unlocked unlocked(r.lock);
  void* symbol = dlsym(library, name);
  const bool is_alias = symbol != nullptr && std::string_view(name).starts_with(kKernelAliasPrefix);
  return FindKernel(is_alias ? *static_cast<void**>(symbol) : symbol);
}

const Kernel& KernelOf(Request& r, const void* function) {
  if (const Kernel* kernel = FindKernel(function)) return *kernel;
  if (function == nullptr) r.RefuseNull("the kernel");
  r.Refuse(ACL_ERROR_RT_INVALID_DEVICE_FUNCTION,
           "was given neither a function handle nor a __global__ function");
}

const Module& LoadBinary(Request& r, std::string_view image, std::string_view name) {
  static auto& loaded = *new std::map<std::string, Module, std::less<>>;
  if (const auto it = loaded.find(image); it != loaded.end()) return it->second;
  CheckImage(r, image, name);
  Module module;
  std::string error;
  {
    const Unlocked unlocked(r.lock);
    error = Open(image, module);
  }
  if (!error.empty()) r.Refuse(ACL_ERROR_INVALID_FILE, fmt::format("cannot load {}: {}", name, error));
  return loaded.emplace(image, std::move(module)).first->second;
}

}  // namespace toprope::runtime

void toprope::RegisterKernel(const Kernel& kernel, const void* host_function) {
  if (runtime::loading != nullptr) runtime::loading->push_back(&kernel);
  runtime::Registry& registry = runtime::TheRegistry();
  const std::lock_guard lock(registry.mutex);
  registry.kernels[&kernel] = &kernel;
  if (host_function != nullptr) registry.kernels[host_function] = &kernel;
}
