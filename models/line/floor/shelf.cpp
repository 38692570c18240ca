#include "models/line/floor/shelf.hpp"

#include <algorithm>

namespace simwarp::line {
namespace {

double priority_of(const Layout& layout, Part part) {
  if (part.of_order) return layout.orders.of_part(part.number).priority;
  return layout.plant.products.empty() ? 0 : layout.plant.products[part.product].priority;
}

Micros due_date_of(const Layout& layout, Part part) {
  return part.of_order ? layout.orders.of_part(part.number).described->due : never;
}

}  // namespace

const Recipe* Shelf::recipe_of(Part part) const {
  const std::uint32_t step = step_of(layout_, part);
  return step == none ? sorting.recipe : &layout_.recipes.of_step(step);
}

std::uint64_t Shelf::key_of(Part part, const Recipe* recipe) const {
  if (sorting.by_number) return part.is_called ? std::uint64_t{part.number} : not_called;
  const auto product = static_cast<std::uint32_t>(part.product);
  return key_of(!sorting.by_setup   ? 0
                : recipe != nullptr ? recipe->setup_for(product)
                                    : product,
                sorting.by_step ? recipe->step : 0);
}

Rank Shelf::rank_of(const Waiting& waiting, const Recipe* recipe) const {
  const Part part = waiting.part;
  Rank rank{};
  rank.back() = static_cast<double>(waiting.ticket);
  for (double* value = rank.data(); const Pick pick : sorting.rule) {
    switch (pick.by) {
      case Pick::By::priority: *value = -priority_of(layout_, part); break;
      case Pick::By::due: *value = due_date_of(layout_, part); break;
      case Pick::By::shortest: *value = recipe->mean_cycle[recipe->place_of_times(part.product)]; break;
      case Pick::By::least_slack:
        *value = due_date_of(layout_, part) - recipe->work_left[recipe->place_of_times(part.product)];
        break;
      case Pick::By::sequence:
        *value++ = serial_of(layout_, part).released;
        *value = static_cast<double>(serial_of(layout_, part).number);
        break;
      case Pick::By::fifo: value = &rank.back(); break;  // it ends a rule
      case Pick::By::same_product: break;
    }
    if (pick.is_reversed) *value = -*value;
    ++value;
  }
  return rank;
}

void Shelf::list(Lot& lot) {
  if (lot.size() == 0) {
    lot.time_out_ = never;
    return;
  }
  lot.rank_ = lot.entries_.begin()->rank;
  (lot.is_short() ? short_ : full_).insert(lot);
  if (lot.can_time_out()) time_outs_.insert(lot);
}

void Shelf::unlist(Lot& lot) {
  if (lot.size() == 0) return;
  auto& index = lot.is_short() ? short_ : full_;
  index.erase(index.iterator_to(lot));
  if (lot.can_time_out()) time_outs_.erase(time_outs_.iterator_to(lot));
}

void Shelf::put(const Item& item) {
  const Recipe* recipe = recipe_of(item.waiting.part);
  Lot& lot = lots_[key_of(item.waiting.part, recipe)];
  const Rank rank = rank_of(item.waiting, recipe);
  const bool keeps_place = lot.size() > 0 && !lot.is_short() && lot.rank_ < rank;
  if (!keeps_place) unlist(lot);
  if (sorting.by_step) {
    lot.recipe_ = recipe;
    lot.time_out_ = std::min(lot.time_out_, item.waiting.since + recipe->batch_wait);
  }
  lot.entries_.insert(lot.entries_.end(), {rank, item});
  if (!keeps_place) list(lot);
}

void Shelf::erase(Lot& lot, std::set<Lot::Entry>::const_iterator entry) {
  unlist(lot);
  const Part part = entry->item.waiting.part;
  lot.entries_.erase(entry);
  list(lot);
  if (sorting.by_number && lot.size() == 0) lots_.erase(key_of(part, nullptr));
}

Item Shelf::take_first(Lot& lot) {
  const Item item = lot.first();
  erase(lot, lot.entries_.begin());
  return item;
}

void Shelf::remove(const Item& item) {
  const Recipe* recipe = recipe_of(item.waiting.part);
  Lot& lot = lots_.at(key_of(item.waiting.part, recipe));
  erase(lot, lot.entries_.find({rank_of(item.waiting, recipe), item}));
}

Lot* Shelf::find(std::uint32_t setup, std::uint32_t step) {
  const auto found = lots_.find(key_of(sorting.by_setup ? setup : 0, step));
  return found == lots_.end() || found->second.size() == 0 ? nullptr : &found->second;
}

Lot* Shelf::find_called(std::uint64_t number) {
  const auto found = lots_.find(number);
  return found == lots_.end() ? nullptr : &found->second;
}

Micros Shelf::oldest_of(Lot& lot) {
  Micros oldest = never;
  auto entry = lot.entries_.begin();
  for (std::size_t left = std::min<std::size_t>(lot.size(), lot.recipe().batch.least); left > 0; --left)
    oldest = std::min(oldest, entry++->item.waiting.since);
  if (lot.can_time_out()) {  // parts may have gone since it was last worked out
    time_outs_.erase(time_outs_.iterator_to(lot));
    lot.time_out_ = oldest + lot.recipe().batch_wait;
    time_outs_.insert(lot);
  }
  return oldest;
}

}  // namespace simwarp::line
