// The engine's rules of thumb, as pure functions from measurements to a decision. They change only the speed.
#pragma once

#include <simwarp/detail/kernel/substrate/transport/vote.hpp>

#include <cstddef>
#include <cstdint>

namespace simwarp::detail::rules {

/// A delay that later messages are unlikely to fall below, or 0.
Time likely_floor(ShortDelays delays);

/// The work that fits in a lookahead, on one rank.
struct Window {
  double steps;
  double step_seconds;
  double bytes_of_lp;
  double round_seconds;  // 0 if the ranks exchange promises, and so need no round
};

/// Whether the ranks do better to take only safe steps than to save.
bool lookahead_pays(const Window& window, bool is_in_use);

/// What all ranks lose when one step has to wait for GVT.
double wait_seconds(int ranks, double round_seconds, double step_seconds);

/// Whether an LP that takes so many steps between rollbacks should be saved, and not wait for GVT instead.
bool saving_pays(std::size_t bytes, double copy_seconds, double quiet_steps, double wait_seconds);

/// In steps, for a snapshot that costs as much as `cost` of them.
double snapshot_interval(double cost, double quiet_steps, bool has_been_rolled_back);

/// Epochs can be as short as the cache would like if LPs are no larger than this.
inline constexpr std::size_t negligible_snapshot = 512;

/// How much log an epoch should hold, whose first snapshots have taken `opening_bytes`.
std::size_t epoch_bytes(std::size_t opening_bytes);

/// What optimism may hold before an LP's second snapshot has to wait for the first to be freed.
std::size_t ample_bytes(std::size_t lp_bytes);

/// `progress` is the share of the model time that is done, or 0 if that is unknown.
double restore_point_interval(double fixed_seconds, const Survey& survey, double progress);

/// A stretch of a run.
struct Stretch {
  Survey from, to;
  double progress_from, progress_to;
  double building_seconds;  // before the first step
  int ranks;
  bool saves;
};

/// Over the sequential engine, estimated from the time that the ranks' own steps take.
double speed_up(const Stretch& stretch);

/// Whether starting over on the sequential engine would end sooner.
bool is_losing(const Stretch& stretch);

}  // namespace simwarp::detail::rules
