// Chooses how the ranks take their steps. Every rank has a copy, and gives it the same surveys.
//
// It prefers not to save at all, where a lookahead allows that. Other methods that might suit the model get a
// short trial, ever more rarely, and the one that gets more steps done in a second stays.
#pragma once

#include <simwarp/detail/kernel/substrate/transport/vote.hpp>
#include <simwarp/detail/lp/base/hash.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace simwarp::detail {

/// Whether an LP's bytes mean the same on another rank.
enum class Addresses : std::uint8_t {
  vary,
  fixed,   // if what it points to is alike there
  shared,  // always, as the ranks are simulated in one process
};

/// The tests change these, to bring small models into every method.
struct Tuning {
  std::size_t fewest_bytes_to_sweep() const { return 8 * block_bytes; }
  bool forces_moves(std::uint64_t round) const {
    return rounds_between_moves > 0 && scramble(fold(seed_of_moves, round)) % rounds_between_moves == 0;
  }

  std::size_t block_bytes = std::size_t{1} << 20;
  double trial_seconds = 0.015;
  double shortest_window_seconds = 1e-6;
  double restore_point_seconds = 300e-6;  // what one costs before its first byte
  bool may_give_up = true;                // under Mode::automatic, or alone
  bool is_rash = false;                   // it takes every method in turn, and trusts any delay
  Addresses addresses = Addresses::vary;
  std::uint64_t rounds_between_moves = 0;  // on average, whatever the loads; 0 leaves it to them
  std::uint64_t seed_of_moves = 0;
  std::size_t smallest_sheltered = 4096;
  int most_partners = 0;  // that a rank reaches directly; 0 leaves it to the network and the model
};

struct Method {
  bool saves = true;  // or else it takes no step that a message within the lookahead could undo
  bool sweeps = false;

  friend bool operator==(Method, Method) = default;
};

struct Tactics {
  Method method;
  Time between_ranks = 0;  // the lookaheads to rely on
  Time between_lps = 0;
  bool guesses = false;      // they are learned, and may be wrong
  double wait_seconds = 0;   // what all ranks lose when a step has to wait for GVT
  bool is_learning = false;  // saving may soon prove needless
  bool shelters = false;     // LPs far from other ranks need not be saved
};

class Strategy {
 public:
  static constexpr int fewest_lps_to_sweep = 4;  // on a rank

  Strategy(Time declared_lookahead, std::int64_t lps, int ranks, bool ranks_exchange_promises, Tuning tuning);

  const Tactics& tactics() const { return tactics_; }
  bool is_trying() const { return trial_.has_value(); }

  /// For a rank that is alone: until when it has nothing to try, and the sequential engine does better.
  std::optional<double> lull_until() const { return lull_until_; }

  /// `expected_seconds` is a guess at the length of the whole run.
  void take(const Survey& survey, Time gvt, double expected_seconds, bool has_sheltered);

  /// The run has gone back to `time`. If a guess was wrong, there is none until GVT passes `distrust_until`.
  void note_restart(Time time, std::optional<Time> distrust_until);

 private:
  struct Mark {
    double elapsed = 0;
    double steps = 0;
    double idle_seconds = 0;
  };

  struct Lookaheads {
    Time between_ranks = 0;
    Time between_lps = 0;
  };

  static std::size_t index_of(Method method) { return (method.saves ? 2U : 0U) + (method.sweeps ? 1U : 0U); }

  void measure_pace(const Survey& survey, Time gvt);
  Time lookahead_from(ShortDelays delays, Time gvt) const;
  bool is_possible(Method method, const Survey& survey, double leniency) const;
  bool deserves_trial(Method method, const Survey& survey, double idle_share) const;
  void judge(const Survey& survey);
  void conclude_trial(double rate, double elapsed);
  void begin_period(const Survey& survey, bool warms_up);

  const Time declared_;
  const double lps_;
  const double ranks_;
  const bool exchanges_promises_;
  const Tuning tuning_;

  Tactics tactics_;
  double expected_seconds_ = 0;
  bool has_sheltered_ = false;
  Lookaheads lookaheads_;
  int wrong_guesses_ = 0;
  Time distrust_until_ = 0;

  // All fade, so that their ratios are recent.
  double recent_steps_ = 0;
  Time recent_time_ = 0;
  double recent_taken_ = 0;
  double recent_seconds_ = 0;
  std::optional<Survey> paced_at_;
  Time paced_gvt_ = 0;
  std::optional<double> began_;

  Method incumbent_;
  Method preferred_;
  double incumbent_rate_ = 0;
  std::optional<Method> trial_;
  std::array<double, 4> next_trial_at_{};
  std::optional<double> lull_until_;
  std::optional<Mark> period_;
  bool warms_up_ = true;
  bool is_rematch_ = false;
};

}  // namespace simwarp::detail
