// What the ranks add up in a GVT round. Whatever they must agree on rides along, at no extra cost.
#pragma once

#include <simwarp/detail/gvt/gvt.hpp>
#include <simwarp/detail/lp/base/time.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace simwarp::detail {

/// The low end of the delays that some kind of message has had.
struct ShortDelays {
  static constexpr std::size_t count = 16;

  Time shortest = forever;
  Time longest = forever;  // of one rank's `count` shortest

  void add(const ShortDelays& other) {
    shortest = std::min(shortest, other.shortest);
    longest = std::min(longest, other.longest);
  }
};

/// Figures from which every rank draws the same conclusions. They only ever change the speed.
struct Survey {
  static double coarse(double seconds) { return std::floor(seconds * 0x1p24) / 0x1p24; }

  ShortDelays between_ranks;
  Time shortest_between_lps = forever;

  // Sums since the start. All are coarse enough to add up exactly, in any order.
  double steps_standing = 0;
  double steps_taken = 0;
  double stepping_seconds = 0;  // without saving and rollback
  double memory_seconds = 0;    // while short of memory
  double lp_bytes = 0;
  double uncommitted_bytes = 0;  // that steps have sent
  double load = 0;               // only since the balancer's period began

  // The most on any rank.
  double elapsed = 0;
  double quickest_round = 0;
  double model_bytes = 0;
  double memory_share = 0;  // that the model takes of the limit
  double highest_load = 0;

  void add(const Survey& other) {
    between_ranks.add(other.between_ranks);
    shortest_between_lps = std::min(shortest_between_lps, other.shortest_between_lps);
    for (const auto sum :
         {&Survey::steps_standing, &Survey::steps_taken, &Survey::stepping_seconds, &Survey::memory_seconds,
          &Survey::lp_bytes, &Survey::uncommitted_bytes, &Survey::load}) {
      this->*sum += other.*sum;
    }
    for (const auto most : {&Survey::elapsed, &Survey::quickest_round, &Survey::model_bytes,
                            &Survey::memory_share, &Survey::highest_load}) {
      this->*most = std::max(this->*most, other.*most);
    }
  }
};

struct Vote {
  /// Each is raised if any rank raises it.
  enum Flag : std::uint32_t {
    interrupted = 1U << 0,
    failed = 1U << 1,
    cannot_undo = 1U << 2,  // a step that was not saved must be undone
    restore_point_lost = 1U << 3,
    sample_full = 1U << 4,
    too_large_for_one_rank = 1U << 5,
    waits_for_gvt = 1U << 6,  // a step does, so rounds should follow each other at once
    addresses_vary = 1U << 7,
    moves_ordered = 1U << 8,
    relayed = 1U << 9,  // in this round, so the event may still be on its way
    interior_spared = 1U << 10,
    lost_lp = 1U << 11,  // the step that cannot be undone was abandoned
  };

  gvt::Share share;
  gvt::Point first_stop;  // among steps committed or not
  gvt::Point first_error;
  Time latest_step = 0;
  std::uint64_t region_top = 0;
  std::uint32_t flags = 0;
  std::uint32_t scattered_ranks = 0;          // whose LPs have regular partners, and many of them elsewhere
  std::uint32_t finished_until = UINT32_MAX;  // finish() has run for the LPs before it
  std::uint64_t closing_bytes = 0;            // of its output, not yet sent
  Survey survey;

  bool has(Flag flag) const { return (flags & flag) != 0; }
  void raise(Flag flag, bool holds) { flags |= holds ? flag : 0U; }

  void add(const Vote& other) {
    share.add(other.share);
    first_stop = std::min(first_stop, other.first_stop);
    first_error = std::min(first_error, other.first_error);
    latest_step = std::max(latest_step, other.latest_step);
    region_top = std::max(region_top, other.region_top);
    flags |= other.flags;
    scattered_ranks += other.scattered_ranks;
    finished_until = std::min(finished_until, other.finished_until);
    closing_bytes += other.closing_bytes;
    survey.add(other.survey);
  }
};

}  // namespace simwarp::detail
