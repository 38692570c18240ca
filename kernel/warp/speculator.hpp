// Takes a rank's steps optimistically, and undoes them when a straggler or an anti-message says so.
#pragma once

#include <simwarp/kernel/engine/population.hpp>
#include <simwarp/kernel/engine/watch.hpp>
#include <simwarp/kernel/warp/budget.hpp>
#include <simwarp/kernel/warp/history.hpp>
#include <simwarp/kernel/warp/journal.hpp>
#include <simwarp/kernel/warp/ledger.hpp>
#include <simwarp/kernel/warp/post_office.hpp>
#include <simwarp/kernel/warp/throttle.hpp>

namespace simwarp::detail {

class Speculator {
 public:
  Speculator(const Model& model, Population& population, PostOffice& post, Throttle& throttle, Pulse& pulse,
             RankProfile& profile, Budget budget);

  void create_lps();

  /// Takes up to a burst of steps, as far as `last_time`, the throttle and the budget allow. Returns how
  /// many.
  std::uint32_t take_steps(Time last_time);

  /// The earliest step still to be taken here.
  gvt::Point next_step();

  /// Nothing before `gvt` can be undone any more, nor any step before `safe`. Returns the effects before
  /// `gvt`.
  std::vector<Effect> commit(Stamp gvt, Stamp safe);

  /// Undoes everything later, for good: nobody is told.
  void return_to(Time last_time);

  /// After the last step, so that the results can have the memory.
  void free_histories() {
    histories_.clear_where([](std::uint32_t) { return true; });
  }

  /// Whether a GVT round should start now, to free pages before they run out.
  bool journal_is_filling() const { return journal_.bytes() > budget_.for_journal(population_.bytes()) / 3; }

  const Ledger& ledger() const { return ledger_; }

 private:
  bool take_message(std::uint32_t slot, Lp& lp, const Event& message);
  bool take_notices();
  bool prepare(History& history, const Lp& lp, bool is_safe);
  bool save(History& history, const Lp& lp, bool is_safe);
  void log(History& history, const Lp& lp, const Event* message);
  void dispatch(const Lp& lp);
  void route(const Event& event);
  void route_kept(std::span<Event> kept);
  void annihilate();
  void roll_back(std::uint32_t slot, const Key& key);
  void undo(std::uint32_t slot, const Key& key);
  void cancel_overdue(Stamp next_step);
  void send_anti_messages();
  void relieve_memory();
  std::size_t held_bytes() const { return journal_.bytes() + histories_.archive.bytes + ledger_.bytes(); }

  Population& population_;
  PostOffice& post_;
  Throttle& throttle_;
  Pulse& pulse_;
  RankProfile& profile_;
  const Time lookahead_;

  Stamp gvt_;
  Stamp safe_;
  std::uint32_t edition_ = 1;
  std::size_t sent_bytes_ = 0;  // in this burst
  std::size_t log_allowance_ = 0;
  bool short_of_memory_ = false;

  Journal journal_;
  Histories histories_;
  Ledger ledger_;
  Budget budget_;
  Undone undone_;
};

}  // namespace simwarp::detail
