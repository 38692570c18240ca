// Agrees with the other ranks on which LPs should move: from busy ranks to idle ones, or to their partners.
//
// When the votes show that it is time, each rank sends a report to the first, which answers with orders. The
// next sum then has Vote::moves_ordered, on which the ranks make a cut for the Move.
#pragma once

#include <simwarp/detail/kernel/substrate/system/zones.hpp>
#include <simwarp/detail/kernel/time_warp/policy/drift.hpp>
#include <simwarp/detail/kernel/time_warp/policy/imbalance.hpp>
#include <simwarp/detail/kernel/time_warp/rank/rank.hpp>

namespace simwarp::detail {

struct Orders {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& transfers& rank_of_run& alike;
  }

  bool empty() const { return transfers.empty() && rank_of_run.empty(); }

  std::vector<LoadTransfer> transfers;
  std::vector<int> rank_of_run;  // if there are any, all LPs are placed anew, in so many equal runs of ids
  Zones::Set alike;              // on all ranks
};

class Balancer {
 public:
  explicit Balancer(Rank& rank);

  void add_to(Vote& own) const;

  /// `seconds_left` is a guess for the rest of the run. A run that `is_losing` cannot wait for a full sample.
  void take_sum(const Vote& sum, double seconds_left, bool is_losing);

  bool awaits_orders() const { return rounds_awaited_ >= 0; }

  /// Whether a first few moves may still make the run faster.
  bool may_yet_help() const { return is_on_ && (grouping_ != Grouping::over || imbalance_.may_yet_help()); }

  // For the Move.
  Orders take_orders();
  std::map<int, std::vector<std::uint32_t>> choose_leavers(const Orders& orders,
                                                           const LpChoice::BytesOf& bytes_if_movable) const;
  void note_outcome(double seconds, double elapsed);

 private:
  struct Report;

  /// Early in a run, the ranks look once whether their LPs' partners are scattered over them.
  enum class Grouping : std::uint8_t { sampling, judging, ordering, over };

  bool take_sum_for_grouping(const Vote& sum, double seconds_left, bool is_losing);
  double own_load() const;
  void begin_period();
  void report(const Vote& sum, double load);
  void give_orders();
  void stay_because(std::string_view reason);

  Rank& rank_;
  bool is_on_;
  Imbalance imbalance_;
  Drift drift_;  // on the first rank
  Grouping grouping_ = Grouping::sampling;
  bool is_scattered_ = false;

  struct {
    double busy_seconds = 0;
    std::uint64_t standing = 0;
    std::uint64_t undone = 0;
  } period_began_;
  double earlier_load_ = 1;
  std::uint64_t sums_ = 0;
  int rounds_awaited_ = -1;
  Zones::Fingerprints reported_{};
  std::map<int, std::string> reports_;  // on the first rank
  bool has_ordered_ = false;
  Orders orders_;
  bool has_noted_ = false;
};

}  // namespace simwarp::detail
