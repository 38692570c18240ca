#include "models/line/floor/bay.hpp"

#include <algorithm>

#include "models/line/floor/handover.hpp"
#include "models/line/floor/intake.hpp"

namespace simwarp::line {

Shelf& Bay::shelf_for(const Sorting& sorting) {
  const auto known =
      std::ranges::find_if(shelves_, [&](const auto& shelf) { return shelf->sorting == sorting; });
  return known != shelves_.end() ? **known
                                 : *shelves_.emplace_back(std::make_unique<Shelf>(layout_, sorting));
}

Shelf* Bay::join(Intake& taker, const Sorting& sorting, bool looks_up) {
  shelves_lone_part_ = shelves_lone_part_ || looks_up;
  if (first_taker_ == nullptr) first_taker_ = &taker;
  is_shared_ = is_shared_ || first_taker_ != &taker;
  has_plain_taker_ = has_plain_taker_ || sorting.is_plain();
  Shelf* shelf = sorting.is_plain() ? nullptr : &shelf_for(sorting);
  if (has_plain_taker_ && !shelves_.empty()) plain_shelf_ = &shelf_for({});
  line_.reserve(2);  // beside the rest of the station
  return shelf;
}

void Bay::shelve(const Item& item) {
  for (const auto& shelf : shelves_) shelf->put(item);
}

void Bay::put(const Item& item) {
  if (++size_ == 1 ? !shelves_lone_part_ : shelves_.empty()) {
    line_.push(item);
  } else {
    if (!line_.empty()) shelve(line_.pop());
    shelve(item);
  }
  if (!is_shared_) return first_taker_->wake();
  if (!waiting_.empty()) waiting_.begin()->intake->wake();
}

Waiting Bay::take(Shelf* shelf, Lot* lot) {
  --size_;
  const Item item = lot != nullptr ? shelf->take_first(*lot) : line_.pop();
  for (const auto& other : shelves_) {
    if (lot != nullptr && other.get() != shelf) other->remove(item);
  }
  if (item.buffer != nullptr) item.buffer->take();
  return item.waiting;
}

void Bay::offer_to_next_after(const Turn& turn) const {
  if (const auto next = waiting_.upper_bound(turn); size_ > 0 && next != waiting_.end()) next->intake->wake();
}

Bay& SharedBays::of(Section& section, std::uint32_t supply) {
  Buffer& buffer = *section.buffer(supply);
  if (buffer.bay() != nullptr) return *buffer.bay();
  const WholeFlow& flow = section.layout.flow;
  std::vector<std::uint32_t> needs;
  bool is_one_of_a_choice = false;
  bool is_filtered = false;
  for (const Flow::Taker taker : flow.takers(supply)) {
    needs.push_back(taker.need);
    is_one_of_a_choice = is_one_of_a_choice || flow.choices({1, taker.need}).size() > 1;
    is_filtered = is_filtered || flow.products_taken({1, taker.need}, supply) != nullptr;
  }
  std::shared_ptr<Bay> own;
  std::shared_ptr<Bay>& bay = is_one_of_a_choice && !is_filtered ? by_needs_[needs] : own;
  if (!bay) bay = std::make_shared<Bay>(section.layout);
  buffer.serve(bay, is_one_of_a_choice);
  return *bay;
}

}  // namespace simwarp::line
