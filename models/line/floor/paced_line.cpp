#include "models/line/floor/paced_line.hpp"

#include <algorithm>

#include "models/line/floor/cell.hpp"
#include "models/line/floor/picker.hpp"

namespace simwarp::line {

PacedLine::PacedLine(Section& section, std::uint32_t pace)
    : section_(section),
      stations_(section.layout.flow.paced_stations(pace)),
      stopped_by_(stations_.size()),
      account_{pace, 0, 0, 0, 0} {
  if (const std::uint32_t shift = section.layout.flow.shift_of_pace(pace); shift != none)
    shift_ = &section.layout.plant.shifts[shift];
  for (const std::uint32_t station : stations_) {
    pickers_.push_back(section.cell(station)->picker());
    pickers_.back()->line = this;
  }
  schedule(this);
}

Task PacedLine::body() {
  const Micros takt = section_.layout.plant.paces[account_.pace].takt;
  if (shift_ != nullptr) co_await hold(shift_->next_on(0));
  for (;;) {
    move();
    section_.settle();
    const Micros until_next = shift_ != nullptr ? shift_->finish(time(), takt) - time() : takt;
    co_await hold(until_next);
    stood_since_ = time();
    while (unfinished_ > 0) co_await passivate();
    blame(last_to_finish_);
    if (shift_ != nullptr && shift_->finish(time(), 0) > time())
      co_await hold(shift_->finish(time(), 0) - time());
    is_handing_on_ = pickers_.back()->only_machine().hand_on_next();
    section_.settle();
    while (is_handing_on_) co_await passivate();
    blame(stations_.back(), account_.blocked);
    stood_since_ = never;
  }
}

void PacedLine::move() {
  account_.moves += time() > section_.warmup ? 1 : 0;
  unfinished_ = 1;
  pickers_.front()->take_at_move();
  for (std::size_t place = pickers_.size() - 1; place > 0; --place) {
    const std::optional<Part> part = pickers_[place - 1]->only_machine().pass_out();
    if (!part) continue;
    ++unfinished_;
    pickers_[place]->pass_in(*part);
  }
}

void PacedLine::finished(std::uint32_t station) {
  last_to_finish_ = station;
  if (--unfinished_ == 0) schedule(this);
}

void PacedLine::run_empty() {
  account_.empty_places += time() > section_.warmup ? 1 : 0;
  finished(stations_.front());
}

void PacedLine::last_is_empty() {
  if (std::exchange(is_handing_on_, false)) schedule(this);
}

void PacedLine::blame(std::uint32_t station, Micros& account) {
  const Shift* shift = shift_ != nullptr ? shift_ : section_.cell(station)->shift();
  const auto measured = [&](Micros moment) {
    moment = std::max(moment, section_.warmup);
    return shift != nullptr ? shift->on_before(moment) : moment;
  };
  const Micros stood = measured(time()) - measured(std::exchange(stood_since_, time()));
  account += stood;
  account_.stopped += stood;
}

void PacedLine::blame(std::uint32_t station) {
  blame(station, stopped_by_[static_cast<std::size_t>(std::ranges::lower_bound(stations_, station) -
                                                      stations_.begin())]);
}

bool PacedLine::is_empty() const {
  return unfinished_ == 0 && !is_handing_on_ && std::ranges::none_of(pickers_, [](const Picker* each) {
           return each->only_machine().has_finished_parts();
         });
}

std::uint32_t PacedLine::awaited_station() const {
  if (is_handing_on_) return stations_.back();
  std::uint32_t working = none;
  for (const Picker* picker : pickers_) {
    if (picker->is_collecting() || picker->only_machine().awaits_carrier()) return picker->cell.index;
    if (working == none && picker->only_machine().has_job()) working = picker->cell.index;
  }
  return is_empty() ? stations_.front() : working;
}

void PacedLine::report() {
  if (stood_since_ != never && is_handing_on_) blame(stations_.back(), account_.blocked);
  if (stood_since_ != never && unfinished_ > 0 && awaited_station() != none) blame(awaited_station());
  record(account_);
  for (std::size_t place = 0; place < stations_.size(); ++place)
    record(PaceStop{stations_[place], stopped_by_[place]});
}

}  // namespace simwarp::line
