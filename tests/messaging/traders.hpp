// LPs that pass coins to each other, and now and then tell all LPs something that changes their behaviour.
#pragma once

#include <simwarp/messaging.hpp>

#include "tests/support/network.hpp"

#include <string>

namespace simwarp::testing {

struct Coin {};
struct Pace {
  double rate;
};

struct Trader : LogicalProcess {
  Trader(double chance_of_news, Time least) : least_delay(least) {
    on<Coin>([this, chance_of_news](Coin) {
      in_transit.add(-1);
      coins.add(1);
      if (!random.draw(chance_of_news)) return;
      const Time lag = least_delay + (random.draw(0.5) ? 0 : random.negexp(1));
      random.draw(0.5) ? broadcast(delay(lag), Pace{random.uniform(0.5, 2)})
                       : broadcast(delay(lag), std::string(random.randint(0, 80), 'x'));
    });
    on<Pace>([this](Pace pace) { rate = pace.rate; });
    on<std::string>([this](const std::string& text, LpId sender) {
      heard.add(static_cast<double>(std::ssize(text) + sender));
    });
  }

  Task main() override {
    for (;;) {
      co_await hold(random.negexp(rate));
      if (coins.value() == 0) continue;
      coins.add(-1);
      in_transit.add(1);
      const LpId target = random.randint(0, lp_count() - 1);
      send(target, delay(least_delay + random.negexp(2)), Coin{});
    }
  }

  Time least_delay;
  double rate = 1;
  Random random = stream("trade");
  Level coins{"coins", 5}, in_transit{"in transit"};
  Tally heard{"heard"};
};

inline Model traders(LpId lps, double chance_of_news, Time end, Time least_delay = 0) {
  Model model = model_of<Trader>(lps, chance_of_news, least_delay);
  model.end = end;
  return model;
}

/// Its ranks guess rashly, go back, and move LPs for no reason.
inline Network restless_network(std::uint64_t seed) {
  return {
      .seed = seed,
      .near = true,
      .tuning{.may_give_up = false, .is_restless = true, .rounds_between_moves = 20, .seed_of_moves = seed}};
}

}  // namespace simwarp::testing
