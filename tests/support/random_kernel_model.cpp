#include "tests/support/random_models.hpp"

#include <deque>
#include <map>
#include <numeric>
#include <stdexcept>
#include <unordered_map>

namespace simwarp::testing {
namespace {

struct Shape {
  std::uint64_t seed;
  double zero_share;
  bool whole_times;
  Time lookahead;
  double stop_chance;
  double error_chance;
  Time hasty_from;  // when some messages begin to ignore the lookahead
};

struct Token {
  std::int64_t value;
  std::int32_t hops;
};

struct Crate {  // too long to travel inside an event
  std::array<std::int64_t, 9> values;
};

struct Letter {
  std::string text;
  std::map<int, std::vector<double>> table;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& text& table;
  }
};

struct Question {
  std::int64_t number;
};

struct Answer {
  std::int64_t number;
};

/// Has only handlers and, unless it hoards, never allocates.
class Relay : public LogicalProcess {
 public:
  Relay(const Shape& shape, bool hoards) : shape_(shape), hoards_(hoards) {
    on<Token>([this](Token token, LpId sender) { pass_on(token, sender); });
    on<Crate>([this](const Crate& crate) {
      mix(std::accumulate(crate.values.begin(), crate.values.end(), std::int64_t{0}));
    });
    on<Question>([this](Question question, LpId sender) {
      send(sender, delay(shape_.lookahead), Answer{question.number});
    });
    for (int token = 0; token < 2; ++token) send(anyone(), some_delay(), Token{id(), 0});
    if (random_.draw(0.2)) print("LP ", id(), " begins");
  }

  void finish() override { print("LP ", id(), " ends at ", time(), " with ", state_); }

 protected:
  LpId anyone() { return random_.randint(0, lp_count() - 1); }

  Time some_time() {
    if (random_.draw(shape_.zero_share)) return 0;
    return shape_.whole_times ? static_cast<Time>(random_.randint(1, 3)) : random_.negexp(0.5);
  }
  Moment some_delay() { return delay(shape_.lookahead + some_time()); }

  void mix(std::int64_t value) {
    state_ = (state_ * 31 + value) % 1'000'003;
    add_to_digest(state_);
  }

  const Shape& shape_;
  Random random_{shape_.seed * 100'003 + static_cast<std::uint64_t>(id())};
  std::int64_t state_ = 0;

 private:
  // The state steers the draws, so that a message out of order changes all that follows.
  void pass_on(Token token, LpId sender) {
    mix(token.value + sender);
    if (state_ % 3 == 0) random_.uniform01();
    send(anyone(), some_delay(), Token{state_, token.hops + 1});
    if (random_.draw(0.1)) send(anyone(), some_delay(), Crate{{state_, 1, 2, 3, 4, 5, 6, 7, token.hops}});
    if (hoards_ && random_.draw(0.1)) {
      hoard_.push_back(state_);
      mix(hoard_[hoard_.size() / 2]);
      print("LP ", id(), " hoards ", hoard_.size(), " at ", time());
    }
    if (time() >= shape_.hasty_from && random_.draw(0.02)) {
      for (LpId lp = 0; lp < lp_count(); ++lp) send(lp, Crate{{state_}});
    }
    if (random_.draw(shape_.stop_chance)) stop();
    if (random_.draw(shape_.error_chance))
      throw std::runtime_error("bad luck with " + std::to_string(state_));
  }

  bool hoards_;
  std::vector<std::int64_t> hoard_;
};

class Workshop : public Relay {
 public:
  Workshop(const Shape& shape, LpId workshops) : Relay(shape, true), workshops_(workshops) {
    on<Letter>([this](Letter letter) {
      mix(std::ssize(letter.text) + std::ssize(letter.table[1]));
      letters_.push_back(std::move(letter));
      if (letters_.size() > 5) letters_.pop_front();
      if (const Ref<Process> sleeper = sleepers_.first()) {
        sleeper->out();
        schedule(sleeper);
      }
    });
    on<Answer>([this](Answer answer) {
      mix(answer.number);
      --unanswered_;
    });
  }

  Task main() override {
    const Time closing = random_.draw(0.2) ? random_.uniform(5, 60) : forever;
    while (time() < closing) {
      const Ref<Worker> worker = create<Worker>(*this);
      co_await activate(worker, random_.draw(0.5) ? direct : after(current()));
      co_await hold(1 + some_time());
      if (random_.draw(0.3)) co_await reactivate(worker, delay(some_time()).prior());
      if (random_.draw(0.2)) co_await ask();
    }
  }

 private:
  struct Worker : Process {
    explicit Worker(Workshop& owner) : shop(owner) {}
    Task body() override { return shop.work(); }
    Workshop& shop;
  };

  Task work() {
    const auto shared = std::make_shared<std::string>(40, 'x');
    const std::function<std::int64_t()> measure = [shared, bias = state_] {
      return std::ssize(*shared) + bias;
    };
    std::exception_ptr kept;
    try {
      mix(co_await descend(static_cast<int>(random_.randint(0, 3))));
    } catch (const std::out_of_range&) {
      kept = std::current_exception();
    }
    if (random_.draw(0.3) && sleepers_.cardinal() < 4) co_await wait(sleepers_);
    co_await hold(some_time());
    try {
      if (kept) std::rethrow_exception(kept);
    } catch (const std::out_of_range& error) {
      add_to_digest(error.what());
    }
    static const std::vector<std::string> greetings{"a greeting too long for a small string", "another"};
    Letter letter{greetings[state_ % 2] + std::to_string(measure()), {}};
    letter.table[1].assign(static_cast<std::size_t>(state_ % 7), time());
    send(random_.randint(0, workshops_ - 1), some_delay(), letter);
  }

  Procedure<std::int64_t> descend(int depth) {
    std::vector<std::int64_t> local(static_cast<std::size_t>(1 + state_ % 50), depth);
    co_await hold(some_time());
    if (depth == 0)
      co_return local.at(static_cast<std::size_t>(random_.randint(0, 30))) + ++visits_[state_ % 20];
    const std::int64_t below = co_await descend(depth - 1);
    co_return below + local.back();
  }

  // A relay never ends and answers at once, so this throws only in steps that are undone.
  Task ask() {
    ++unanswered_;
    send(random_.randint(workshops_, lp_count() - 1), delay(shape_.lookahead), Question{state_});
    co_await hold(2 * shape_.lookahead + 0.5);
    if (unanswered_ > 0) throw std::logic_error("no answer");
  }

  LpId workshops_;

  int unanswered_ = 0;
  std::deque<Letter> letters_;
  std::unordered_map<std::int64_t, std::int64_t> visits_;
  Head<Process> sleepers_;
};

Model make_kernel_model(std::uint64_t seed, LpId lps, bool hides_lookahead) {
  Random random(seed);
  Model model;
  model.lps = lps > 0 ? lps : random.randint(2, 24);
  model.end = static_cast<Time>(random.randint(40, 120));
  model.lookahead = random.draw(0.25) ? 0.5 : 0;
  const double once_a_run = 1 / (model.end * static_cast<double>(model.lps));
  const Shape shape{seed,
                    random.uniform(0, 0.5),
                    random.draw(0.6),
                    hides_lookahead ? 0.5 : model.lookahead,
                    random.draw(0.25) ? 2 * once_a_run : 0,
                    random.draw(0.15) ? 2 * once_a_run : 0,
                    hides_lookahead ? random.uniform(10, 30) : forever};
  if (hides_lookahead) model.lookahead = 0;
  const LpId workshops = random.randint(0, model.lps - 1);
  model.make = [shape, workshops](LpId lp) -> std::unique_ptr<LogicalProcess> {
    if (lp < workshops) return std::make_unique<Workshop>(shape, workshops);
    return std::make_unique<Relay>(shape, lp % 2 == 0);
  };
  if (random.draw(0.3)) {
    for (LpId lp = 0; lp < model.lps; ++lp) {
      model.graph.loads.push_back(random.uniform(1, 3));
      model.graph.edges.push_back({lp, random.randint(0, model.lps - 1), 1});
    }
  }
  return model;
}

}  // namespace

Model random_kernel_model(std::uint64_t seed, LpId lps) { return make_kernel_model(seed, lps, false); }

Model random_model_with_hidden_lookahead(std::uint64_t seed, LpId lps) {
  return make_kernel_model(seed, lps, true);
}

}  // namespace simwarp::testing
