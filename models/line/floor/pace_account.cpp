#include "models/line/floor/pace_account.hpp"

#include <algorithm>
#include <utility>

#include "models/line/floor/level_account.hpp"

namespace simwarp::line {

PaceAccount::PaceAccount(const Layout& layout, std::uint32_t pace)
    : warmup_(layout.plant.warmup), record_{pace, 0, 0, 0, 0} {}

void PaceAccount::add_post(std::uint32_t station, const Shift* shift, Micros drift) {
  posts_.push_back({{station, 0, 0}, shift, drift, {}, {}});
}

void PaceAccount::note_wait_for_bins(std::size_t post, std::uint32_t stock, Micros span) {
  posts_[post].excuse = {stock, posts_[post].excuse.span + span};
}

void PaceAccount::note_finished(std::size_t post, bool is_behind) {
  Post& own = posts_[post];
  own.last_excuse = own.excuse;
  own.excuse.span = is_behind ? std::min(own.excuse.span, own.drift) : 0;
}

void PaceAccount::change_helpers(std::size_t post, int change) {
  Post& own = posts_[post];
  own.figures.helped +=
      own.helpers * measured_since(std::exchange(own.helpers_since, time()), warmup_, own.shift);
  own.helpers += change;
}

void PaceAccount::blame(std::size_t post, Micros since, bool has_finished) {
  Post& own = posts_[post];
  const Micros stood = measured_since(since, warmup_, own.shift);
  const Excuse excuse = has_finished ? own.last_excuse : own.excuse;
  const Micros excused = std::min(stood, excuse.span);
  if (excused > 0) stopped_by_stock_[excuse.stock] += excused;
  own.figures.stopped += stood - excused;
  record_.stopped += stood;
}

void PaceAccount::blame_exit(Micros since) {
  const Micros stood = measured_since(since, warmup_, posts_.back().shift);
  record_.blocked += stood;
  record_.stopped += stood;
}

void PaceAccount::report() {
  record(record_);
  for (std::size_t post = 0; post < posts_.size(); ++post) {
    change_helpers(post, 0);
    record(posts_[post].figures);
  }
  for (const auto& [stock, stopped] : stopped_by_stock_) record(StockStop{record_.pace, stock, stopped});
}

}  // namespace simwarp::line
