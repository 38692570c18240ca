// Steps that crash or allocate without end, but only in states that never commit.
#include <simwarp/detail/kernel/population/watch.hpp>

#include "tests/support/engines.hpp"
#include "tests/support/sanitizer.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <map>

namespace simwarp::testing {
namespace {

enum class Hazard {
  null_pointer,
  null_function,
  copy_from_null,
  division,
  recursion,
  sending,
  allocation,
  in_handler
};

[[gnu::noinline]] int descend(int depth) {
  const volatile int kept = depth;
  return depth < 0 ? 0 : descend(depth + 1) * kept + descend(depth + 2);
}

// The faults must reach the processor, and not a sanitizer.
__attribute__((no_sanitize("undefined"))) void meet(Hazard hazard, std::vector<char>& hoard) {
  char* volatile nowhere = nullptr;
  void (*volatile nothing)() = nullptr;
  const volatile int zero = 0;
  const volatile std::size_t length = 100;
  if (hazard == Hazard::null_pointer) *nowhere = 1;
  if (hazard == Hazard::null_function) nothing();
  if (hazard == Hazard::copy_from_null) std::memcpy(hoard.data(), nowhere, length);
  if (hazard == Hazard::division) add_to_digest(static_cast<int>(length) / zero);
  if (hazard == Hazard::recursion) add_to_digest(descend(0));
  while (hazard == Hazard::sending && zero == 0) send(0, delay(1), std::string(200, 'x'));
  if (hazard == Hazard::allocation) hoard.resize(60'000'000);
  if (hazard != Hazard::in_handler) return;
  try {
    throw std::runtime_error("caught");
  } catch (const std::exception&) {
    *nowhere = 1;
  }
}

/// LP 0 feeds the others. One that runs ahead of its food meets the hazard, in its notices or in a message.
struct Diner : LogicalProcess {
  Diner(Hazard given, bool in_message) : hazard(given), checks_in_message(in_message) {
    on<int>([this](int) { fed_until = time() + 1; });
    on<char>([this](char) { check(); });
  }

  void check() {
    if (time() > fed_until) meet(hazard, hoard);
    print(id(), " is well at ", time());
  }

  Task main() override {
    for (;;) {
      for (LpId other = 1; id() == 0 && other < lp_count(); ++other) send(other, delay(0.5), 0);
      co_await hold(1);
      if (id() == 0) continue;
      send(id(), delay(0.1), ' ');
      if (!checks_in_message) check();
    }
  }

  Hazard hazard;
  bool checks_in_message;
  Time fed_until = 0;
  std::vector<char> hoard = std::vector<char>(100);
};

void expect_unseen(Hazard hazard, Time end, std::size_t memory_limit = 40'000'000) {
  for (const bool in_message : {false, true}) {
    Model model = model_of<Diner>(3, hazard, in_message);
    model.end = end;
    const Options options{.memory_limit = memory_limit};
    const Observed wanted = observe(model, options);
    ASSERT_EQ(wanted.error, "");
    const detail::Watch handles_faults(model, options);
    std::uint64_t undone = 0;
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
      const Observed got = observe_on({.ranks = 3, .seed = seed, .slow_rank = 0}, model, options);
      expect_same(got, wanted);
      undone += got.results.events_rolled_back;
    }
    EXPECT_GT(undone, 0U);
  }
}

TEST(Hazards, AFaultInAStepThatIsUndoneIsNeverSeen) {
  for (const Hazard hazard : {Hazard::null_pointer, Hazard::null_function, Hazard::copy_from_null,
                              Hazard::division, Hazard::in_handler}) {
    // The sanitizer's own memcpy stands between the model and the fault.
    if (hazard == Hazard::copy_from_null && is_sanitized()) continue;
    SCOPED_TRACE(static_cast<int>(hazard));
    expect_unseen(hazard, 200);
  }
  EXPECT_FALSE(std::current_exception());
  expect_unseen(Hazard::recursion, 10);
}

TEST(Hazards, NorIsMemoryThatItWouldHaveTaken) {
  expect_unseen(Hazard::allocation, 100);
  // The last messages of an abandoned step may be half written, so the kernel cannot free them.
  excusing_leaks([] { expect_unseen(Hazard::sending, 10); });
}

/// Each of many LPs takes a little when it runs ahead, which is all undone.
struct Nibbler : Diner {
  Nibbler() : Diner(Hazard::allocation, false) {}

  Task main() override {
    for (;;) {
      for (LpId other = 1; id() == 0 && other < lp_count(); ++other) send(other, delay(0.5), 0);
      co_await hold(1);
      if (time() > fed_until && id() == static_cast<LpId>(time()) % lp_count() && id() > 0)
        hoard.resize(2'000'000);
    }
  }
};

TEST(Hazards, MemoryOfUndoneStepsDoesNotAddUp) {
  Model model = model_of<Nibbler>(200);
  model.end = 400;
  const Options options{.memory_limit = 40'000'000};
  const Observed got = observe_on({.ranks = 2, .slow_rank = 0}, model, options);
  EXPECT_EQ(got.error, "");
  expect_same(got, observe(model, options));
  EXPECT_GT(got.results.events_rolled_back, 0U);
}

struct Glutton : LogicalProcess {
  explicit Glutton(const std::string& given) : where(given) {
    if (where == "constructor") eat();
  }

  void eat() {
    for (int bite = 0; bite < 1'000'000'000; ++bite) eaten[bite] = bite;
  }

  Task main() override {
    co_await hold(1);
    if (where == "step") eat();
    while (where == "messages") send(id(), delay(1), 0);
    while (where == "lines") print("a line that is never shown");
  }

  const std::string& where;
  std::map<int, int> eaten;
};

TEST(Limits, MemoryIsLimitedWithinOneStep) {
  for (const std::string where : {"constructor", "step", "messages", "lines"}) {
    SCOPED_TRACE(where);
    const Model model = model_of<Glutton>(2, where);
    const Options options{.memory_limit = 5'000'000};
    const std::string refusal = "the model itself does not fit in the memory limit of 5 MB";
    EXPECT_TRUE(observe(model, options).error.starts_with(refusal));
    EXPECT_TRUE(observe_on({.ranks = 2}, model, options).error.starts_with(refusal));
  }
}

}  // namespace
}  // namespace simwarp::testing
