#include "models/line/plant/folds.hpp"

#include <algorithm>

namespace simwarp::line {

Folds::Folds(std::vector<Fold> folds, std::shared_ptr<const FoldedText> text)
    : all_(std::move(folds)), text_(std::move(text)) {
  std::uint32_t folded = 0;
  for (Fold& fold : all_) {
    fold.first = fold.station + folded + 1;
    folded += fold.count;
    begun_before_.resize((fold.first >> block_bits) + 1, static_cast<std::uint32_t>(&fold - all_.data()));
  }
  begun_before_.push_back(static_cast<std::uint32_t>(all_.size()));
}

const Fold* Folds::after(std::uint32_t station) const {
  const auto found = std::ranges::lower_bound(all_, station, {}, &Fold::station);
  return found != all_.end() && found->station == station ? &*found : nullptr;
}

const Fold* Folds::last_begun(std::uint32_t position) const {
  if (empty()) return nullptr;
  const std::size_t block = std::min<std::size_t>(position >> block_bits, begun_before_.size() - 2);
  const auto next =
      std::ranges::upper_bound(all_.begin() + begun_before_[block], all_.begin() + begun_before_[block + 1],
                               position, {}, &Fold::first);
  return next == all_.begin() ? nullptr : &next[-1];
}

const Fold* Folds::holding(std::uint32_t position) const {
  const Fold* fold = last_begun(position);
  return fold != nullptr && fold->holds(position) ? fold : nullptr;
}

std::uint32_t Folds::folded_before(std::uint32_t station) const {
  const auto next = std::ranges::lower_bound(all_, station, {}, &Fold::station);
  return next == all_.begin() ? 0 : folded_up_to(next[-1]);
}

std::uint32_t Folds::find_station(std::uint32_t position) const {
  const Fold* fold = last_begun(position);
  return fold == nullptr ? position : position < fold->end() ? fold->station : position - folded_up_to(*fold);
}

}  // namespace simwarp::line
