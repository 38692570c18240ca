// Small test models, written as one function that sets up each LP.
#pragma once

#include <simwarp/simwarp.hpp>

#include <functional>
#include <memory>
#include <set>

namespace simwarp::testing {

/// `set_up` runs as each LP's constructor: it adds handlers, sends, and may keep state in the handlers.
inline Model scripted(LpId lps, std::function<void()> set_up, Time end = forever) {
  Model model;
  model.lps = lps;
  model.end = end;
  model.make = [set_up = std::move(set_up)](LpId) {
    set_up();
    return std::make_unique<LogicalProcess>();
  };
  return model;
}

struct Chatter {};

/// Makes this LP pass messages to random LPs for ever, which causes stragglers. `also` runs on each.
template <class Also = void (*)()>
void chatter(Also also = [] {}) {
  on<Chatter>([random = stream("chatter"), also](Chatter) mutable {
    send(random.randint(0, lp_count() - 1), delay(random.negexp(1)), Chatter{});
    also();
  });
  for (int message = 0; message < 3; ++message) send(id(), Chatter{});
}

/// Passes a counter round all LPs with no delay, until it has made `length` hops.
inline Model zero_delay_chain(LpId lps, int length) {
  return scripted(lps, [length] {
    on<int>([length](int hops) {
      if (hops < length) return send((id() + 1) % lp_count(), hops + 1);
      print(hops, " hops by time ", time());
    });
    if (id() == 0) send(0, delay(1), 1);
  });
}

/// All messages take a time of 1 or more, which is not declared. LP 0 prints, and calls `surprise` at `when`.
inline Model with_hidden_lookahead(LpId lps, Time end, Time when = forever, void (*surprise)() = nullptr,
                                   LpId twin = 0) {
  return scripted(
      lps,
      [=] {
        on<int>([random = stream("hidden")](int hops) mutable {
          send(random.randint(0, lp_count() - 1), delay(1 + (hops % 8 == 1 ? 0 : random.negexp(1))),
               hops + 1);
          if (id() == 0 && hops % 16 == 0) print(hops, " hops at ", time());
        });
        on<Chatter>([](Chatter) { add_to_digest(time()); });
        on<bool>([=](bool) { surprise(); });
        for (int message = 0; message < 8; ++message) send(id(), 0);
        if ((id() == 0 || id() == twin) && when < forever) send(id(), at(when), true);
      },
      end);
}

/// A surprise that some LP on another rank is sure to have run past.
inline void tell_all_at_once() {
  for (LpId lp = 0; lp < lp_count(); ++lp) send(lp, Chatter{});
}

/// Each LP keeps growing a set of pointers, and digests the order in which their objects were made.
inline Model ordering_by_address(LpId lps, Time end) {
  return scripted(
      lps,
      [] {
        chatter([made = std::make_shared<std::set<std::unique_ptr<std::array<Time, 40>>>>()] {
          made->emplace(new std::array<Time, 40>{time()});
          for (const auto& object : *made) add_to_digest(object->front());
        });
      },
      end);
}

/// LP 0 sends `bytes` to LP 1 at every whole time. LP 1 takes forty steps over each.
inline Model flood(std::size_t bytes, Time end) {
  return scripted(
      2,
      [bytes] {
        on<int>([bytes](int left) {
          if (id() == 0) send(1, delay(0.5), std::string(bytes, 'x'));
          if (id() == 0 || left > 0) send(id(), delay(id() == 0 ? 1 : 0.01), left - 1);
        });
        on<std::string>([](const std::string& text) {
          add_to_digest(text.size());
          send(1, 40);
        });
        if (id() == 0) send(0, 0);
      },
      end);
}

}  // namespace simwarp::testing
