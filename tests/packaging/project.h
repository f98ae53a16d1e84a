// A user's CMake project, in a folder whose name has a space and Chinese in it.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "support/process.h"

namespace toprope::test {

class Project : public testing::Test {
 protected:
  void Write(std::string_view name, std::string_view content) const {
    scratch_.Write(std::string(kFolder).append("/").append(name), content);
  }

  Outcome Try(std::string_view script, const Environment& environment = {}) const {
    return scratch_.Shell(std::string("cd '").append(kFolder).append("'; ").append(script), environment);
  }

  // What a script that must succeed, with nothing to complain of, prints.
  std::string Output(std::string_view script, const Environment& environment = {}) const {
    const Outcome outcome = Try(script, environment);
    EXPECT_TRUE(outcome.status == 0 && outcome.err.empty()) << script << "\n" << outcome;
    return outcome.out;
  }

  std::string Build() const { return Output("cmake --build build"); }

 private:
  static constexpr std::string_view kFolder = "my 算子";
  Scratch scratch_;
};

// The same, under each build tool.
class ProjectWithGenerator : public Project, public testing::WithParamInterface<const char*> {
 protected:
  void Configure(std::string_view flags) const {
    Output(std::string("cmake -S . -B build ").append(flags), {{"CMAKE_GENERATOR", GetParam()}});
  }
};

inline auto Generators() { return testing::Values("Unix Makefiles", "Ninja"); }

// Host code for tests. Fetch(launch) gives `launch` a stream and a word of device memory, and returns the
// word.
constexpr std::string_view kFetchHeader = R"(
#include <cstdio>
#include "acl/acl.h"
template <typename Launch>
int Fetch(Launch launch) {
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtStream stream;
  aclrtCreateStream(&stream);
  void* device;
  aclrtMalloc(&device, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  launch(stream, static_cast<uint8_t*>(device));
  aclrtSynchronizeStream(stream);
  int word = 0;
  aclrtMemcpy(&word, sizeof(word), device, sizeof(word), ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtFree(device);
  aclrtDestroyStream(stream);
  aclrtResetDevice(0);
  aclFinalize();
  return word;
}
)";

// Kernel code for tests. Store(out, value) writes the word that Fetch returns.
constexpr std::string_view kStoreHeader = R"(
#include "kernel_operator.h"
__aicore__ inline void Store(GM_ADDR out, int32_t value) {
  AscendC::GlobalTensor<int32_t> global;
  global.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(out), 1);
  global.SetValue(0, value);
}
)";

}  // namespace toprope::test
