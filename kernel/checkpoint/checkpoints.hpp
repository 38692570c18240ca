// The checkpoints of one run. Each is a numbered folder with a part for each rank that wrote it, and a
// manifest.
//
// The last whole one is never touched, and the one before it goes only when a new one is begun.
#pragma once

#include <simwarp/detail/kernel/checkpoint/output_log.hpp>
#include <simwarp/detail/kernel/population/handover.hpp>
#include <simwarp/detail/kernel/population/run_end.hpp>
#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>
#include <simwarp/detail/kernel/substrate/system/zones.hpp>

#include <optional>
#include <string>
#include <vector>

namespace simwarp::detail {

struct CheckpointPlace {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& folder& input& interval& may_be_extended;
  }

  std::string folder;  // empty for no checkpoints
  std::uint64_t input = 0;
  double interval = forever;         // wall seconds
  bool is_for_this_process = false;  // as in the tests, so that any pointer stays right
  bool may_be_extended = false;      // a later job may have a later end
  bool is_only_run = false;
};

/// An empty file of this name marks the folder of a run that is kept after it has reached its end.
inline constexpr std::string_view mark_of_kept_run = "kept";

/// What a rank tells the first when it has written its part, or has failed to.
struct PartReport {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& part& steps& top& needs& fingerprints& builders_of_statics& failure;
  }

  Manifest::Part part;
  std::uint64_t steps = 0;
  std::uint64_t top = 0;
  std::vector<Manifest::Need> needs;
  Zones::Fingerprints fingerprints{};
  std::vector<std::uint32_t> builders_of_statics;
  std::string failure;
};

class Checkpoints {
 public:
  /// Collective. Finds the last one that is whole, and reads all of it to be sure. Throws InputError if it
  /// lies beyond the model's end.
  Checkpoints(CheckpointPlace place, const Model& model, const Cluster& cluster);

  const std::optional<Manifest>& last() const { return last_; }

  /// Before the run. On the first rank its collector gets the output so far, and logs what follows.
  void begin(Handover& run, int rank);

  /// Replaces the population's LPs by those of last(). Throws InputError if this process's memory is not as
  /// it was.
  void load(Population& population, Placement where);

  /// `elapsed` is in seconds since the run began in this job.
  bool is_due(double elapsed) const { return elapsed > written_at_ + place_.interval; }

  /// Whether one is to be written when the run has reached `end`, so that a later job can go further.
  bool is_due_at(const RunEnd& end) const;

  // A new one takes these three steps, at a time that all ranks have reached, with no message in flight.
  // A failure is reported, and the run goes on.
  PartReport write_part(Population& population, int rank, std::uint64_t steps);

  /// On the first rank, once the collector has all effects before `reported_until`.
  std::optional<Manifest> commit(const std::vector<PartReport>& reports, Time time, Stamp reported_until);

  /// On every rank, with what commit() gave.
  void conclude(std::optional<Manifest> made, double elapsed);

  /// Collective, when the first rank has gone on alone.
  void follow_first_rank(const Cluster& cluster);

  /// On the first rank.
  void add_to(Results& results) const;

 private:
  Path folder_of(std::uint64_t number) const { return Path(place_.folder) / std::to_string(number); }
  Path path_of_part(std::uint64_t number, std::size_t part) const;
  std::vector<std::uint64_t> numbers_on_disk() const;
  void verify_share(const Manifest& manifest, int rank, int ranks) const;
  void require_same_memory() const;
  void check_against_model(bool is_first);
  void write_lps(Population& population, const Path& path, PartReport& report) const;
  Manifest join(const std::vector<PartReport>& reports) const;
  void keep_only(const Manifest& manifest);
  void remove_all_but_last(std::uint64_t below) const;
  void warn(std::string text);

  CheckpointPlace place_;
  const Model& model_;
  std::uint64_t fingerprint_of_model_;
  OutputLog log_;
  std::optional<Manifest> last_;
  std::optional<Time> restarted_at_;
  std::uint64_t next_number_ = 1;
  std::uint64_t steps_before_ = 0;  // the checkpoint that was loaded last
  double written_at_ = 0;
  bool has_built_statics_ = false;
  std::vector<std::string> notes_;
};

}  // namespace simwarp::detail
