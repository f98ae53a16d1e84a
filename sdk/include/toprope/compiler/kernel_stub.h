// The body that a __global__ function has in the host pass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "toprope/compiler/launch.h"

// Placeholders. In each kernel's image, the compiler replaces them with that kernel's three functions, and
// with the number of the KernelType that its instructions call for.
extern "C" void toprope_host_function();
extern "C" void toprope_vector_function();
extern "C" void toprope_cube_function();
extern "C" void toprope_deduced_type();

namespace toprope {

// Makes `name` the process's chip unless TOPROPE_SOC is set.
void PreferChip(const char* name);

#pragma GCC visibility push(hidden)

struct KernelImage {
  using Function = void (*)();
  Kernel kernel;
  Function host;
  Function vector;  // Null if the device pass left the kernel out.
  Function cube;
  Function deduced_type;
};

template <typename... Parameters>
struct Signature {
  static_assert((std::is_trivially_copyable_v<Parameters> && ...),
                "a kernel's parameters must be numbers, pointers or plain structs");

  struct Layout {
    KernelParameter parameters[sizeof...(Parameters) + 1];
    uint32_t bytes;
  };
  static constexpr Layout LayOut() {
    Layout layout = {{{alignof(Parameters), sizeof(Parameters), std::is_pointer_v<Parameters>}..., {}}, 0};
    for (KernelParameter* next = layout.parameters; next->bytes != 0; ++next) {
      const uint32_t alignment = next->offset;
      next->offset = (layout.bytes + alignment - 1) / alignment * alignment;
      layout.bytes = next->offset + next->bytes;
    }
    return layout;
  }
  static constexpr Layout kLayout = LayOut();

  template <size_t... index>
  static void Call(KernelImage::Function function, [[maybe_unused]] const char* packed,
                   std::index_sequence<index...>) {
    reinterpret_cast<void (*)(Parameters...)>(function)(
        Load<Parameters>(packed + kLayout.parameters[index].offset)...);
  }

  template <KernelImage* image, bool cube>
  static void Enter(const void* packed) {
    Call(cube ? image->cube : image->vector, static_cast<const char*>(packed),
         std::index_sequence_for<Parameters...>());
  }

  // The packed arguments are aligned only as far as the allocator aligns them.
  template <typename T>
  static T Load(const char* bytes) {
    alignas(T) char copy[sizeof(T)];
    __builtin_memcpy(copy, bytes, sizeof(T));
    return *reinterpret_cast<T*>(copy);
  }
};

// Deduction drops const and __restrict__ from the parameters.
template <typename... Parameters>
Signature<Parameters...> SignatureOf(Parameters...);

template <KernelImage* image, typename... Parameters>
constexpr KernelImage Describe(Signature<Parameters...>, const char* name, Site site, KernelType type,
                               bool auto_sync, bool reserves_ub, uint32_t arch) {
  using Self = Signature<Parameters...>;
  return {{name, site, type, auto_sync, reserves_ub, arch, Self::template Enter<image, false>,
           Self::template Enter<image, true>, Self::kLayout.parameters, sizeof...(Parameters),
           Self::kLayout.bytes},
          toprope_host_function,
          toprope_vector_function,
          toprope_cube_function,
          toprope_deduced_type};
}

inline void SettleType(KernelImage& image) {
  const auto deduced = static_cast<KernelType>(reinterpret_cast<uintptr_t>(image.deduced_type));
  if (image.kernel.type == KernelType::kUndeclared && deduced != KernelType::kUndeclared)
    image.kernel.type = deduced;
}

inline bool Register(KernelImage& image) {
  SettleType(image);
  if (image.vector != nullptr) RegisterKernel(image.kernel, reinterpret_cast<const void*>(image.host));
  return true;
}

// Initialised while the module loads.
template <KernelImage* image>
struct Registration {
  static inline const bool kDone = Register(*image);
};

template <KernelImage* image, typename... Parameters>
void Launch(Parameters... arguments) {
  // A static constructor may launch the kernel before it is registered.
  if (!Registration<image>::kDone) SettleType(*image);
  if (pending_launch == nullptr || image->vector == nullptr) RefuseLaunch(image->kernel);
  char packed[Signature<Parameters...>::kLayout.bytes + 1] = {};
  [[maybe_unused]] const KernelParameter* next = Signature<Parameters...>::kLayout.parameters;
  (__builtin_memcpy(packed + next++->offset, &arguments, sizeof(Parameters)), ...);
  pending_launch->Submit(image->kernel, packed);
}

// aclrtlaunch_K takes pointers as void*, numbers as they are, and structs by address.
template <typename Parameter, typename Argument>
Parameter FromLaunchArgument(Argument argument) {
  if constexpr (!std::is_pointer_v<Argument>) {
    return argument;
  } else if constexpr (std::is_pointer_v<Parameter>) {
    return static_cast<Parameter>(const_cast<void*>(argument));
  } else {
    return *static_cast<const Parameter*>(argument);
  }
}

template <typename... Parameters, typename... Arguments>
uint32_t LaunchFor(const void* caller, void (*kernel)(Parameters...), uint32_t blocks, void* stream,
                   Arguments... arguments) {
  PendingLaunch launch(blocks, 0, stream, Site::OfCode(caller));
  kernel(FromLaunchArgument<Parameters>(arguments)...);
  return LastLaunchResult();
}

#pragma GCC visibility pop

}  // namespace toprope
