#include "chip/api_support.h"

namespace toprope {
namespace {

std::vector<const ApiFamily*>& Families() {
  static std::vector<const ApiFamily*> families;
  return families;
}

}  // namespace

ApiFamily::ApiFamily(const char* title, std::span<const ApiSupport> apis) : title(title), apis(apis) {
  Families().push_back(this);
}

const std::vector<const ApiFamily*>& AllApiFamilies() { return Families(); }

}  // namespace toprope
