// A seeded model in which processes use every waiting and sequencing facility at random, on whole-number
// times so that ties abound. It throws std::logic_error if anything is lost or held twice.
#include "tests/support/random_models.hpp"

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace simwarp::testing {
namespace {

struct Parcel {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& label& reply_to;
  }

  std::string label;
  RemoteProcess reply_to;
};

struct Upheaval {
  int kind;
};

struct Bazaar;

struct Storyteller : Coroutine {
  Task body() override {
    for (std::vector<int> told; told.size() < 5; told.push_back(1)) {
      if (told.size() % 2 == 1) co_await timeout(1).interruptible();
      add_to_digest(told.size());
      co_await detach();
    }
    throw SchedulingError("the story is over");
  }
};

struct Visitor : Process {
  Task body() override {
    add_to_digest("comes");
    co_await inner(this);
    add_to_digest("goes");
  }
};

struct Trader : Extends<Trader, Visitor> {
  explicit Trader(Bazaar& home) : bazaar(home) {}
  Task extension();

  Bazaar& bazaar;
  std::unique_ptr<Storyteller> teller;
  bool is_choosy = false;
};

struct Bazaar : LogicalProcess {
  static constexpr int stalls_in_all = 3;

  explicit Bazaar(std::uint64_t seed) : random(stream("bazaar" + std::to_string(seed))), traders(7) {
    for (std::size_t place = 0; place < traders.size(); ++place) replace_trader(place);
    on<Upheaval>([this](Upheaval upheaval) { upset(upheaval.kind); });
  }

  Task main() override {
    for (;;) {
      co_await hold(duration() + 1);
      send(anywhere(), delay(duration()), Upheaval{pick(9)});
      if (crates.size() + crates_taken != crates_made || goods.size() + goods_taken != goods_made ||
          coins.level() != coins_owed || stalls.in_use() > stalls_in_all || crates.size() > 3) {
        throw std::logic_error("the books do not balance");
      }
    }
  }

  void finish() override {
    traders.clear();
    if (stalls.in_use() != 0 || stalls.available() != stalls_in_all || stalls.waiting() != 0 ||
        hiring.servants_waiting() != 0 || (!crates.empty() && !crates.try_get())) {
      throw std::logic_error("something is still held");
    }
    print(id(), ' ', crates_taken, ' ', goods_taken, ' ', coins_owed);
  }

  int pick(int choices) { return static_cast<int>(random.randint(0, choices - 1)); }
  Time duration() { return static_cast<Time>(random.poisson(1.2)); }
  LpId anywhere() { return random.randint(0, lp_count() - 1); }
  Trader& anyone() { return *traders[pick(7)]; }

  void replace_trader(std::size_t place) {
    traders[place] = std::make_unique<Trader>(*this);
    publish(*traders[place], std::to_string(place));
    schedule(*traders[place], delay(duration()));
  }

  void upset(int kind) {
    switch (kind) {
      case 0:
      case 1: return replace_trader(pick(7));
      case 2: return anyone().teller.reset();
      case 3: return anyone().interrupt(pick(100));
      case 4: return reschedule(anyone(), delay(duration()));
      case 5: shelf = std::make_unique<Store<int>>("shelf", 1); return;
      case 6: coins_owed += coins.try_give(2) ? 2 : 0; return;
      default: ++bells; return bell.signal();
    }
  }

  template <class T>
  bool note(const WaitResult<T>& result) {
    waits.add(result.waited());
    if (result.interrupted()) add_to_digest(result.interrupt().cause);
    (result ? met : result.interrupted() ? interrupts : timeouts).add();
    return static_cast<bool>(result);
  }

  template <class Waitable>
  auto limited(Waitable waitable) {
    return std::move(waitable).within(duration() * 2).interruptible();
  }

  Task use_stalls() {
    const int rank = pick(3);
    Claim first = co_await stalls.acquire(1 + pick(2)).priority(rank);
    note(co_await timeout(duration()).interruptible());
    if (pick(2) == 0) {
      const Claim second = co_await stalls.acquire();  // may be a deadlock
      add_to_digest(first.preempted());
    } else {
      const auto second = co_await limited(stalls.acquire(2).priority(rank + 1).preempt());
      if (note(second)) co_await hold(duration());
    }
  }

  Task move_goods(int kind) {
    if (kind == 0) {
      std::string crate(static_cast<std::size_t>(pick(40)), 'c');
      const bool is_put =
          note(co_await limited(all_of(crates.put_from(crate), goods.put(pick(10)).priority(pick(2)))));
      crates_made += is_put ? 1 : 0;
      goods_made += is_put ? 1 : 0;
    } else if (kind == 1) {
      const int parity = pick(2);
      const auto got = co_await limited(
          first_of(goods.get([parity](int good) { return good % 2 == parity; }), crates.get(), timeout(3)));
      if (note(got) && got->index() < 2) ++(got->index() == 0 ? goods_taken : crates_taken);
    } else {
      const double price = 1 + pick(3);
      const auto got = co_await limited(all_of(coins.take(price), crates.get(), stalls.acquire()));
      if (!note(got)) co_return;
      coins_owed -= price;
      ++crates_taken;
      add_to_digest(std::get<1>(*got));
    }
  }

  Task meet(Trader& self, int kind) {
    self.is_choosy = pick(2) == 0;
    if (kind == 0) {
      note(co_await limited(first_of(hiring.wait(), bell.wait())));
    } else if (kind == 1) {
      const auto pair = co_await limited(all_of(
          hiring.coopt(), first_of(hiring.coopt([](Trader& other) { return other.is_choosy; }), timeout(1))));
      if (note(pair)) co_await hold(duration());
    } else if (kind == 2) {
      const int heard = bells;
      note(co_await limited(first_of(bell.wait_until([=, this] { return bells > heard + 1; }),
                                     wait_until([this] { return coins.level() > 4; }))));
    } else {
      std::vector<Join> joins;
      for (int count = pick(3); count > 0; --count) joins.push_back(join(spawn(guarded_errand(duration()))));
      if (pick(3) == 0) joins.push_back(join(anyone()));
      note(co_await limited(all_of(std::move(joins))));
    }
  }

  Task errand(Time length) {
    co_await hold(length);
    note(co_await limited(shelf->put(1)));
  }

  Task guarded_errand(Time length) {
    try {
      co_await errand(length);
    } catch (const SchedulingError&) {
      errors.add();
    }
  }

  Task correspond(Trader& self, int kind) {
    if (kind == 0) {
      Parcel parcel;
      parcel.label = std::string(static_cast<std::size_t>(pick(30)), 'p');
      parcel.reply_to = RemoteProcess(self);
      send(anywhere(), delay(duration()), parcel);
      co_await hold(1 + duration());
    } else if (kind == 1) {
      const auto got = co_await limited(first_of(parcels.receive(), shelf->get()));
      if (!note(got) || got->index() == 1) co_return;
      add_to_digest(std::get<0>(*got).label);
      co_await reactivate(std::get<0>(*got).reply_to, delay(duration()));
    } else {
      const LpId lp = anywhere();
      const RemoteProcess other(lp, std::to_string(pick(7)));
      other.interrupt(delay(duration()), pick(100));
      co_await activate(other, delay(duration()));
    }
  }

  Task listen(Trader& self) {
    if (!self.teller || self.teller->terminated()) self.teller = std::make_unique<Storyteller>();
    if (pick(2) == 0) {
      co_await call(*self.teller);
    } else {
      co_await resume(*self.teller);
    }
  }

  Task act(Trader& self) {
    const int kind = pick(14);
    if (kind < 2) return use_stalls();
    if (kind < 6) return move_goods((kind - 2) % 3);
    if (kind < 10) return meet(self, kind - 6);
    if (kind < 13) return correspond(self, kind - 10);
    return listen(self);
  }

  Random random;
  Resource stalls{"stalls", stalls_in_all};
  Bin coins{"coins", 0, 6};
  Store<std::string> crates{"crates", 3};
  FilterStore<int> goods{"goods", 4};
  std::unique_ptr<Store<int>> shelf = std::make_unique<Store<int>>("shelf", 1);
  WaitQueue<Trader> hiring{"hiring"};
  Condition bell{"bell"};
  Inbox<Parcel> parcels{"parcels"};
  Quantiles waits{"waits"};
  Counter met{"met"}, timeouts{"timeouts"}, interrupts{"interrupts"}, errors{"errors"};
  std::size_t crates_made = 0, crates_taken = 0, goods_made = 0, goods_taken = 0;
  double coins_owed = 0;
  int bells = 0;
  std::vector<std::unique_ptr<Trader>> traders;
};

Task Trader::extension() {
  for (int deeds = 0; deeds < 40; ++deeds) {
    try {
      co_await bazaar.act(*this);
    } catch (const SchedulingError& error) {
      bazaar.errors.add();
      add_to_digest(error.what());
    }
  }
}

}  // namespace

Model random_library_model(std::uint64_t seed) {
  Random random(seed);
  Model model = model_of<Bazaar>(random.randint(5, 8), seed);
  model.warmup = static_cast<Time>(random.randint(0, 1) * 10);
  model.end = 80;
  return model;
}

}  // namespace simwarp::testing
