#include "models/line/floor/paced_line.hpp"

#include <algorithm>
#include <cmath>

#include "models/line/floor/calls.hpp"
#include "models/line/floor/handover.hpp"
#include "models/line/floor/intake.hpp"
#include "models/line/floor/routine.hpp"

namespace simwarp::line {

PacedLine::PacedLine(Section& section, std::uint32_t pace, const StationSource& stations)
    : Reviewer(Stage::people),
      section_(section),
      pace_(section.layout.plant.paces[pace]),
      posts_(section.layout.flow.paced_stations(pace).size()),
      due_{{pace_.takt, {}}},
      has_leeway_(pace_.has_helpers),
      exit_(*section.cell(section.layout.flow.paced_stations(pace).back())),
      account_(section.layout, pace) {
  if (const std::uint32_t shift = section.layout.flow.shift_of_pace(pace); shift != none)
    shift_ = &section.layout.plant.shifts[shift];
  for (std::uint32_t post = 0; const std::uint32_t station : section.layout.flow.paced_stations(pace)) {
    Cell& cell = *section.cell(station);
    cell.tooling->line = this;
    cell.tooling->place_in_line = post;
    const Micros drift = stations.at(station).details->drift;
    const double lag = std::ceil(drift / pace_.takt);
    due_[pace_.takt + drift - lag * pace_.takt].push_back(post);
    has_leeway_ = has_leeway_ || drift > 0;
    posts_[post].cell = &cell;
    posts_[post++].lag = static_cast<std::uint64_t>(lag);
    account_.add_post(station, shift_ != nullptr ? shift_ : cell.shift(), drift);
  }
  schedule(this);
}

Task PacedLine::body() {
  if (shift_ != nullptr) co_await hold(shift_->next_on(0));
  for (;;) {
    move();
    Micros run = 0;  // of this takt
    for (auto due = due_.begin(); due != due_.end(); ++due) {
      co_await hold(after_running(due->first - std::exchange(run, due->first)));
      if (has_leeway_) {  // so that work which ends in this instant counts as finished
        section_.agenda.defer_review(*this);
        co_await passivate();
      }
      find_overdue(due->second);
      if (overdue_ == 0) continue;
      stood_since_ = time();
      co_await finished_.wait_until([this] { return overdue_ == 0; });
      account_.blame(last_to_finish_, stood_since_);
    }
    stood_since_ = time();
    if (after_running(0) > 0) co_await hold(after_running(0));
    move_out();
    if (!exit_.is_clear()) co_await exit_.until_clear();
    account_.blame_exit(stood_since_);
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
  account_.count_move();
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

void PacedLine::run_empty() { account_.count_empty_place(); }

void PacedLine::bring(std::size_t post, const Waiting& waiting, bool is_rework) {
  Intake& intake = *posts_[post].cell->intake();
  Place& place = *place_numbered(waiting.ticket);
  place.recipe = intake.recipe_for(place.part);
  ++place.open_jobs;
  posts_[post].jobs.push(moves_);
  intake.pass_in(waiting, is_rework);
}

void PacedLine::put_on_carrier(const Waiting& job, std::uint32_t carrier) {
  Part only_carrier{};
  only_carrier.put_on(carrier);
  Place* place = place_numbered(job.ticket);
  place != nullptr && place->part.can_take_carrier() ? place->part.put_on(carrier)
                                                     : section_.census.free_carriers(only_carrier);
}

Part* PacedLine::part_of(const Waiting& job) {
  Place* place = place_numbered(job.ticket);
  return place != nullptr ? &place->part : nullptr;
}

void PacedLine::note_wait(const Cell& cell, Awaited awaited, Micros span) {
  if (awaited.kind == Awaited::Kind::stock && section_.layout.plant.stocks[awaited.index].bin > 0)
    account_.note_wait_for_bins(cell.tooling->place_in_line, awaited.index, span);
}

void PacedLine::find_overdue(const std::vector<std::size_t>& posts) {
  for (const std::size_t index : posts) {
    Post& post = posts_[index];
    post.is_overdue = !post.jobs.empty() && post.jobs[0] + post.lag <= moves_;
    overdue_ += post.is_overdue ? 1 : 0;
    if (helps(*post.cell)) post.cell->intake()->only_machine().routine()->call_helper();
  }
}

void PacedLine::finish(const Cell& cell, const Waiting& job, Outcome outcome, const Recipe* recipe,
                       Micros left_to_helper) {
  const std::size_t post = cell.tooling->place_in_line;
  close_job(post);
  if (left_to_helper == 0) return complete(post, job.ticket, outcome, recipe);
  account_.change_helpers(post, 1);
  const Shift* shift = shift_ != nullptr ? shift_ : cell.shift();
  spawn(help(post, job.ticket, outcome, recipe),
        at(shift != nullptr ? shift->finish(time(), left_to_helper) : time() + left_to_helper));
}

Task PacedLine::help(std::size_t post, std::uint64_t number, Outcome outcome, const Recipe* recipe) {
  account_.change_helpers(post, -1);
  complete(post, number, outcome, recipe);
  co_return;
}

void PacedLine::complete(std::size_t post, std::uint64_t number, Outcome outcome, const Recipe* recipe) {
  Place* place = place_numbered(number);
  if (place == nullptr) return;
  Tooling& tooling = *posts_[post].cell->tooling;
  if (outcome != Outcome::good) {
    take_off(*place);
    return tooling.outlet.reject(place->part, *recipe, outcome);
  }
  if (tooling.is_caller && recipe != nullptr) call_parts(section_, *recipe, place->part);
  const std::uint64_t posts_reached = moves_ - number + 1;
  if (--place->open_jobs > 0 || posts_reached < posts_.size()) return;
  if (place->recipe != nullptr && place->recipe->makes > 1)
    section_.census.count_copies(place->part, place->recipe->makes - 1);
  if (posts_reached > posts_.size() || is_moving_out_) hand_out(*place);
}

bool PacedLine::skip_if_gone(const Cell& cell, const Waiting& job) {
  const bool is_gone = place_numbered(job.ticket) == nullptr;
  if (is_gone) close_job(cell.tooling->place_in_line);
  return is_gone;
}

// Of several that finish last, the upper row gets the blame.
void PacedLine::close_job(std::size_t post) {
  Post& own = posts_[post];
  own.jobs.pop();
  account_.note_finished(post, !own.jobs.empty());
  if (!std::exchange(own.is_overdue, false)) return;
  if (std::exchange(last_finish_, time()) < time() || post < last_to_finish_) last_to_finish_ = post;
  if (--overdue_ == 0) finished_.signal();
}

void PacedLine::move_out() {
  is_moving_out_ = true;
  if (Place* place = place_numbered(moves_ + 1 - posts_.size()); place != nullptr && place->open_jobs == 0)
    hand_out(*place);
}

void PacedLine::hand_out(Place& place) {
  take_off(place);
  exit_.add(place.part, place.recipe);
}

void PacedLine::take_off(Place& place) {
  place.is_filled = false;
  --parts_;
}

bool PacedLine::holds_finished_part(const Cell& cell) const {
  const Post& post = posts_[cell.tooling->place_in_line];
  return post.jobs.empty() &&
         (place_at(cell.tooling->place_in_line) != nullptr || (&post == &posts_.back() && !exit_.is_clear()));
}

std::uint32_t PacedLine::awaited_station() const {
  if (!exit_.is_clear()) return posts_.back().cell->position;
  std::uint32_t working = none;
  for (const Post& post : posts_) {
    const Intake& intake = *post.cell->intake();
    if (intake.is_collecting() || intake.only_machine().routine()->uncertain_wait())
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
  if (is_moving_out_) account_.blame_exit(stood_since_);
  if (overdue_ > 0) {
    const std::uint32_t awaited = awaited_station();
    auto post = std::ranges::find_if(
        posts_, [&](const Post& each) { return each.is_overdue && each.cell->position == awaited; });
    if (post == posts_.end()) post = std::ranges::find(posts_, true, &Post::is_overdue);
    const auto wait = post->cell->intake()->only_machine().routine()->uncertain_wait();
    const std::size_t index = post->cell->tooling->place_in_line;
    if (wait && wait->what == Wait::For::bin) account_.note_wait_for_bins(index, wait->other, never);
    account_.blame(index, stood_since_, false);
  }
  account_.report();
}

}  // namespace simwarp::line
