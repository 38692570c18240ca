// Moves LPs from busy ranks to idle ones.
//
// When the ranks agree that it is time, each sends its load to the first, which tells the busy ones how much
// to give to whom. Then all stop at one model time and drain the network, so nothing is in flight to an LP
// that moves, and it has no past to take along. The givers send the LPs' bytes, and tell every rank where
// they went.
#pragma once

#include <simwarp/detail/kernel/substrate/system/zones.hpp>
#include <simwarp/detail/kernel/time_warp/balance/chase.hpp>
#include <simwarp/detail/kernel/time_warp/balance/imbalance.hpp>
#include <simwarp/detail/kernel/time_warp/balance/transfers.hpp>
#include <simwarp/detail/kernel/time_warp/speculator.hpp>

#include <map>
#include <string>
#include <vector>

namespace simwarp::detail {

class Migration {
 public:
  Migration(const Model& model, const Options& options, const Tuning& tuning, Transport& transport,
            Aggregator& aggregator, Findings& seen);

  void add_to(Vote& own) const;

  /// Not for a sum with Vote::moves_ordered, on which the ranks stop for the move. `room` is how many more
  /// bytes this rank can hold.
  void take_sum(const Vote& sum, const Placement& placement, double seconds_left, double room);
  void take_parcel(int rank, Parcel kind, std::string_view bytes);

  // The move, in three rounds running.
  void send_lps(Population& population, double elapsed);
  bool settle_lps(Population& population, const Vote& sum);  // false if none has moved
  void conclude(const Vote& sum);

  bool awaits_orders() const { return rounds_awaited_ >= 0; }
  bool has_hope() const { return is_on_ && imbalance_.has_hope(); }

  /// Once, if the loads are uneven and LPs must stay: a sentence that says why. Otherwise empty.
  std::string take_note() { return std::exchange(note_, {}); }

 private:
  struct Report;
  struct Orders {
    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive& transfers& alike& runs_per_rank;
    }

    std::vector<LoadTransfer> transfers;
    Zones::Set alike;       // on all ranks
    int runs_per_rank = 0;  // above 0, the LPs are dealt out anew in so many runs of ids
  };

  struct Move {
    std::uint32_t lp;
    int to;
  };

  double own_load() const;
  void begin_period();
  void report_load(const Placement& placement, double load, double bytes, double room);
  void give_orders();
  void post_to(int rank, Parcel kind, std::string_view bytes);
  void stay_because(std::string_view reason);

  const Model& model_;
  const Tuning& tuning_;
  Transport& transport_;
  Aggregator& aggregator_;
  Findings& seen_;
  bool is_on_;
  Imbalance imbalance_;
  Chase chase_;  // on the first rank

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
  double stopped_at_ = 0;
  std::vector<Move> moves_;
  std::vector<std::string> cargoes_;
  bool has_moved_ = false;
  bool has_noted_ = false;
  std::string note_;
};

}  // namespace simwarp::detail
