// LP 0 sends two letters to LP 1, whose one clerk takes 4 for each and passes it on to LP 2.
#pragma once

#include <simwarp/messaging.hpp>

#include <optional>

struct Letter {
  int number;
};

struct PostOffice : simwarp::LogicalProcess {
  explicit PostOffice(bool fails) : tears(fails) {
    using namespace simwarp;
    for (int number = 1; number <= 2 && id() == 0; ++number) send(1, at(number), Letter{number});
    if (id() == 1) on<Letter>([this](Letter letter) { spawn(sort(letter)); });
    if (id() == 2) box.emplace("box");
  }

  simwarp::Task sort(Letter letter) {
    const simwarp::Claim claim = co_await clerk.acquire();
    for (int count = 0; count < 4; ++count) co_await simwarp::hold(1);
    simwarp::send(2, simwarp::delay(2), letter);
  }

  simwarp::Task main() override {
    if (box) {
      co_await box->receive();
      if (tears) throw simwarp::Error("torn");
    }
    co_await simwarp::passivate();
  }

  bool tears;
  simwarp::Resource clerk{"clerk"};
  std::optional<simwarp::Inbox<Letter>> box;
};

namespace simwarp::testing {

inline Model post_offices(bool fails = false) { return model_of<PostOffice>(3, fails); }

}  // namespace simwarp::testing
