// A spawned process lives in its task's frame, and its number is used again. Neither may show.
#include "tests/lp/story.hpp"

namespace simwarp::testing {
namespace {

Task say_after(Time pause, const char* words) {
  const Farewell farewell(words);
  co_await hold(pause);
}

Task say_when_woken(const char* words) {
  co_await passivate();
  say(words);
}

TEST(Spawned, EndsItsLocalsAtOnceThoughARefRemains) {
  EXPECT_EQ(story([]() -> Task {
              const Ref<Process> first = spawn(say_after(1, "first"));
              co_await hold(2);
              const Ref<Process> second = spawn(say_after(1, "second"));
              say(first->terminated(), second->terminated());
              co_await join(first);
              co_await join(second);
              say("joined");
            }),
            "1:first 2:10 3:second 3:joined");
}

TEST(Spawned, HasAnAddressThatNoLaterProcessAnswersTo) {
  EXPECT_EQ(story([]() -> Task {
              const RemoteProcess old(*spawn(say_when_woken("old")));
              schedule(old, delay(1));
              co_await hold(2);
              const RemoteProcess young(*spawn(say_when_woken("young")));
              say(old == young);
              schedule(old, delay(1));
              schedule(young, delay(2));
              co_await hold(3);
            }),
            "1:old 2:0 4:young");
}

Task hold_moved_claim(Resource& crane) {
  std::vector<Claim> claims;
  claims.push_back(co_await crane.acquire());
  claims.resize(100);
  const auto ended = co_await timeout(10).interruptible();
  say(static_cast<bool>(ended), claims.front().preempted(), crane.in_use());
}

TEST(Claim, IsPreemptedWhereverItHasBeenMoved) {
  EXPECT_EQ(story([]() -> Task {
              Resource crane(1);
              spawn(hold_moved_claim(crane));
              co_await hold(1);
              const Claim urgent = co_await crane.acquire().priority(1).preempt();
              co_await hold(1);
            }),
            "1:011");
}

}  // namespace
}  // namespace simwarp::testing
