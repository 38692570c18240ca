#include "models/line/floor/picker.hpp"

#include <algorithm>

#include "models/line/floor/buffer.hpp"
#include "models/line/floor/cell.hpp"
#include "models/line/floor/feeders.hpp"
#include "models/line/floor/routine.hpp"

namespace simwarp::line {

class Picker::Search {
 public:
  Search(const Picker& picker, const Wish& wish) : picker_(picker), wish_(wish) {}

  void look_through(const Tap& tap) {
    tap_ = &tap;
    if (tap.bay().size() == 0) return;
    if (tap.bay().is_in_line()) return void(consider(tap.bay().first_in_line().waiting, nullptr));
    if (picker_.has_batch_steps_ && wish_.batch != nullptr) {
      if (Lot* lot = tap.shelf()->find(wish_.batch->setup_state, wish_.batch->step))
        consider(lot->first().waiting, lot);
      return;
    }
    tap.for_each_offer([this](const Waiting& first, Lot* lot) { return consider(first, lot); });
    if (picker_.has_batch_steps_) look_through_short_lots();
    if (!picker_.prefers_same_product() || choice.tap == nullptr || best_[picker_.place_of_setup_] == 0)
      return;
    for (const std::uint32_t setup : {wish_.machine.routine()->set_up_for(), none}) {
      tap.shelf()->for_each_lot_of_setup(setup, [&](Lot& lot) {
        if (tap.offers(lot.first().waiting.part) && can_begin_batch(lot)) consider(lot.first().waiting, &lot);
        return true;
      });
    }
  }

  Choice choice;

 private:
  void look_through_short_lots() {
    Shelf& shelf = *tap_->shelf();
    const Micros soonest = std::max(shelf.first_time_out(), wish_.free_since + picker_.shortest_batch_wait_);
    if (soonest > time() && !picker_.queue_->overflows()) {
      choice.look_again = std::min(choice.look_again, soonest);
      return;
    }
    shelf.for_each_short_lot(
        [this](Lot& lot) { return !can_begin_batch(lot) || consider(lot.first().waiting, &lot); });
  }

  // A machine is not tied to a step that cannot fill it yet, unless the parts have nowhere else to wait.
  bool can_begin_batch(Lot& lot) {
    if (!picker_.has_batch_steps_ || lot.size() >= lot.recipe().batch.least || picker_.queue_->overflows())
      return true;
    if (lot.recipe().batch_wait == never) return false;
    const Micros start_by =
        std::max(tap_->shelf()->oldest_of(lot), wish_.free_since) + lot.recipe().batch_wait;
    if (start_by > time()) choice.look_again = std::min(choice.look_again, start_by);
    return start_by <= time();
  }

  /// Returns whether a later lot could still be better.
  bool consider(const Waiting& first, Lot* lot) {
    if (wish_.feeders != nullptr && !wish_.feeders->are_ready(*wish_.batch, &first.part)) return true;
    const Rank own = lot != nullptr ? lot->rank() : tap_->rank_of(first);
    const std::size_t place = std::min<std::size_t>(picker_.place_of_setup_, own.size());
    const bool is_unwanted =
        place < own.size() && must_change_over(first.part) != picker_.avoids_same_product_;
    WholeRank rank{};
    std::copy(own.begin() + place, own.end(), std::copy_n(own.begin(), place, rank.begin()) + 1);
    rank[place] = is_unwanted ? 1 : 0;
    if (choice.tap == nullptr || rank < best_) {
      choice.tap = tap_;
      choice.lot = lot;
      best_ = rank;
    }
    // Those that need no setup are looked up, unless a matrix says which they are.
    return is_unwanted && (picker_.avoids_same_product_ || picker_.has_free_changes_) &&
           std::equal(rank.begin(), rank.begin() + place, best_.begin());
  }

  bool must_change_over(Part part) const {
    const Cell& cell = picker_.cell_;
    const std::uint32_t step = step_of(cell.section.layout, part);
    return wish_.machine.routine()->must_change_over(
        step == none ? *cell.tooling->recipe : cell.section.layout.recipes.of_step(step), part);
  }

  using WholeRank = std::array<double, Rank().size() + 1>;

  const Picker& picker_;
  const Wish& wish_;
  const Tap* tap_ = nullptr;
  WholeRank best_{};
};

Picker::Picker(Intake& intake, Cell& cell, const Station& station) : cell_(cell) {
  for (const Pick pick : station.details->pick) {
    if (pick.by != Pick::By::same_product) {
      sorting_.rule.push_back(pick);
      continue;
    }
    place_of_setup_ = static_cast<std::uint32_t>(sorting_.rule.size());
    avoids_same_product_ = pick.is_reversed;
  }
  if (cell.section.layout.flow.node(cell.position).is_sequenced) sorter_ = std::make_unique<Sorter>();
  const Recipe* own = cell.tooling->recipe.get();
  own != nullptr ? look_at_recipe(*own, station) : look_at_steps();
  const std::uint32_t places = station.details->buffer_before;
  if (own != nullptr && (!sorter_ || places == unlimited || places == 0)) return;
  queue_ = std::make_unique<Queue>(cell.section, cell.position, places);
  taps_.emplace_back(intake, queue_->bay, sorting_, nullptr, has_batch_steps_);
}

void Picker::look_at_recipe(const Recipe& own, const Station& station) {
  const auto goes_by_times = [](Pick pick) {
    return pick.by == Pick::By::shortest || pick.by == Pick::By::least_slack;
  };
  if (std::ranges::any_of(sorting_.rule, goes_by_times)) sorting_.recipe = &own;
  sorting_.by_setup =
      place_of_setup_ != none || (station.details->match != Match::nothing && own.batch.most > 1);
  has_free_changes_ =
      own.matrix != none && cell_.section.layout.recipes.changeovers().has_free_changes(own.matrix);
}

void Picker::look_at_steps() {
  const Layout& layout = cell_.section.layout;
  bool changes_over = false;
  for (const std::uint32_t step : layout.flow.steps_at(cell_.position)) {
    const Recipe& recipe = layout.recipes.of_step(step);
    has_batch_steps_ = has_batch_steps_ || recipe.batch.most > 1;
    changes_over = changes_over || recipe.setup_state != none;
    has_free_changes_ = has_free_changes_ || (recipe.matrix != none &&
                                              layout.recipes.changeovers().has_free_changes(recipe.matrix));
    if (recipe.batch.least > 1) shortest_batch_wait_ = std::min(shortest_batch_wait_, recipe.batch_wait);
  }
  if (!changes_over) place_of_setup_ = none;
  sorting_.by_setup = place_of_setup_ != none;
  sorting_.by_step = has_batch_steps_;
}

void Picker::connect(Intake& intake, SharedBays& bays) {
  const WholeFlow& flow = cell_.section.layout.flow;
  if (!flow.node(cell_.position).from_first_need) return;
  (queue_ ? sorter_->inlets : taps_) = tap_supplies(
      intake, cell_.section, bays, flow.needs(cell_.position).front(), queue_ ? Sorting() : sorting_, false);
}

bool Picker::may_take(Part part) const {
  const Section& section = cell_.section;
  if (!sorter_ || sorter_->sequencer.is_next(serial_of(section.layout, part))) return true;
  if (queue_) return queue_->is_full();
  const WholeFlow& flow = section.layout.flow;
  return std::ranges::any_of(flow.choices(flow.needs(cell_.position).front()),
                             [&](std::uint32_t supply) { return section.buffer(supply)->is_full(); });
}

Picker::Choice Picker::choose(const Wish& wish) const {
  const Choice best = search(wish);
  return !sorter_ || best.tap == nullptr || may_take(best.tap->first_of(best.lot))
             ? best
             : Choice{.look_again = best.look_again};
}

Picker::Choice Picker::search(const Wish& wish) const {
  if (taps_.size() == 1 && wish.feeders == nullptr && taps_[0].bay().is_in_line()) return {taps_.data()};
  Search search(*this, wish);
  for (const Tap& tap : taps_) search.look_through(tap);
  return search.choice;
}

Waiting Picker::take(const Choice& choice) const {
  const Waiting taken = take_from(*choice.tap, choice.lot);
  if (queue_) queue_->make_room(taken);
  if (sorter_) sorter_->sequencer.note_taken(serial_of(cell_.section.layout, taken.part));
  return taken;
}

Waiting Picker::take_from(const Tap& tap, Lot* lot) const {
  const Waiting taken = tap.take(lot);
  const Layout& layout = cell_.section.layout;
  if (tap.supply() != none && !layout.sequence.empty())
    call_off(cell_.section, taken.part, layout.flow.index_of(tap.supply()), cell_.position);
  return taken;
}

void Picker::draw_in(const Turn& turn) {
  while (can_draw_in()) {
    OldestOffer oldest;
    for (const Tap& tap : sorter_->inlets)
      tap.for_each_offer([&](const Waiting& first, Lot* lot) { return oldest.consider(tap, first, lot); });
    if (oldest.tap == nullptr) break;
    queue_->put(take_from(*oldest.tap, oldest.lot).part, none);
  }
  for (Tap& tap : sorter_->inlets) tap.wait_in_turn(can_draw_in() ? &turn : nullptr);
}

bool Picker::depends_on_one_part() const {
  if (!wanted()) return false;
  if (queue_) return queue_->is_endless();
  const WholeFlow& flow = cell_.section.layout.flow;
  return std::ranges::all_of(flow.choices(flow.needs(cell_.position).front()), [&](std::uint32_t supply) {
    return cell_.section.buffer(supply)->is_endless();
  });
}

std::optional<PartWanted> Picker::wanted() const {
  if (!sorter_ || has_part_to_take()) return std::nullopt;
  PartWanted wanted{cell_.position, none, {}, 0, 0};
  for (const Tap& tap : taps_) {
    tap.for_each_offer([&](const Waiting& first, const Lot* /*lot*/) {
      wanted = {cell_.position, none, sorter_->sequencer.awaited(), wanted.waiting + tap.bay().size(),
                first.part.number};
      return false;
    });
  }
  return wanted.waiting > 0 ? std::optional(wanted) : std::nullopt;
}

void Picker::wait_in_turn(const Turn* next) {
  for (Tap& tap : taps_) tap.wait_in_turn(next);
}

bool Picker::has_part_to_take() const {
  bool found = queue_ && queue_->bay.size() > 0 && !sorter_;
  for (const Tap& tap : taps_) {
    tap.for_each_offer([&](const Waiting& first, const Lot* /*lot*/) {
      found = found || may_take(first.part);
      return false;
    });
  }
  return found;
}

}  // namespace simwarp::line
