// What a Picker waits for at the end of a run, in which to look for a deadlock.
#include <algorithm>

#include "models/line/floor/buffer.hpp"
#include "models/line/floor/cell.hpp"
#include "models/line/floor/paced_line.hpp"
#include "models/line/floor/picker.hpp"

namespace simwarp::line {

std::uint64_t Picker::report(Standing& standing) {
  std::uint64_t parts = feeders_->collected().parts + (queue_ ? queue_->report(standing) : 0);
  const auto count = [&](Part part) {
    ++parts;
    standing.holds_products = standing.holds_products || part.is_product;
    record_carriers(part, cell.position);
  };
  if (main_) count(main_->part);
  for (std::uint32_t place = 0; place < reworks_.size(); ++place) count(reworks_[place].part);
  record(KitRecord{cell.index, feeders_->collected().products > 0 || has_pallet_, awaits_pallet_});
  tooling.report();

  if (line == nullptr || main_) {
    report_free_machines(standing);
  } else if (const std::uint32_t awaited = line->awaited_station(); awaited == none) {
    standing.working = true;
  } else if (awaited != cell.index) {
    record(Wait{cell.index, Wait::For::pace, awaited});
  } else if (line->is_empty()) {
    const auto lacking =
        std::ranges::find_if(tooling.carriers_taken, [&](auto carrier) { return lacks_carrier(carrier); });
    if (lacking != tooling.carriers_taken.end()) {
      record(Wait{cell.index, Wait::For::carrier, *lacking});
    } else if (has_parts_to_take()) {
      standing.working = true;  // at the next move
    } else {
      report_free_machines(standing);
    }
  }
  report_needs(standing.collecting);
  return parts;
}

bool Picker::has_parts_to_take() const {
  if (!reworks_.empty()) return true;
  if (main_) return feeders_->can_collect_more();
  bool found = raw_ && !awaits_pallet_;
  for (const Tap& tap : taps_)
    tap.bay->for_each_part([&](Part part) { found = found || tap.offers(part.product); });
  return found;
}

void Picker::report_free_machines(Standing& standing) const {
  if (line == nullptr && free_.empty() && out_of_use_.empty()) return;
  const bool is_out_of_use =
      line == nullptr && filling_ == nullptr &&
      std::ranges::none_of(free_, [this](const ShopMachine* each) { return may_load(*each); });
  if ((is_out_of_use && has_parts_to_take()) || alarm_at_ > time() || is_woken_) {
    standing.working = true;
    return;
  }
  if (!main_ && (filling_ != nullptr || (has_batch_steps_ && queue_->bay.size() > 0)))
    record(UnfilledBatch{cell.index});
  if (queue_ && !main_) {
    record(filling_ != nullptr ? Wait{cell.index, Wait::For::step, filling_->recipe->step}
                               : Wait{cell.index, Wait::For::any_step, none});
  } else {
    standing.collecting = true;
  }
}

void Picker::report_needs(bool collects) const {
  const Flow& flow = section_.layout.flow;
  const auto needs = flow.needs(cell.index);
  for (std::uint32_t index = 0; index < needs.size(); ++index) {
    const bool lacks = main_ ? feeders_->lacks(index) : index == 0 && cell.node().from_first_need;
    const auto has_more_coming = [&](std::uint32_t supply) {
      return section_.buffer(supply)->has_travelling_parts();
    };
    if (!collects || !lacks) {
      record(NeedMet{needs[index].id});
    } else if (std::ranges::none_of(flow.choices(needs[index]), has_more_coming)) {
      record(NeedDeclined{needs[index].id});
    }
  }
}

}  // namespace simwarp::line
