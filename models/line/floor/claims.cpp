#include "models/line/floor/claims.hpp"

#include "models/line/floor/section.hpp"

namespace simwarp::line {

Claims::Claims(Section& section, std::uint32_t station)
    : section_(section), address_(section.enrol(*this)), station_(station) {}

void Claims::make(std::uint32_t provider, std::uint32_t count, std::uint32_t job) {
  ++made_;
  last_provider_ = provider;
  section_.post(section_.layout.providers[provider], Note::Kind::request, Request(count, station_, address_),
                tag_of_call(job));
}

void Claims::answer(const Note& note) {
  last_provider_ = note.carried<Request>().count;
  grants_.try_give();
}

Awaited Claims::last_awaited() const {
  const Layout& layout = section_.layout;
  if (last_provider_ == none) return {};
  if (last_provider_ >= layout.stock_provider(0))
    return {Awaited::Kind::stock, last_provider_ - layout.stock_provider(0)};
  return {Awaited::Kind::carrier, last_provider_ - layout.carrier_provider(0)};
}

std::uint32_t Claims::awaited_carrier() const {
  const Awaited last = last_awaited();
  return grants_.waiting_to_take() > 0 && last.kind == Awaited::Kind::carrier ? last.index : none;
}

}  // namespace simwarp::line
