#include <simwarp/detail/kernel/population/last_words.hpp>

#include <simwarp/detail/kernel/population/isolation/memory_watch.hpp>
#include <simwarp/detail/kernel/population/outlet.hpp>
#include <simwarp/detail/lp/base/own_variables.hpp>
#include <simwarp/detail/lp/process/lp.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdio>

namespace simwarp::detail {
namespace {

struct LastWords {
  const std::function<std::string()>* epilogue = nullptr;
  pthread_t speaker{};
  sigjmp_buf way_out{};
} last_words;

const OwnVariables variables_of_last_words([](OwnVariables::List& list) { list.add(last_words); });

void cut_last_words_short(int signal, siginfo_t* info, void* /*machine*/) {
  if (MemoryWatch::takes_fault(*info)) return;
  if (pthread_equal(pthread_self(), last_words.speaker) != 0) siglongjmp(last_words.way_out, 1);
  pthread_kill(last_words.speaker, signal);
}

/// `work` runs outside the LP, so that what it writes is not held for the step.
void attempt(const std::function<void(Lp&)>& work) {
  constexpr unsigned patience_seconds = 10;
  constexpr std::array signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM, SIGPIPE};
  const Context of_step = context;
  std::array<struct sigaction, signals.size()> previous{};
  struct sigaction action {};
  action.sa_sigaction = cut_last_words_short;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigset_t wanted;
  sigset_t blocked_before;
  sigemptyset(&wanted);
  last_words.speaker = pthread_self();
  for (std::size_t place = 0; place < signals.size(); ++place) {
    sigaction(signals[place], &action, &previous[place]);
    sigaddset(&wanted, signals[place]);
  }
  pthread_sigmask(SIG_UNBLOCK, &wanted, &blocked_before);
  if (sigsetjmp(last_words.way_out, 0) == 0) {
    alarm(patience_seconds);
    context.lp = nullptr;
    context.heap = nullptr;
    OutsideHeap::fence();
    try {
      work(*of_step.lp);
    } catch (...) {  // the reason for the end matters more
    }
  }
  alarm(0);
  context = of_step;
  pthread_sigmask(SIG_SETMASK, &blocked_before, nullptr);
  for (std::size_t place = 0; place < signals.size(); ++place)
    sigaction(signals[place], &previous[place], nullptr);
}

void write_last_line(Outlet::Channel channel, std::string_view bytes) {
  if (Outlet* const outlet = Outlet::in_use(); outlet != nullptr && outlet->is_seen()) {
    outlet->pass_last(channel, bytes);
  } else {
    syscall(SYS_write, channel == Outlet::Channel::errors ? STDERR_FILENO : STDOUT_FILENO, bytes.data(),
            bytes.size());
  }
}

void flush_last_words() {
  if (Outlet* const outlet = Outlet::in_use(); outlet != nullptr && outlet->is_seen()) outlet->flush_last();
  std::fflush(stdout);
}

}  // namespace

void show_last_lines() {
  attempt([](Lp& /*lp*/) {
    for (Effect& effect : context.run->outbox.effects) {
      if (effect.kind != Effect::Kind::line) continue;
      write_last_line(static_cast<Outlet::Channel>(effect.type), effect.bytes);
      effect.bytes.clear();
    }
    flush_last_words();
  });
}

void say_last_words(const std::function<std::string()>& text) {
  show_last_lines();
  attempt([&](Lp& lp) {
    lp.look(lp.now(), [&] {
      const std::string reason = text();
      if (context.run->trace) trace_failure(reason);
    });
    Outlet* const outlet = Outlet::in_use();
    if (outlet == nullptr || !outlet->is_seen()) return;
    for (const Effect& effect : context.run->outbox.effects) {
      if (effect.kind == Effect::Kind::trace && effect.type == TraceScope::file)
        outlet->pass_last(Outlet::Channel::trace, effect.bytes);
    }
    flush_last_words();
    if (last_words.epilogue == nullptr) return;
    write_last_line(Outlet::Channel::output, (*last_words.epilogue)());
    flush_last_words();
  });
}

Epilogue::Epilogue(std::function<std::string()> text) : text_(std::move(text)) {
  last_words.epilogue = &text_;
}

Epilogue::~Epilogue() { last_words.epilogue = nullptr; }

}  // namespace simwarp::detail
