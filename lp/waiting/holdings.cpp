#include <simwarp/detail/lp/waiting/holdings.hpp>

namespace simwarp::detail {

void Holdings::prepare_for(Holding& holding) {
  if (first_free_ == none) {
    slots_.push_back(2 * std::uintptr_t{none} + 1);
    first_free_ = static_cast<std::uint32_t>(slots_.size() - 1);
  }
  if (victims_) victims_->try_emplace({holding.rank, holding.serial}, &holding);
}

const Holdings::Victims& Holdings::victims() {
  if (victims_) return *victims_;
  auto ranked = std::make_unique<Victims>();
  for (std::size_t slot = 0; slot < slots(); ++slot) {
    if (Holding* const holding = in_slot(slot))
      ranked->try_emplace({holding->rank, holding->serial}, holding);
  }
  return *(victims_ = std::move(ranked));
}

}  // namespace simwarp::detail
