#include "models/line/floor/buffer.hpp"

#include <algorithm>
#include <tuple>

#include "models/line/floor/bay.hpp"
#include "models/line/floor/gate.hpp"
#include "models/line/floor/handover.hpp"
#include "models/line/floor/kit.hpp"

namespace simwarp::line {
namespace {

constexpr auto came_later = [](const auto& a, const auto& b) {
  return std::tie(a.ticket, a.link) > std::tie(b.ticket, b.link);
};

bool is_one_of_a_choice(const Flow& flow, std::uint32_t supply) {
  const auto takers = flow.takers(supply);
  return std::any_of(takers.begin(), takers.end(), [&](Flow::Taker taker) {
    return flow.choices({1, taker.need}).size() > 1;
  });
}

}  // namespace

/// Makes each part ready when its travel is over.
class Buffer::Conveyor : public Process {
 public:
  Conveyor(Buffer& buffer, Micros travel_time) : travel(travel_time), buffer_(buffer) {}

  const Micros travel;

 private:
  std::uint32_t arrived() const { return buffer_.ready_ + buffer_.special_->lining_up; }

  Task body() override {
    const Fifo<Micros>& ready_at = buffer_.special_->ready_at;
    for (;;) {
      while (arrived() < ready_at.size() && ready_at[arrived()] != never) {
        co_await hold(ready_at[arrived()] - time());
        buffer_.offer_ready_part();
        buffer_.section_.settle();
      }
      co_await passivate();
    }
  }

  Buffer& buffer_;
};

Buffer::Buffer(Section& section, std::uint32_t position, const AllStations& stations)
    : section_(section), accounted_to_(section.warmup), position_(position) {
  const Flow& flow = section.layout.flow;
  const Station* station = flow.is_source(supply()) ? nullptr : &stations[position];
  const Micros travel = station != nullptr ? station->details->travel : 0;
  const bool may_drain_daily =
      section.layout.period > 0 && (station == nullptr || station->buffer_after == unlimited);
  const bool is_plain_input = flow.has_plain_input(flow.takers(supply()).front().station);
  if (travel > 0 || may_drain_daily || !is_plain_input) {
    special_ = std::make_unique<Special>();
    special_->is_plain_input = is_plain_input;
    special_->is_contested = !is_plain_input && flow.has_choice(flow.takers(supply()).front().station);
    special_->is_timed = travel > 0 || is_one_of_a_choice(flow, supply());
    if (travel > 0) special_->conveyor = std::make_unique<Conveyor>(*this, travel);
  }
  if (station == nullptr) return;
  constexpr std::uint32_t most_reserved = 16;
  places_ = station->buffer_after;
  parts_.reserve(std::max(station->start_with,
                          std::min(std::min(places_, most_reserved) + station->machines, most_reserved)));
  if (station->start_with > 0) fill_at_start(stations);
}

Buffer::~Buffer() = default;

void Buffer::fill_at_start(const AllStations& stations) {
  Gate gate = Gate::for_starting_parts(section_, position_, stations);
  for (const std::uint32_t count = stations[position_].start_with; ready_ < count; ++ready_) {
    parts_.push(gate.admit());
    if (special_ && special_->is_timed) special_->ready_at.push(0);
  }
}

void Buffer::connect() {
  const Flow& flow = section_.layout.flow;
  if (!special_ || special_->is_plain_input)
    plain_taker_ = section_.cell_at(section_.layout.first_taker_of(position_));
  if (plain_taker_ != nullptr && plain_taker_->loads_in_turn()) plain_taker_ = nullptr;  // it gets notes
  if (!flow.is_source(supply())) supplier_ = section_.cell_at(position_);
}

void Buffer::hand_over_elsewhere(Part part) {
  const Layout& layout = section_.layout;
  section_.post(layout.cells.at(layout.first_taker_of(position_)), Note::Kind::load, part);
}

Bay& Buffer::bay() {
  if (!special_->bay)
    special_->bay = std::make_unique<Bay>(section_, this, section_.layout.flow.products_leaving(supply()));
  return *special_->bay;
}

void Buffer::offer_starting_parts() {
  if (!special_ || !special_->bay) return;
  for (std::uint32_t count = std::exchange(ready_, 0); count > 0; --count) offer_ready_part();
}

void Buffer::time_new_part() {
  if (parts_.size() == 1) special_->last_empty = time();
  Conveyor* conveyor = special_->conveyor.get();
  if (conveyor == nullptr) {
    if (special_->is_timed) special_->ready_at.push(time());
    offer_ready_part();
  } else if (parts_.size() > places_) {
    special_->ready_at.push(never);
  } else {
    special_->ready_at.push(time() + conveyor->travel);
    schedule(conveyor);
  }
}

void Buffer::time_after_take() {
  if (!special_->is_timed) return;
  special_->ready_at.pop();
  if (special_->conveyor && parts_.size() >= places_) {
    special_->ready_at[places_ - 1] = time() + special_->conveyor->travel;
    schedule(*special_->conveyor);
  }
}

void Buffer::enlist(Kit& kit, std::uint32_t link, std::uint64_t ticket) {
  special_->waiters.push_back({ticket, link, &kit});
  std::push_heap(special_->waiters.begin(), special_->waiters.end(), came_later);
}

void Buffer::offer_ready_part() {
  ++special_->lining_up;
  if (!special_->is_contested) return line_up();
  const Note ready{Note::Kind::ready, section_.layout.buffers.at(position_).slot};
  section_.arbiter().add(Stage::parts, Turn::arriving, supply(), ready);
}

// Parts become ready one at a time, so no taker can take two ahead of one that has waited longer.
void Buffer::line_up() {
  --special_->lining_up;
  ++ready_;
  if (special_->bay) return special_->bay->put(parts_[ready_ - 1]);
  if (special_->is_plain_input) {
    if (wanted_ > 0) hand_over(take());
    return;
  }
  std::vector<Waiter>& waiters = special_->waiters;
  while (ready_ > 0 && !waiters.empty()) {
    std::pop_heap(waiters.begin(), waiters.end(), came_later);
    const Waiter first = waiters.back();
    waiters.pop_back();
    first.kit->call(first.link, first.ticket);
  }
}

std::uint64_t Buffer::report() {
  account();
  bool holds_products = false;
  const auto note = [&](Part part) {
    holds_products = holds_products || part.is_product;
    record_carriers(part, position_, true);
  };
  const bool has_bay = special_ && special_->bay;
  if (has_bay) special_->bay->for_each_part(note);
  for (std::uint32_t i = has_bay ? ready_ : 0; i < parts_.size(); ++i) note(parts_[i]);
  record(BufferRecord{position_, peak_, parts_.size(), holds_products, places_ == unlimited, area_,
                      special_ ? special_->last_empty : 0});
  return parts_.size();
}

}  // namespace simwarp::line
