// Streams, events, callbacks, captures and contexts, against the behaviour that the reference documents.
#include <pthread.h>

#include "runtime/fixture.h"

namespace toprope::test {
namespace {

using testing::HasSubstr;
using Streams = RuntimeTest;
using Events = RuntimeTest;
using Callbacks = RuntimeTest;
using Captures = RuntimeTest;
using Contexts = RuntimeTest;

aclrtStreamStatus StatusOf(aclrtStream stream) {
  aclrtStreamStatus status = ACL_STREAM_STATUS_RESERVED;
  EXPECT_OK(aclrtStreamQuery(stream, &status));
  return status;
}

TEST_F(Streams, RunWithoutBeingWaitedFor) {
  EXPECT_OK(Count(stream, 48));
  while (count < 48) std::this_thread::yield();
}

TEST_F(Streams, DoNotHoldEachOtherUp) {
  Hold(stream);
  EXPECT_OK(Count(stream));
  EXPECT_OK(Count(other, 2));
  EXPECT_OK(aclrtSynchronizeStream(other));
  EXPECT_EQ(count, 2);
  EXPECT_EQ(StatusOf(stream), ACL_STREAM_STATUS_NOT_READY);
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, 1), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  EXPECT_EQ(aclrtSynchronizeDeviceWithTimeout(1), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  Open();
  EXPECT_OK(aclrtSynchronizeDevice());
  EXPECT_EQ(count, 3);
  EXPECT_EQ(StatusOf(stream), ACL_STREAM_STATUS_COMPLETE);
}

TEST_F(Streams, TakeMoreTasksThanTheirQueueHoldsFromManyThreads) {
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      EXPECT_OK(aclrtSetDevice(0));
      for (int i = 1; i <= 1500; ++i)
        EXPECT_OK(i % 700 == 0 ? aclrtSynchronizeStream(stream) : Count(stream));
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(count, 4 * 1498);
}

TEST_F(Streams, DoNotHoldUpTheHostThatTheyWaitFor) {
  Hold(stream);
  for (int i = 0; i < 5000; ++i) Count(stream);
  Open();
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(count, 5000);
}

TEST_F(Streams, GoOnAfterAFaultUnlessToldToStop) {
  expected_findings = testing::_;
  Fault(stream);
  Count(stream);
  EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("507035"));
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(count, 1);

  EXPECT_OK(aclrtSetStreamFailureMode(stream, ACL_STOP_ON_FAILURE));
  Fault(stream);
  EXPECT_OK(Count(stream));
  EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  EXPECT_EQ(Count(other), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  EXPECT_EQ(count, 1);
}

TEST_F(Streams, DropBlockedTasksWhenAbortedOrForced) {
  for (aclrtStream held : {stream, other}) {
    Hold(held);
    Count(held);
  }
  EXPECT_OK(aclrtStreamAbort(stream));
  EXPECT_OK(aclrtDestroyStreamForce(other));
  Count(stream);
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(count, 1);
}

TEST_F(Streams, FinishAShortKernelBeforeAForcedEnd) {
  Count(stream);
  EXPECT_OK(aclrtDestroyStreamForce(stream));
  EXPECT_EQ(count, 1);
}

TEST_F(Streams, AreLimitedInNumber) {
  uint32_t available = 0;
  EXPECT_OK(aclrtGetStreamAvailableNum(&available));
  EXPECT_EQ(available, 1984 - 3);
  aclrtStream more = nullptr;
  while (available-- > 0) EXPECT_OK(aclrtCreateStream(&more));
  EXPECT_EQ(aclrtCreateStream(&more), ACL_ERROR_RT_NO_STREAM_RESOURCE);
}

TEST_F(Events, CaptureWhatCameBeforeTheirLatestRecord) {
  aclrtEvent start = nullptr;
  aclrtEvent end = nullptr;
  EXPECT_OK(aclrtCreateEvent(&start));
  EXPECT_OK(aclrtCreateEventExWithFlag(&end, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE));
  aclrtEventRecordedStatus status{};
  float ms = -1;
  EXPECT_OK(aclrtQueryEventStatus(end, &status));
  EXPECT_EQ(status, ACL_EVENT_RECORDED_STATUS_COMPLETE);
  EXPECT_EQ(aclrtEventElapsedTime(&ms, start, end), ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);

  EXPECT_OK(aclrtRecordEvent(start, stream));
  EXPECT_OK(aclrtSynchronizeEvent(start));
  Hold(stream);
  EXPECT_OK(aclrtRecordEvent(end, stream));
  EXPECT_OK(aclrtStreamWaitEvent(other, end));
  Count(other);
  EXPECT_EQ(aclrtSynchronizeEventWithTimeout(end, 2), ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
  EXPECT_EQ(aclrtEventElapsedTime(&ms, start, end), ACL_ERROR_RT_EVENT_NOT_COMPLETE);
  EXPECT_EQ(count, 0);

  Open();
  EXPECT_OK(aclrtSynchronizeStream(other));
  EXPECT_EQ(count, 1);
  EXPECT_OK(aclrtEventElapsedTime(&ms, start, end));
  EXPECT_GE(ms, 2);
  EXPECT_OK(aclrtDestroyEvent(start));
  EXPECT_OK(aclrtDestroyEvent(end));
}

TEST_F(Events, NotifiesAndWordsOrderStreams) {
  aclrtNotify notify = nullptr;
  EXPECT_OK(aclrtCreateNotify(&notify, ACL_NOTIFY_DEFAULT));
  auto* word = Allocate<uint64_t>(1);
  auto* data = Allocate(4);
  EXPECT_OK(aclrtMemset(word, 8, 0, 8));

  EXPECT_OK(aclrtWaitAndResetNotify(notify, stream, 0));
  EXPECT_OK(aclrtMemsetAsync(data, 4, 2, 3, stream));
  EXPECT_OK(aclrtValueWrite(word, 9, 0, stream));

  EXPECT_OK(aclrtMemsetAsync(data, 4, 1, 4, other));
  EXPECT_OK(aclrtRecordNotify(notify, other));
  EXPECT_OK(aclrtValueWait(word, 7, ACL_STREAM_WAIT_VALUE_GEQ, other));
  EXPECT_OK(aclrtMemsetAsync(data, 4, 3, 1, other));
  EXPECT_OK(aclrtSynchronizeStream(other));
  EXPECT_THAT(Fetch(data, 4), testing::ElementsAre(3, 2, 2, 1));
  EXPECT_OK(aclrtDestroyNotify(notify));
}

struct Seen {
  const std::atomic<int>* count;
  int value = -1;
  pthread_t thread{};
};

void See(void* argument) {
  auto& seen = *static_cast<Seen*>(argument);
  seen = {seen.count, *seen.count, pthread_self()};
}

TEST_F(Callbacks, HostFunctionsRunInOrderOnAnotherThread) {
  Seen seen{&count};
  Count(stream);
  EXPECT_OK(aclrtLaunchHostFunc(stream, See, &seen));
  Count(stream);
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(seen.value, 1);
  EXPECT_NE(seen.thread, pthread_self());
}

TEST_F(Callbacks, WaitForTheSubscribedThread) {
  Seen seen{&count};
  EXPECT_EQ(aclrtLaunchCallback(See, &seen, ACL_CALLBACK_BLOCK, stream), ACL_ERROR_RT_STREAM_NO_CB_REG);
  EXPECT_EQ(aclrtProcessReport(1), ACL_ERROR_RT_THREAD_SUBSCRIBE);
  EXPECT_OK(aclrtSubscribeReport(pthread_self(), stream));
  EXPECT_EQ(aclrtProcessReport(1), ACL_ERROR_RT_REPORT_TIMEOUT);
  for (const aclrtCallbackBlockType type : {ACL_CALLBACK_BLOCK, ACL_CALLBACK_NO_BLOCK}) {
    count = 0;
    EXPECT_OK(aclrtLaunchCallback(See, &seen, type, stream));
    Count(stream);
    if (type == ACL_CALLBACK_NO_BLOCK) aclrtSynchronizeStream(stream);
    EXPECT_OK(aclrtProcessReport(-1));
    EXPECT_OK(aclrtSynchronizeStream(stream));
    EXPECT_EQ(seen.value, type == ACL_CALLBACK_BLOCK ? 0 : 1);
    EXPECT_EQ(seen.thread, pthread_self());
  }
  EXPECT_OK(aclrtUnSubscribeReport(pthread_self(), stream));
}

TEST_F(Callbacks, HearOfAFailedTask) {
  expected_findings = testing::_;
  static std::vector<uint32_t> heard;
  EXPECT_OK(aclrtSetExceptionInfoCallback([](aclrtExceptionInfo* info) {
    heard = {aclrtGetTaskIdFromExceptionInfo(info), aclrtGetStreamIdFromExceptionInfo(info),
             aclrtGetErrorCodeFromExceptionInfo(info)};
  }));
  Count(stream);
  Fault(stream);
  uint32_t task = 0;
  int32_t id = 0;
  EXPECT_OK(aclrtGetThreadLastTaskId(&task));
  EXPECT_OK(aclrtStreamGetId(stream, &id));
  aclrtSynchronizeStream(stream);
  EXPECT_THAT(heard, testing::ElementsAre(task, id, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION));
  EXPECT_OK(aclrtSetExceptionInfoCallback(nullptr));
}

TEST_F(Captures, RunOnlyWhenExecutedAndMustRejoin) {
  aclrtEvent event = nullptr;
  EXPECT_OK(aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC));
  aclmdlRI model = nullptr;
  for (const bool rejoin : {false, true}) {
    EXPECT_OK(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
    Count(stream);
    EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_ERROR_RT_STREAM_CAPTURED);
    EXPECT_EQ(aclrtMemset(Allocate(1), 1, 0, 1), ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT);
    aclrtRecordEvent(event, stream);
    aclrtStreamWaitEvent(other, event);
    Count(other, 2);
    aclrtRecordEvent(event, other);
    if (rejoin) aclrtStreamWaitEvent(stream, event);
    EXPECT_EQ(aclmdlRICaptureEnd(stream, &model), rejoin ? ACL_SUCCESS : ACL_ERROR_RT_STREAM_UNJOINED);
  }
  EXPECT_OK(aclrtSynchronizeDevice());
  EXPECT_EQ(count, 0);
  EXPECT_OK(aclmdlRIExecuteAsync(model, stream));
  EXPECT_OK(aclmdlRIExecuteAsync(model, stream));
  EXPECT_OK(aclmdlRIDestroy(model));
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(count, 6);
}

TEST_F(Contexts, BelongToTheirThreadAndFallBackToTheDefault) {
  aclrtContext first = nullptr;
  aclrtContext created = nullptr;
  aclrtContext current = nullptr;
  int32_t device = -1;
  EXPECT_OK(aclrtGetCurrentContext(&first));
  EXPECT_OK(aclrtCreateContext(&created, 3));
  std::thread([&] {
    EXPECT_EQ(aclrtGetDevice(&device), ACL_ERROR_RT_CONTEXT_NULL);
    EXPECT_OK(aclrtSetCurrentContext(created));
    EXPECT_OK(aclrtGetDevice(&device));
  }).join();
  EXPECT_EQ(device, 3);
  EXPECT_EQ(aclrtDestroyContext(first), ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_OK(aclrtDestroyContext(created));
  EXPECT_OK(aclrtGetCurrentContext(&current));
  EXPECT_EQ(current, first);
}

TEST_F(Contexts, LastUntilEverySetDeviceIsMatched) {
  int32_t active = 0;
  EXPECT_OK(aclrtSetDevice(1));
  EXPECT_OK(aclrtSetDevice(1));
  for (const int32_t expected : {1, 0}) {
    EXPECT_OK(aclrtResetDevice(1));
    EXPECT_OK(aclrtGetPrimaryCtxState(1, nullptr, &active));
    EXPECT_EQ(active, expected);
  }
  EXPECT_NE(aclrtResetDeviceForce(1), ACL_SUCCESS);
  EXPECT_EQ(aclrtSetDevice(8), ACL_ERROR_RT_INVALID_DEVICEID);
}

TEST_F(Contexts, KeepTheLastErrorUntilItIsTaken) {
  aclrtGetLastError(ACL_RT_THREAD_LEVEL);
  EXPECT_EQ(aclrtGetRunMode(nullptr), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), ACL_ERROR_INVALID_PARAM);
  std::thread([] { EXPECT_EQ(aclGetRecentErrMsg(), nullptr); }).join();
  EXPECT_STREQ(aclGetRecentErrMsg(), "error 100000: aclrtGetRunMode was given a null pointer for runMode\n");
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_ERROR_INVALID_PARAM);
  EXPECT_OK(aclrtGetLastError(ACL_RT_THREAD_LEVEL));
}

}  // namespace
}  // namespace toprope::test
