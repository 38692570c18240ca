// What one rank did in a run, and where its time went.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace simwarp {

/// Wall seconds by activity.
struct TimeSpent {
  double model = 0;  // with the steps that were later undone
  double scheduling = 0;
  double saving = 0;
  double rollback = 0;  // with replay
  double messages = 0;
  double gvt = 0;  // with fossil collection and committing
  double idle = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& model& scheduling& saving& rollback& messages& gvt& idle;
  }
};

struct RankProfile {
  /// What the late messages and anti-messages of one LP have done to a rank.
  struct Harm {
    std::uint64_t rollbacks = 0;
    std::uint64_t events_rolled_back = 0;
  };

  void add_harm(LpId sender, Harm more);

  /// The senders that caused the most rollbacks, the worst first.
  std::vector<LpId> worst_senders(std::size_t most) const;

  /// Forgets all but a few hundred senders, so that a report stays small.
  void keep_worst_senders();

  std::uint64_t lps = 0;
  std::uint64_t events_committed = 0;
  std::uint64_t events_rolled_back = 0;
  std::uint64_t events_replayed = 0;
  std::uint64_t rollbacks = 0;
  std::uint64_t states_saved = 0;
  std::uint64_t anti_messages = 0;
  std::uint64_t messages_sent = 0;  // to other ranks, anti-messages included
  std::uint64_t batches_sent = 0;
  std::uint64_t peak_optimism_bytes = 0;  // saved states and logs
  std::uint64_t peak_memory_bytes = 0;    // of the whole process

  /// With Options::profile: the whole run, and up to 64 equal slices of it.
  TimeSpent time;
  std::vector<TimeSpent> slices;

  std::uint64_t moves = 0;  // how often the ranks stopped to move LPs
  std::uint64_t lps_moved_in = 0;
  std::uint64_t lps_moved_out = 0;

  std::map<LpId, Harm> harm_by_sender;  // with Options::profile

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& lps& events_committed& events_rolled_back& events_replayed& rollbacks& states_saved;
    archive& anti_messages& messages_sent& batches_sent& peak_optimism_bytes& peak_memory_bytes& time& slices;
    archive& moves& lps_moved_in& lps_moved_out& harm_by_sender;
  }
};

}  // namespace simwarp
