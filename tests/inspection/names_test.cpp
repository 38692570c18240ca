#include <simwarp/simwarp.hpp>

#include "tests/support/engines.hpp"

#include <gtest/gtest.h>

namespace harbour {
namespace {

using simwarp::spawn;
using simwarp::Task;

Task sail() { co_await simwarp::hold(1); }

template <class Cargo>
Task load(Cargo /*cargo*/) {
  co_await simwarp::hold(1);
}

struct Tug {
  Task operator()() const { co_return; }
};

struct Quay : simwarp::LogicalProcess {
  Task unload(const std::string& /*ship*/) { co_await simwarp::hold(static_cast<double>(cranes)); }

  Task main() override {
    const std::string ship = "Ada";
    const std::array processes{spawn(unload(ship)),
                               spawn(sail()),
                               spawn(sail),
                               spawn(load(1)),
                               spawn(Tug()),
                               spawn([]() -> Task { co_return; }),
                               spawn("ferry", sail()),
                               spawn("pilot", sail, simwarp::delay(1))};
    // Compilers differ in whether they keep a template's arguments.
    for (const auto& process : processes)
      simwarp::print(process->name().substr(0, process->name().find('<')));
    co_await simwarp::hold(5);
    simwarp::print(processes[0]->terminated(), ' ', processes[0]->name());
  }

  int cranes = 1;
};

TEST(Spawn, NamesAProcessAfterItsFunctionOrAsTheModelSays) {
  EXPECT_EQ(simwarp::testing::expect_same_without_rollbacks(simwarp::model_of<Quay>(1)).output,
            "harbour::Quay::unload\nharbour::sail\nharbour::sail\nharbour::load\nharbour::Tug\n"
            "lambda in harbour::Quay::main\nferry\npilot\n1 harbour::Quay::unload\n");
}

}  // namespace
}  // namespace harbour
