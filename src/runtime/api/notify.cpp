#include "check/checker.h"
#include "runtime/transfer.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

constexpr size_t kRememberedWords = 4096;

// One bit: a record sets it, and a wait clears it.
struct Notify {
  uint32_t id;
  bool set = false;
  VectorClock clock;
};

Handles<Notify>& Notifies() {
  static auto& notifies = *new Handles<Notify>;
  return notifies;
}

struct WrittenWord {
  uint64_t value;
  VectorClock clock;
};

// What aclrtValueWrite last put at each address, and what its streams knew by then.
std::map<const void*, WrittenWord>& WrittenWords() {
  static auto& words = *new std::map<const void*, WrittenWord>;
  return words;
}

uint64_t Load(const void* word) {
  return __atomic_load_n(static_cast<const uint64_t*>(word), __ATOMIC_ACQUIRE);
}

AllocationRef RequireWord(Request& r, const void* word, const char* verb) {
  if (reinterpret_cast<uint64_t>(word) % sizeof(uint64_t) != 0)
    r.Refuse(ACL_ERROR_RT_ADDR_UNALIGNED, "needs an address that is a multiple of 8");
  return RequireDeviceRange(r, word, sizeof(uint64_t), verb);
}

bool Satisfies(uint64_t word, uint64_t value, uint32_t comparison) {
  if (comparison == ACL_STREAM_WAIT_VALUE_GEQ) return static_cast<int64_t>(word - value) >= 0;
  if (comparison == ACL_STREAM_WAIT_VALUE_EQ) return word == value;
  return (comparison == ACL_STREAM_WAIT_VALUE_AND ? word & value : ~(word | value)) != 0;
}

// Orders the stream after whoever wrote the word.
void AcquireWriter(Stream& stream, const void* word) {
  const auto it = WrittenWords().find(word);
  if (it != WrittenWords().end() && it->second.value == Load(word)) return stream.Acquire(it->second.clock);
  // A kernel, a copy or the host did, and it may have been any of them.
  stream.Acquire(*TheRuntime().host_clock);
  for (const auto& [handle, other] : TheRuntime().streams) stream.Acquire(other->Release());
}

}  // namespace

aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t flag) {
  return Serve([&](Request& r) {
    static uint32_t next_id = 0;
    aclrtNotify& result = r.Deref(notify, "notify");
    r.Require(flag <= ACL_NOTIFY_DEVICE_USE_ONLY, "was given an unknown flag");
    r.CurrentContext();
    result = AddHandle(Notifies(), std::make_shared<Notify>(Notify{next_id++}));
  });
}

aclError aclrtDestroyNotify(aclrtNotify notify) {
  return Serve([&](Request& r) { r.Remove(Notifies(), notify, "notify"); });
}

aclError aclrtGetNotifyId(aclrtNotify notify, uint32_t* notifyId) {
  return Serve([&](Request& r) { r.Deref(notifyId, "notifyId") = r.Find(Notifies(), notify, "notify")->id; });
}

aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream) {
  return Serve([&](Request& r) {
    r.Submit(*r.OwnStream(stream),
             {.run = [found = r.Find(Notifies(), notify, "notify")](const Task&, Stream& on, Lock&) {
               found->set = true;
               found->clock.Join(on.Release());
               return ACL_SUCCESS;
             }});
  });
}

aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t timeout) {
  return Serve([&](Request& r) {
    const auto wait = [found = r.Find(Notifies(), notify, "notify"), timeout](const Task&, Stream& on,
                                                                              Lock& lock) {
      const aclError error = on.Block([&] { return found->set; }, InSeconds(timeout), false, lock);
      if (!on.cancelled()) found->set = false;
      on.Acquire(found->clock);
      return error;
    };
    r.Submit(*r.OwnStream(stream), {.type = Task::Type::kWait, .run = wait});
  });
}

aclError aclrtNotifyBatchReset(aclrtNotify* notifies, size_t num) {
  return Serve([&](Request& r) {
    for (size_t i = 0; i < num; ++i)
      r.Find(Notifies(), (&r.Deref(notifies, "notifies"))[i], "notify")->set = false;
  });
}

aclError aclrtValueWrite(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream) {
  return Serve([&](Request& r) {
    r.Require(flag == 0, "needs its flag to be 0");
    const auto write = [allocation = RequireWord(r, devAddr, "writes"), devAddr, value](const Task&,
                                                                                        Stream& on, Lock&) {
      __atomic_store_n(static_cast<uint64_t*>(devAddr), value, __ATOMIC_RELEASE);
      if (allocation->state) NoteHostWrite(*allocation, reinterpret_cast<uint64_t>(devAddr), sizeof(value));
      if (WrittenWords().size() > kRememberedWords) WrittenWords().clear();
      WrittenWord& word = WrittenWords()[devAddr];
      word.value = value;
      word.clock.Join(on.Release());
      return ACL_SUCCESS;
    };
    r.Submit(*r.OwnStream(stream), {.run = write});
  });
}

aclError aclrtValueWait(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream) {
  return Serve([&](Request& r) {
    r.Require(flag <= ACL_STREAM_WAIT_VALUE_NOR, "was given an unknown comparison");
    const auto wait = [allocation = RequireWord(r, devAddr, "reads"), devAddr, value, flag](
                          const Task&, Stream& on, Lock& lock) {
      // Nothing tells of a store by a running kernel or by the host's own code, hence the polling.
      const aclError error =
          on.Block([&] { return Satisfies(Load(devAddr), value, flag); }, std::nullopt, true, lock);
      AcquireWriter(on, devAddr);
      return error;
    };
    r.Submit(*r.OwnStream(stream), {.type = Task::Type::kWait, .run = wait});
  });
}
