#include "models/line/floor/agenda.hpp"

#include <algorithm>

#include "models/line/floor/handover.hpp"
#include "models/line/floor/intake.hpp"

namespace simwarp::line {
namespace {

constexpr auto comes_later = [](const Turn& one, const Turn& other) { return other < one; };

}  // namespace

Agenda::Deferrals& Agenda::deferrals() {
  if (!deferrals_) [[unlikely]]
    deferrals_ = std::make_unique<Deferrals>();
  return *deferrals_;
}

void Agenda::defer(Stage stage, Group group, std::uint32_t row, const Note& note, std::uint32_t place) {
  const std::uint64_t order =
      std::uint64_t{static_cast<std::uint8_t>(group)} << 60U | std::uint64_t{row} << 32U | place;
  deferrals().by_stage[static_cast<std::size_t>(stage)].notes.push_back({order, note});
  ask_for(stage);
}

void Agenda::defer(const Turn& turn) {
  deferrals().turns.push_back(turn);
  std::ranges::push_heap(deferrals_->turns, comes_later);
  ask_for(Stage::parts);
}

void Agenda::defer_review(Reviewer& reviewer) {
  if (std::exchange(reviewer.awaits_review, true)) return;
  deferrals().by_stage[static_cast<std::size_t>(reviewer.stage)].reviews.push_back(&reviewer);
  ask_for(reviewer.stage);
}

void Agenda::settle() {
  for (;;) {
    while (!freed_.empty()) freed_.pop().collect();
    if (!notes_.empty()) {
      section_.act_on(notes_.pop());
    } else if (!intakes_.empty()) {
      intakes_.pop()->serve();
    } else {
      break;
    }
  }
  is_settling_ = false;
}

// Those that are added meanwhile are for the next time.
void Agenda::act_on_notes(DeferredNotes& notes) {
  const std::size_t count = notes.size();
  if (count == 0) return;
  if (count > 1 && !std::ranges::is_sorted(notes, {}, &Deferred::order)) sort(notes);
  for (std::size_t place = 0; place < count; ++place) section_.act_on(Note(notes[place].note));
  count == notes.size()
      ? notes.clear()
      : void(notes.erase(notes.begin(), notes.begin() + static_cast<std::ptrdiff_t>(count)));
}

void Agenda::sort(DeferredNotes& notes) {
  if (notes.size() == 2) return std::swap(notes[0], notes[1]);  // which needs no spare memory
  std::ranges::stable_sort(notes, {}, &Deferred::order);
}

void Agenda::hold_reviews(std::vector<Reviewer*>& reviews) {
  while (!reviews.empty()) {
    Reviewer& reviewer = *reviews.back();
    reviews.pop_back();
    reviewer.awaits_review = false;
    reviewer.review();
  }
}

// Nothing is settled in between, as what follows in another section could not count yet either.
void Agenda::decide(Stage stage) {
  Business& business = deferrals().by_stage[static_cast<std::size_t>(stage)];
  auto& turns = deferrals_->turns;
  act_on_notes(business.notes);
  hold_reviews(business.reviews);
  while (stage == Stage::parts && !turns.empty()) {
    std::ranges::pop_heap(turns, comes_later);
    Intake& intake = *turns.back().intake;
    turns.pop_back();
    intake.serve();
  }
  stages_asked_for_ &= ~(1U << static_cast<unsigned>(stage));
  if (!business.notes.empty() || !business.reviews.empty()) ask_for(stage);
}

void Agenda::decide_if_over() {
  while (stages_asked_for_ != 0) {
    if (has_notice_now()) return schedule(this);
    settle_after([this] { decide(static_cast<Stage>(deferrals_->rounds.take_next())); });
  }
}

Switch Agenda::turn() {
  settle_after([] {});
  const Switch rest = passivate();
  end_turn();
  return rest;
}

}  // namespace simwarp::line
