// What a run gives back.
#pragma once

#include <simwarp/detail/kernel/substrate/model/model.hpp>
#include <simwarp/detail/kernel/substrate/model/profile.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/statistics/summary.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp {

/// An exception that a committed step of the model did not catch. The text names the LP, process and time.
class ModelError : public Error {
 public:
  using Error::Error;
};

enum class Ending : std::uint8_t {
  end_time,      // events remain beyond Model::end
  nothing_left,  // no notice or message anywhere
  stopped,       // the model called stop()
  interrupted,   // by interrupt() or the wall limit: the results are partial
};

namespace detail {

/// The longest chain of steps of which each needs the one before: in the same LP, or by a message.
struct Parallelism {
  struct Share {
    LpId lp = 0;
    std::uint64_t steps = 0;
  };

  /// No number of ranks can give a higher speed-up, if all steps cost the same.
  double value() const {
    return chain_steps > 0 ? static_cast<double>(steps) / static_cast<double>(chain_steps) : 1;
  }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& steps& chain_steps& chain_lps;
  }

  std::uint64_t steps = 0;
  std::uint64_t chain_steps = 0;
  std::vector<Share> chain_lps;  // those with the most steps first
};

}  // namespace detail

struct Results {
  /// The statistics of all LPs for the time after `from`, up to and including `until`.
  struct Window {
    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive& from& until& statistics;
    }

    Time from = 0;
    Time until = 0;
    std::vector<Summary> statistics;
  };

  struct OfLp {
    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive& lp& statistics;
    }

    LpId lp = 0;
    std::vector<Summary> statistics;
  };

  using Parallelism = detail::Parallelism;

  /// One of `statistics`. Throws Error if there is none of that name.
  const Summary& statistic(std::string_view name) const;

  // The same on any rank count and in any mode.
  Ending ending = Ending::end_time;
  Time end_time = 0;  // with nothing left: Model::end, or the last event's time if that is for ever
  std::uint64_t digest = 0;
  std::uint64_t events_committed = 0;
  std::uint64_t dropped_messages = 0;  // they reached an LP whose main had ended
  std::vector<LpId> waiting_mains;     // passive when nothing was left to happen
  LpId lps = 0;
  std::vector<Summary> statistics;  // one for each name, in the order of their LPs and then of creation

  // How the run went.
  Mode mode = Mode::sequential;
  std::uint64_t events_rolled_back = 0;
  std::uint64_t anti_messages = 0;
  std::uint64_t gvt_rounds = 0;
  double wall_seconds = 0;
  std::vector<RankProfile> ranks;    // of those that took part
  std::vector<std::string> notes;    // a sentence for each thing that cost time, such as starting over
  std::optional<Time> restarted_at;  // of the checkpoint from which the run went on

  // These too are the same on any ranks.
  std::vector<Window> series;           // with Model::series_interval
  std::vector<OfLp> by_lp;              // with Model::statistics_by_lp, for those that have any
  std::vector<std::string> warnings;    // of what the model did, but probably did not mean
  std::vector<LpId> waiting_processes;  // like waiting_mains: the LP of each other process that was left so
  std::optional<Parallelism> parallelism;  // if the options asked for it

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& ending& end_time& digest& events_committed& dropped_messages& waiting_mains& lps& statistics;
    archive& mode& events_rolled_back& anti_messages& gvt_rounds& wall_seconds& ranks& notes& restarted_at;
    archive& series& by_lp& warnings& waiting_processes& parallelism;
  }
};

}  // namespace simwarp
