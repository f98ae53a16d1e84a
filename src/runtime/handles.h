// The opaque pointers that a program holds for the runtime's objects.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

namespace toprope::runtime {

// Never null and never given out twice, so a stale handle or one of another kind is always recognised.
void* NewHandle();

// In order of creation.
template <typename T>
using Handles = std::map<const void*, std::shared_ptr<T>>;

template <typename T>
void* AddHandle(Handles<T>& handles, std::shared_ptr<T> object) {
  void* handle = NewHandle();
  handles.emplace(handle, std::move(object));
  return handle;
}

}  // namespace toprope::runtime
