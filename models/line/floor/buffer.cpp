#include "models/line/floor/buffer.hpp"

#include <algorithm>

#include "models/line/floor/bay.hpp"
#include "models/line/floor/gate.hpp"
#include "models/line/floor/handover.hpp"

namespace simwarp::line {

Buffer::Buffer(Section& section, std::uint32_t position, const StationSource& stations)
    : section_(section), accounted_to_(section.warmup), position_(position & Note::most_tag) {
  if (section.layout.flow.is_source(position)) {
    special();
    return;
  }
  const Station& station = stations.at(position);
  places_ = station.buffer_after;
  if (has_chain(station)) {
    special().chain = std::make_unique<Chain>(*this, station);
    places_ = station.start_with;
  } else if (station.details->travel > 0) {
    special().conveyor = std::make_unique<Conveyor>(*this, station.details->travel);
  }
  if (section.observation.charts(position)) special().is_charted = true;
  if (section.layout.period > 0 && places_ == unlimited) special();  // to tell whether it drains daily
  constexpr std::uint32_t most_reserved = 16;
  parts_.reserve(std::max(station.start_with,
                          std::min(std::min(places_, most_reserved) + station.machines, most_reserved)));
  if (station.start_with == 0) return;
  for (Gate gate = Gate::for_starting_parts(section, position, stations); ready_ < station.start_with;
       ++ready_)
    parts_.push(gate.admit());
}

Buffer::~Buffer() = default;

Buffer::Special& Buffer::special() {
  if (!special_) special_ = std::make_unique<Special>();
  return *special_;
}

void Buffer::serve(std::shared_ptr<Bay> bay, bool is_contested) {
  special().bay = std::move(bay);
  special_->is_contested = is_contested;
  special_->leaving = section_.layout.flow.products_leaving(position_);
}

void Buffer::connect() {
  if (!section_.layout.flow.is_source(position_)) supplier_ = section_.cell(position_);
  if (special_ && special_->is_charted) chart();
  if (bay() == nullptr) return;
  for (std::uint32_t count = std::exchange(ready_, 0); count > 0; --count) offer_ready_part();
}

void Buffer::note_new_part() {
  if (parts_.size() == 1) special_->last_empty = time();
  if (special_->chain) return load_chain();
  if (special_->is_charted) chart();
  if (!special_->conveyor) return offer_ready_part();
  if (parts_.size() <= places_) special_->conveyor->put_on();
}

// The machines have no room of their own. Each hears when its part has been put on.
void Buffer::load_chain() {
  for (; places_ < parts_.size() && special_->chain->has_room(); tell_supplier()) {
    ++places_;
    special_->chain->put_on();
  }
  if (special_->is_charted) chart();
}

void Buffer::note_take() {
  if (special_->chain) {
    --places_;
    special_->chain->take_off();
    return load_chain();
  }
  if (special_->is_charted) chart();
  if (special_->conveyor && parts_.size() >= places_) special_->conveyor->put_on();
  tell_supplier();
}

void Buffer::cancel(const Cancellation& cancellation, std::uint32_t count) {
  if (!special_->orphans) special_->orphans = std::make_unique<Orphans>();
  special_->orphans->add(cancellation, count);
  Shelf& shelf = bay()->shelf_for({.by_number = true});
  for (Lot* lot = shelf.find_called(cancellation.number);
       lot != nullptr && lot->first().buffer == this &&
       special_->orphans->strike_off(lot->first().waiting.part);
       lot = shelf.find_called(cancellation.number))
    section_.census.count_discarded(bay()->take(&shelf, lot).part);
}

void Buffer::chart() const {
  if (time() <= section_.observation.gantt_to)
    record(LevelChange{position_, std::min(parts_.size(), places_), time() / second});
}

void Buffer::offer_ready_part() {
  if (!special_->is_contested) return line_up();
  const Note ready(Note::Kind::ready, section_.layout.buffers[position_].slot);
  section_.agenda.defer(Stage::parts, Agenda::Group::arriving, position_, ready);
}

void Buffer::line_up() {
  const Part part = parts_[ready_++];
  if (special_->leaving != nullptr && (*special_->leaving)[part.product]) {
    take();
    section_.census.count_out(part);
  } else if (special_->orphans && special_->orphans->strike_off(part)) {
    take();
    section_.census.count_discarded(part);
  } else if (special_->bay) {
    special_->bay->put({{part, time(), section_.next_ticket()}, this});
  } else if (wanted_ > 0) {
    hand_over(take());
  }
}

void Buffer::note_at_end(Part part) {
  if (part.is_product) holds_products_ = 1;
  record_holding(part, position_, true, !section_.layout.sequence.empty());
}

std::uint64_t Buffer::report() {
  account();
  if (bay() != nullptr)
    bay()->report_once([](const Item& item) { item.buffer->note_at_end(item.waiting.part); });
  for (std::uint32_t i = bay() != nullptr ? ready_ : 0; i < parts_.size(); ++i) note_at_end(parts_[i]);
  record(BufferRecord{position_, peak_, parts_.size(), holds_products_ != 0, places_ == unlimited, area_,
                      special_ ? special_->last_empty : 0});
  return parts_.size();
}

}  // namespace simwarp::line
