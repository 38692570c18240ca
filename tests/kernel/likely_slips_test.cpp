// What a model may do but seldom means to, and what --check-rollback finds.
#include "tests/support/engines.hpp"
#include "tests/support/sanitizer.hpp"

#include <gtest/gtest.h>

#include <span>

namespace simwarp::testing {
namespace {

using TrapScript = std::function<Task()>;

struct Trapped : LogicalProcess {
  explicit Trapped(const TrapScript& given) : script(given) {}
  Task main() override { return script(); }
  const TrapScript& script;
};

Model model_with(const TrapScript& script, Time end = forever) {
  Model model = model_of<Trapped>(2, script);
  model.end = end;
  return model;
}

std::string warnings_of(const Model& model) {
  const Observed alone = observe(model, {.shows_warnings = false});
  EXPECT_EQ(alone.error, "");
  EXPECT_EQ(observe_on({.ranks = 2}, model).results.warnings, alone.results.warnings);
  std::string all;
  for (const std::string& warning : alone.results.warnings) all += warning;
  return all;
}

::testing::AssertionResult says(const std::string& text, std::string_view part) {
  return ::testing::AssertionResult(text.find(part) != std::string::npos) << text;
}

std::string error_of(const Model& model) {
  std::string alone = observe(model).error;
  EXPECT_EQ(observe_on({.ranks = 2}, model).error, alone);
  return alone;
}

Task work_for_ever() {
  for (;;) co_await hold(1);
}

Task start_three(Time length) {
  for (int worker = 0; worker < 3; ++worker) spawn(work_for_ever());
  if (length > 0) co_await hold(length);
}

TEST(Traps, AMainThatCutsOffProcessesIsToldHowMany) {
  EXPECT_TRUE(says(error_of(model_with([] { return start_three(0); })),
                   "LP 0, at time 0: 3 processes had not finished when main returned"));
  Model model = model_with([] { return start_three(5); }, 100);
  EXPECT_TRUE(says(error_of(model), "at time 5: 3 processes"));
  model.may_cut_off_processes = true;
  EXPECT_EQ(error_of(model), "");
  const auto generator = []() -> Task {
    co_await start_three(5);
    co_await start_three(5);
  };
  EXPECT_TRUE(says(error_of(model_with(generator)), "at time 10: 6 processes"));
}

TEST(Traps, ProcessesOfAClassAreCutOffAsInSimulaWithAWarning) {
  struct Worker : Process {
    Task body() override { return work_for_ever(); }
  };
  const auto main = []() -> Task {
    schedule(create<Worker>());
    co_await hold(5);
  };
  EXPECT_TRUE(says(warnings_of(model_with(main, 100)),
                   "cut off processes (LP 0, at time 5: 1 process; 2 such cases"));
}

TEST(Traps, SimulasWayOfEndingARunIsNone) {
  EXPECT_EQ(warnings_of(model_with([] { return start_three(5); })), "");
  const auto stopping = []() -> Task {
    co_await start_three(5);
    stop();
  };
  EXPECT_EQ(warnings_of(model_with(stopping, 100)), "");
}

TEST(Traps, AProcessThatIsMerelyPassiveLosesNothing) {
  const auto rest = []() -> Task { co_await passivate(); };
  const auto main = [rest]() -> Task {
    co_await hold(1);
    spawn(rest());
    co_await hold(1);
  };
  EXPECT_EQ(warnings_of(model_with(main, 100)), "");
}

TEST(Traps, ARecordWithoutATaker) {
  Model model = model_with([]() -> Task {
    co_await hold(1);
    record(3);
  });
  model.on_record<long>([](long) {});
  EXPECT_TRUE(says(error_of(model), "LP 0: nothing takes its record of type int"));
  model.may_drop_records = true;
  EXPECT_EQ(error_of(model), "");
  model.may_drop_records = false;
  model.on_record<int>([](int) {});
  EXPECT_EQ(warnings_of(model), "");
}

class Hidden {
 public:
  explicit Hidden(const int* place) : place_(place) {}
  int value() const { return *place_; }

 private:
  const int* place_;
};

struct WithSpan {
  double time;
  struct {
    std::array<int, 2> ids;
    std::span<const int> route;
  } inner;
};

struct WithValues {
  double time;
  std::array<int, 40> ids;
  std::optional<int> count;
};

static_assert(detail::HoldsPointer<WithSpan> && detail::HoldsPointer<std::span<int>>);
static_assert(!detail::HoldsPointer<WithValues> && !detail::HoldsPointer<Hidden> &&
              !detail::HoldsPointer<int>);

Observed checked(const Model& model) {
  return observe(model, {.check_rollback = true, .shows_warnings = false});
}

TEST(Check, FindsAPointerThatLeavesItsLp) {
  static constexpr int constant = 7;
  const auto sending = [](LpId shift, bool points_to_own) {
    return model_with([=]() -> Task {
      Inbox<Hidden> inbox;
      const std::vector<int> own{7};
      send((id() + shift) % 2, delay(1), Hidden(points_to_own ? own.data() : &constant));
      add_to_digest((co_await inbox.receive()).value());
      co_await hold(1);
    });
  };
  EXPECT_TRUE(says(checked(sending(1, true)).error, "Hidden that it passes on holds a pointer"));
  EXPECT_TRUE(says(checked(sending(1, false)).results.warnings.at(0), "seems to hold a pointer"));
  EXPECT_EQ(checked(sending(0, true)).results.notes, std::vector<std::string>{"The rollback check passed."});
}

Task read_later(const int& value) {
  co_await hold(2);
  print(value);
}

TEST(Check, FindsAReferenceToALocalOfATaskThatHasEnded) {
  const auto parent = [](Time lives) -> Task {
    const int local = 7;
    spawn(read_later(local));
    co_await hold(lives);
  };
  const auto model = [&](Time lives) {
    return model_with([=]() -> Task {
      co_await parent(lives);
      co_await hold(5);
    });
  };
  EXPECT_TRUE(says(checked(model(1)).error, "at time 2: the step reads freed memory"));
  EXPECT_EQ(checked(model(3)).error, "");
}

[[gnu::noinline]] void spawn_with_local() {
  const int local = 7;
  spawn(read_later(local));
}

TEST(Check, AndToALocalOfAFunction) {
  if (is_sanitized()) GTEST_SKIP() << "the sanitizer finds it first";
  const Model model = model_with([]() -> Task {
    spawn_with_local();
    co_await hold(5);
  });
  EXPECT_TRUE(says(checked(model).error, "at time 2: the step reads freed memory"));
}

}  // namespace
}  // namespace simwarp::testing
