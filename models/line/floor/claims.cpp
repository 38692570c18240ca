#include "models/line/floor/claims.hpp"

#include "models/line/floor/section.hpp"

#include <algorithm>

namespace simwarp::line {

Claims::Claims(Section& section, std::uint32_t station)
    : section_(section), address_(section.enrol(*this)), station_(station) {}

void Claims::make(std::uint32_t provider, std::uint32_t count, std::uint32_t job) {
  ++made_;
  open_.push_back(provider);
  last_provider_ = none;
  section_.post(section_.layout.providers[provider], Note::Kind::request, Request(count, station_, address_),
                tag_of_call(job));
}

void Claims::answer(const Note& note) {
  const std::uint32_t provider = note.carried<Request>().count;
  const auto claim = std::ranges::find(open_, provider);
  require_awaited(claim != open_.end());
  open_.erase(claim);
  last_provider_ =
      std::exchange(last_answer_, time()) < time() ? provider : std::min(last_provider_, provider);
  grants_.try_give();
}

Awaited Claims::last_awaited() const {
  const Layout& layout = section_.layout;
  const std::uint32_t provider = open_.empty() ? last_provider_ : open_.front();
  if (provider == none) return {};
  if (provider >= layout.stock_provider(0))
    return {Awaited::Kind::stock, provider - layout.stock_provider(0)};
  return {Awaited::Kind::carrier, provider - layout.carrier_provider(0)};
}

std::uint32_t Claims::awaited_carrier() const {
  const Awaited last = last_awaited();
  return !open_.empty() && last.kind == Awaited::Kind::carrier ? last.index : none;
}

std::uint32_t Claims::awaited_bins() const {
  const std::uint32_t first_stock = section_.layout.stock_provider(0);
  for (const std::uint32_t provider : open_) {
    if (provider >= first_stock && section_.layout.plant.stocks[provider - first_stock].bin > 0)
      return provider - first_stock;
  }
  return none;
}

}  // namespace simwarp::line
