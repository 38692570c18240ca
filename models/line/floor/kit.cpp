#include "models/line/floor/kit.hpp"

#include <algorithm>

#include "models/line/floor/handover.hpp"

namespace simwarp::line {

Kit::Kit(Section& section, std::uint32_t station)
    : section_(section),
      cell_(section.cell(station)),
      station_(station),
      has_choice_(section.layout.flow.has_choice(station)),
      needs_pallet_(section.layout.needs_pallet(station)) {
  const Flow& flow = section.layout.flow;
  if (flow.node(station).shift != none && flow.shares_a_supply(station))
    shift_ = &section.layout.plant.shifts[flow.node(station).shift];
  if (flow.node(station).from_raw) raw_ = std::make_unique<Gate>(section, station);
  for (const Flow::Need need : flow.needs(station)) {
    terms_.push_back({need.count, need.count, {}});
    for (const std::uint32_t supply : flow.choices(need)) {
      terms_.back().open.emplace_back(0, static_cast<std::uint32_t>(inputs_.size()));
      inputs_.push_back({section.buffer(supply), static_cast<std::uint32_t>(terms_.size() - 1)});
    }
  }
}

void Kit::add_machine() {
  tickets_.push(section_.next_ticket());
  if (tickets_.size() == 1 || machines_down_ > 0) collect();
}

void Kit::count_down(int change) {
  machines_down_ += change;
  if (change < 0) section_.post(section_.layout.kits[station_], Note::Kind::kit_alarm);
}

bool Kit::may_take() {
  if (std::int64_t{tickets_.size()} <= std::max<std::int64_t>(machines_down_, 0)) return false;
  const Micros on = shift_ != nullptr ? shift_->next_on(time()) : time();
  if (on > time() && std::exchange(alarm_at_, on) != on)
    send(id(), at(on), Note{Note::Kind::kit_alarm, section_.layout.kits[station_].slot});
  return on == time();
}

void Kit::add_rework(Part part) {
  reworks_.push(part);
  collect();
}

void Kit::pallet_granted() {
  require_awaited(awaits_pallet_);
  awaits_pallet_ = false;
  if (tickets_.empty()) {  // the machine has taken a rework part instead
    section_.release_pallets(1);
    return;
  }
  add(raw_->admit(), true);
  collect();
}

void Kit::call(std::uint32_t link, std::uint64_t ticket) {
  Term& term = terms_[inputs_[link].term];
  const bool wants = term.missing > 0 && may_take();
  // A later machine may wait now, and takes its own place in the line.
  if (wants && tickets_[0] != ticket) return inputs_[link].buffer->enlist(*this, link, tickets_[0]);
  term.open.emplace_back(0, link);
  std::ranges::push_heap(term.open, std::greater());
  if (wants) collect();
}

void Kit::collect() {
  while (may_take()) {
    if (!reworks_.empty()) {
      tickets_.pop();
      cell_ != nullptr
          ? cell_->load_rework(reworks_.pop())
          : section_.post(section_.layout.cells[station_], Note::Kind::load_rework, reworks_.pop());
      continue;
    }
    bool is_complete = !raw_ || collect_raw();
    for (Term& term : terms_) is_complete = collect(term) && is_complete;
    if (!is_complete) return;

    for (Term& term : terms_) term.missing = term.count;
    section_.build_in(others_);
    has_main_ = false;
    tickets_.pop();
    if (cell_ != nullptr) {
      cell_->load(main_);
    } else {
      section_.post(section_.layout.cells[station_], Note::Kind::load, main_);
    }
  }
}

bool Kit::collect_raw() {
  if (has_main_ || awaits_pallet_) return has_main_;
  if (needs_pallet_) {
    awaits_pallet_ = true;
    section_.claim_pallet(Note::Kind::kit_served, station_, section_.layout.kits[station_].slot);
  } else {
    add(raw_->admit(), true);
  }
  return has_main_;
}

// An input that has enlisted has no part, or it would have called.
bool Kit::collect(Term& term) {
  while (term.missing > 0 && !term.open.empty()) {
    std::ranges::pop_heap(term.open, std::greater());
    auto& [since, link] = term.open.back();
    Buffer& buffer = *inputs_[link].buffer;
    if (!buffer.has_ready_part()) {
      buffer.enlist(*this, link, tickets_[0]);
      term.open.pop_back();
      continue;
    }
    if (term.open.size() > 1 && buffer.ready_since() > since) {
      since = buffer.ready_since();
    } else {
      --term.missing;
      add(buffer.take(), !raw_ && &term == terms_.data());
    }
    std::ranges::push_heap(term.open, std::greater());
  }
  return term.missing == 0;
}

void Kit::add(Part part, bool is_of_main_term) {
  if (is_of_main_term && !has_main_) {
    main_ = part;
    has_main_ = true;
  } else {
    section_.collect_feeder(others_, part, is_of_main_term);
  }
}

std::uint64_t Kit::report() const {
  bool holds_products = others_.products > 0 || (has_main_ && main_.is_product);
  const std::uint32_t position = section_.layout.plant.folds.position_of(station_);
  if (has_main_) record_carriers(main_, position);
  for (std::uint32_t i = 0; i < reworks_.size(); ++i) {
    holds_products = holds_products || reworks_[i].is_product;
    record_carriers(reworks_[i], position);
  }
  record(KitRecord{station_, holds_products, awaits_pallet_});
  const auto needs = section_.layout.flow.needs(station_);
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (terms_[i].missing == 0) record(NeedMet{needs[i].id});
  }
  return others_.parts + reworks_.size() + (has_main_ ? 1 : 0);
}

}  // namespace simwarp::line
