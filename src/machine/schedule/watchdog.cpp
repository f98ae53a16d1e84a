#include "machine/schedule/watchdog.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <memory>

#include "machine/core.h"
#include "machine/schedule/scheduler.h"

namespace toprope {
namespace {

// Debuggers pass this one on in silence, and programs ignore it by default.
constexpr int kTickSignal = SIGURG;
constexpr long kTickNanoseconds = 50'000'000;
constexpr int kQuietTicksBeforeYield = 4;
constexpr size_t kSignalStackBytes = size_t{256} << 10;

std::array<struct sigaction, NSIG> earlier_actions;

const void* ProgramCounter(const void* context) {
  const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return reinterpret_cast<const void*>(machine.gregs[REG_RIP]);
#elif defined(__aarch64__)
  return reinterpret_cast<const void*>(machine.pc);
#else
#error "Toprope runs on x86-64 and AArch64"
#endif
}

// A site is a return address, which lies just after the instruction that it stands for.
Site SiteOf(const void* instruction) { return Site::OfCode(static_cast<const char*>(instruction) + 1); }

// Elsewhere the thread may hold a lock, and must not be made to leave its fibre.
bool IsKernelCode(const Core& core, const void* instruction) {
  Dl_info here;
  Dl_info kernel;
  return dladdr(instruction, &here) != 0 && dladdr(&core.launch().kernel, &kernel) != 0 &&
         here.dli_fbase == kernel.dli_fbase;
}

void PassOn(int signal, siginfo_t* info, void* context) {
  const struct sigaction& earlier = earlier_actions[signal];
  if ((earlier.sa_flags & SA_SIGINFO) != 0) return earlier.sa_sigaction(signal, info, context);
  if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN) return earlier.sa_handler(signal);
  if (signal == kTickSignal) return;
  // A fault happens again on return, and then takes its usual course.
  sigaction(signal, &earlier, nullptr);
  if (info->si_code <= 0) raise(signal);
}

Finding ExplainCrash(const Core& core, int signal, uint64_t address, Site site) {
  if (signal == SIGFPE)
    return {.kind = Kind::kCrash, .site = site, .message = "integer division by zero, or one that overflows"};
  if (signal == SIGILL) {
    return {.kind = Kind::kCrash,
            .site = site,
            .message = "the kernel ran into an invalid instruction",
            .help = "a function that must return a value may end without one"};
  }
  if (reinterpret_cast<uint64_t>(core.memory.stack().data()) - address < core.memory.stack().size()) {
    return {.kind = Kind::kCapacity,
            .site = site,
            .message = "the kernel overflows its stack",
            .help = "keep large arrays in UB, and do not recurse"};
  }
  if (core.memory.IsNearUb(address))
    return {.kind = Kind::kOutOfBounds, .site = site, .message = "a pointer access lies outside UB"};
  return ExplainStrayAddress(address, "a pointer access touches memory", site);
}

void OnCrash(int signal, siginfo_t* info, void* context) {
  if (running_core == nullptr || info->si_code <= 0) return PassOn(signal, info, context);
  running_core->Fault(ExplainCrash(*running_core, signal, reinterpret_cast<uint64_t>(info->si_addr),
                                   SiteOf(ProgramCounter(context))));
}

// Runs on the fibre's own stack, so that it may suspend the fibre.
void OnTick(int signal, siginfo_t* info, void* context) {
  if (info->si_code != SI_TIMER) return PassOn(signal, info, context);
  if (running_core == nullptr) return;
  Core& core = *running_core;
  Slot& slot = core.slot();
  if (core.global().TakeProgress()) slot.scheduler->NoteProgress();
  slot.scheduler->NoteProcessorTime(kTickNanoseconds * 1e-9);

  // Code built without instrumentation can poll GM unseen. It must let other cores run, to get its answer.
  const bool quiet = std::exchange(slot.activity_at_tick, core.activity()) == core.activity();
  slot.quiet_ticks = quiet ? slot.quiet_ticks + 1 : 0;
  const bool stopping = slot.scheduler->stopping();
  if (!stopping && slot.quiet_ticks < kQuietTicksBeforeYield) return;
  core.RequestAttention();
  const int saved_errno = errno;
  const void* instruction = ProgramCounter(context);
  if (IsKernelCode(core, instruction)) {
    slot.StopIfAsked(SiteOf(instruction));
    slot.Yield(SiteOf(instruction));
  }
  errno = saved_errno;
}

void Handle(int signal, void (*handler)(int, siginfo_t*, void*), int flags) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  // A handler that leaves the fibre never returns, so its signal must not stay blocked.
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART | flags;
  sigaction(signal, &action, &earlier_actions[signal]);
}

class ThreadWatch {
 public:
  ThreadWatch() {
    [[maybe_unused]] static const bool installed = [] {
      for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) Handle(signal, OnCrash, SA_ONSTACK);
      Handle(kTickSignal, OnTick, 0);
      return true;
    }();
    const stack_t stack{.ss_sp = signal_stack_.get(), .ss_flags = 0, .ss_size = kSignalStackBytes};
    sigaltstack(&stack, &earlier_stack_);

    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = kTickSignal;
    event._sigev_un._tid = gettid();
    has_timer_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
    const itimerspec period{{0, kTickNanoseconds}, {0, kTickNanoseconds}};
    if (has_timer_) timer_settime(timer_, 0, &period, nullptr);
  }
  ThreadWatch(const ThreadWatch&) = delete;
  ThreadWatch& operator=(const ThreadWatch&) = delete;
  ~ThreadWatch() {
    if (has_timer_) timer_delete(timer_);
    sigaltstack(&earlier_stack_, nullptr);
  }

 private:
  std::unique_ptr<std::byte[]> signal_stack_{new std::byte[kSignalStackBytes]};
  stack_t earlier_stack_{};
  timer_t timer_{};
  bool has_timer_ = false;
};

}  // namespace

void WatchThisThread() { thread_local const ThreadWatch watch; }

}  // namespace toprope
