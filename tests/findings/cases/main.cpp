// finding_cases             lists the cases, each with its file and kind
// finding_cases NAME        runs one
// finding_cases NAME mended runs its mended twin
#include <cstdio>
#include <cstring>
#include <vector>

#include "case.h"

namespace {

struct Case {
  const char* file;
  const char* name;
  const char* kind;
  void (*run)(bool mended);
};

std::vector<Case>& Cases() {
  static std::vector<Case> cases;
  return cases;
}

}  // namespace

aclrtStream stream = nullptr;

bool AddCase(const char* file, const char* name, const char* kind, void (*run)(bool)) {
  Cases().push_back({std::strrchr(file, '/') + 1, name, kind, run});
  return true;
}

void Synchronize() {
  static aclError last = ACL_SUCCESS;
  const aclError error = aclrtSynchronizeStream(stream);
  if (error != ACL_SUCCESS && error != last) std::fprintf(stderr, "(the stream returns %d)\n", last = error);
}

int main(int argc, char** argv) {
  for (const Case& known : Cases()) {
    if (argc == 1) {
      std::printf("%s %s %s\n", known.file, known.name, known.kind);
    } else if (std::strcmp(known.name, argv[1]) == 0) {
      aclInit(nullptr);
      aclrtSetDevice(0);
      aclrtCreateStream(&stream);
      known.run(argc > 2);
      Synchronize();
      aclrtDestroyStream(stream);
      aclrtResetDevice(0);
      aclFinalize();
      return 0;
    }
  }
  return argc == 1 ? 0 : 2;
}
