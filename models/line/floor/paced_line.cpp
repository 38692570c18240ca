#include "models/line/floor/paced_line.hpp"

#include <algorithm>

#include "models/line/floor/handover.hpp"
#include "models/line/floor/intake.hpp"
#include "models/line/floor/routine.hpp"

namespace simwarp::line {

PacedLine::PacedLine(Section& section, std::uint32_t pace, const StationSource& /*stations*/)
    : section_(section),
      exit_(*section.cell(section.layout.flow.paced_stations(pace).back())),
      account_{pace, 0, 0, 0, 0} {
  if (const std::uint32_t shift = section.layout.flow.shift_of_pace(pace); shift != none)
    shift_ = &section.layout.plant.shifts[shift];
  for (const std::uint32_t station : section.layout.flow.paced_stations(pace)) {
    Tooling& tooling = *posts_.emplace_back(Post{section.cell(station)}).cell->tooling;
    tooling.line = this;
    tooling.place_in_line = static_cast<std::uint32_t>(posts_.size() - 1);
  }
  last_to_finish_ = posts_.data();
  schedule(this);
}

Task PacedLine::body() {
  const Micros takt = section_.layout.plant.paces[account_.pace].takt;
  if (shift_ != nullptr) co_await hold(shift_->next_on(0));
  for (;;) {
    move();
    co_await hold(after_running(takt));
    stood_since_ = time();
    find_overdue();
    if (overdue_ > 0) {
      co_await finished_.wait_until([this] { return overdue_ == 0; });
      blame(*last_to_finish_, last_to_finish_->stopped);
    }
    if (after_running(0) > 0) co_await hold(after_running(0));
    move_out();
    if (!exit_.is_clear()) co_await exit_.until_clear();
    blame(posts_.back(), account_.blocked);
    stood_since_ = never;
  }
}

PacedLine::Place* PacedLine::place_numbered(std::uint64_t number) {
  const std::uint64_t back = moves_ - number;
  Place* place = back < places_.size() ? &places_[places_.size() - 1 - back] : nullptr;
  return place != nullptr && place->is_filled ? place : nullptr;
}

const PacedLine::Place* PacedLine::place_at(std::size_t post) const {
  const Place* place = post < places_.size() ? &places_[places_.size() - 1 - post] : nullptr;
  return place != nullptr && place->is_filled ? place : nullptr;
}

void PacedLine::move() {
  account_.moves += time() > section_.warmup ? 1 : 0;
  is_moving_out_ = false;
  while (!places_.empty() && !places_[0].is_filled) places_.pop();
  places_.push({});
  ++moves_;
  for (const Post& post : posts_) {
    if (Machine& machine = post.cell->intake()->only_machine(); machine.state() == State::blocked)
      machine.enter(State::starved);
  }
  posts_.front().cell->intake()->take_at_move();
  for (std::size_t post = 1; post < posts_.size(); ++post) {
    Place* place = place_numbered(moves_ - post);
    if (place == nullptr) continue;
    posts_[post - 1].cell->tooling->outlet.pass_along(place->part, place->recipe);
    bring(post, {place->part, time(), moves_ - post}, false);
  }
}

void PacedLine::put_on(Waiting waiting, bool is_rework) {
  places_[places_.size() - 1] = {.part = waiting.part, .is_filled = true};
  ++parts_;
  waiting.ticket = moves_;
  bring(0, waiting, is_rework);
}

void PacedLine::run_empty() { account_.empty_places += time() > section_.warmup ? 1 : 0; }

void PacedLine::bring(std::size_t post, const Waiting& waiting, bool is_rework) {
  Intake& intake = *posts_[post].cell->intake();
  Place& place = *place_numbered(waiting.ticket);
  place.recipe = intake.recipe_for(place.part);
  ++place.open_jobs;
  ++posts_[post].jobs_given;
  intake.pass_in(waiting, is_rework);
}

void PacedLine::put_on_carrier(const Waiting& job, std::uint32_t carrier) {
  Part only_carrier{};
  only_carrier.put_on(carrier);
  Place* place = place_numbered(job.ticket);
  place != nullptr && place->part.can_take_carrier() ? place->part.put_on(carrier)
                                                     : section_.census.free_carriers(only_carrier);
}

void PacedLine::find_overdue() {
  for (Post& post : posts_) {
    post.is_overdue = post.jobs_done < post.jobs_given;
    overdue_ += post.is_overdue ? 1 : 0;
  }
}

void PacedLine::finish(const Cell& cell, const Waiting& job, Outcome outcome, const Recipe* recipe) {
  close_job(posts_[cell.tooling->place_in_line]);
  Place* place = place_numbered(job.ticket);
  if (place == nullptr) return;
  if (outcome != Outcome::good) {
    take_off(*place);
    return cell.tooling->outlet.reject(place->part, *recipe, outcome);
  }
  if (--place->open_jobs > 0 || moves_ - job.ticket + 1 < posts_.size()) return;
  if (place->recipe != nullptr && place->recipe->makes > 1)
    section_.census.count_copies(place->part, place->recipe->makes - 1);
}

bool PacedLine::skip_if_gone(const Cell& cell, const Waiting& job) {
  const bool is_gone = place_numbered(job.ticket) == nullptr;
  if (is_gone) close_job(posts_[cell.tooling->place_in_line]);
  return is_gone;
}

// Of several that finish last, the upper row gets the blame.
void PacedLine::close_job(Post& post) {
  ++post.jobs_done;
  if (!std::exchange(post.is_overdue, false)) return;
  if (std::exchange(last_finish_, time()) < time() || &post < last_to_finish_) last_to_finish_ = &post;
  if (--overdue_ == 0) finished_.signal();
}

void PacedLine::move_out() {
  is_moving_out_ = true;
  Place* place = place_numbered(moves_ + 1 - posts_.size());
  if (place == nullptr || place->open_jobs > 0) return;
  take_off(*place);
  exit_.add(place->part, place->recipe);
}

void PacedLine::take_off(Place& place) {
  place.is_filled = false;
  --parts_;
}

void PacedLine::blame(const Post& post, Micros& account) {
  const Shift* shift = shift_ != nullptr ? shift_ : post.cell->shift();
  const auto measured = [&](Micros moment) {
    moment = std::max(moment, section_.warmup);
    return shift != nullptr ? shift->on_before(moment) : moment;
  };
  const Micros stood = measured(time()) - measured(std::exchange(stood_since_, time()));
  account += stood;
  account_.stopped += stood;
}

bool PacedLine::holds_finished_part(const Cell& cell) const {
  const Post& post = posts_[cell.tooling->place_in_line];
  return post.jobs_done == post.jobs_given &&
         (place_at(cell.tooling->place_in_line) != nullptr || (&post == &posts_.back() && !exit_.is_clear()));
}

std::uint32_t PacedLine::awaited_station() const {
  if (!exit_.is_clear()) return posts_.back().cell->position;
  std::uint32_t working = none;
  for (const Post& post : posts_) {
    const Intake& intake = *post.cell->intake();
    if (intake.is_collecting() || intake.only_machine().routine()->awaits_carrier())
      return post.cell->position;
    if (working == none && intake.only_machine().has_job()) working = post.cell->position;
  }
  return is_empty() ? posts_.front().cell->position : working;
}

std::uint64_t PacedLine::report_parts(const Cell& cell, Standing& standing) const {
  const std::size_t own = cell.tooling->place_in_line;
  const bool is_last = own + 1 == posts_.size();
  std::uint64_t parts = is_last ? exit_.report(standing) : 0;
  for (std::size_t post = own; post < (is_last ? places_.size() : own + 1); ++post) {
    const Place* place = place_at(post);
    if (place == nullptr) continue;
    standing.note(place->part, cell.position);
    parts += is_last && place->open_jobs == 0 && place->recipe != nullptr ? place->recipe->makes : 1;
  }
  return parts;
}

void PacedLine::report() {
  if (stood_since_ != never && is_moving_out_) blame(posts_.back(), account_.blocked);
  if (overdue_ > 0) {
    const std::uint32_t awaited = awaited_station();
    auto post = std::ranges::find_if(
        posts_, [&](const Post& each) { return each.is_overdue && each.cell->position == awaited; });
    if (post == posts_.end()) post = std::ranges::find(posts_, true, &Post::is_overdue);
    blame(*post, post->stopped);
  }
  record(account_);
  for (const Post& post : posts_) record(PaceStop{post.cell->position, post.stopped});
}

}  // namespace simwarp::line
