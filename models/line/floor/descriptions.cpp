#include "models/line/floor/descriptions.hpp"

#include <ranges>

namespace simwarp::line {
namespace {

constexpr auto last_few = std::views::reverse | std::views::take(16);  // like stations mostly stand together

}  // namespace

const Law* Descriptions::keep(const Distribution& time) {
  if (!time) return nullptr;
  for (const Distribution& known : times_ | last_few) {
    if (*known.law() == *time.law()) return known.law();
  }
  return times_.emplace_back(time.detached()).law();
}

const Failures* Descriptions::keep_failures(const Station& station, std::uint32_t crew) {
  if (!station.mtbf) return nullptr;
  const Law* life = keep(station.mtbf);
  const Law* repair = keep(station.mttr);
  for (const auto& known : failures_ | last_few) {
    if (known->life == life && known->repair == repair && known->crew == crew) return known.get();
  }
  return failures_.emplace_back(std::make_unique<Failures>(life, repair, crew)).get();
}

void Descriptions::keep_name(std::string_view name) {
  names_ += name;
  name_ends_.push_back(static_cast<std::uint32_t>(names_.size()));
}

std::string_view Descriptions::name(std::uint32_t number) const {
  const std::uint32_t start = number == 0 ? 0 : name_ends_[number - 1];
  return std::string_view(names_).substr(start, name_ends_[number] - start);
}

}  // namespace simwarp::line
