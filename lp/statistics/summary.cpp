#include <simwarp/detail/lp/statistics/summary.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/base/hash.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace simwarp {

std::string_view Summary::kind_name() const {
  static constexpr std::array names{"counter", "tally", "level", "histogram", "quantiles"};
  return names[static_cast<std::size_t>(kind_)];
}

std::vector<Figure> Summary::figures() const {
  std::vector<Figure> all;
  const auto add = [&all](std::string name, double value) { all.push_back({std::move(name), value}); };
  const bool is_level = kind_ == Kind::level;
  if (!is_level) add("count", moments_.weight);
  if (kind_ == Kind::counter) return all;
  add("mean", moments_.mean());
  add("deviation", moments_.deviation(is_level ? 0 : 1));
  add("min", moments_.min());
  add("max", moments_.max());
  add(is_level ? "integral" : "sum", moments_.sum());
  if (is_level) add("duration", moments_.weight);
  if (kind_ == Kind::quantiles) {
    for (const int percent : {5, 25, 50, 75, 90, 95, 99}) {
      add(fmt::format("p{}", percent), quantile(percent / 100.0));
    }
  }
  return all;
}

double Summary::figure(std::string_view name) const {
  std::string known;
  for (const Figure& figure : figures()) {
    if (figure.name == name) return figure.value;
    known += (known.empty() ? "" : ", ") + figure.name;
  }
  throw Error(fmt::format("the statistic '{}' has no figure '{}', only {}", name_, name, known));
}

double Summary::quantile(double share) const {
  if (kind_ != Kind::quantiles) {
    throw Error(fmt::format("'{}' is a {}, which keeps no quantiles: use Quantiles", name_, kind_name()));
  }
  if (share == 0) return moments_.min();
  if (share == 1) return moments_.max();
  if (share > 0 && share < 1) return std::clamp(sketch_.quantile(share), moments_.min(), moments_.max());
  throw Error(fmt::format("a quantile needs a share from 0 to 1, not {}", share));
}

void Summary::merge(const Summary& other) {
  if (kind_ != other.kind_) {
    throw Error(fmt::format("the name '{}' is used for two kinds of statistic: {} and {}", name_, kind_name(),
                            other.kind_name()));
  }
  if (!std::ranges::equal(cells_, other.cells_, {}, &Cell::upper, &Cell::upper)) {
    throw Error(fmt::format("the histograms named '{}' differ in their bounds", name_));
  }
  moments_.merge(other.moments_);
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) cells_[cell].weight += other.cells_[cell].weight;
  sketch_.merge(other.sketch_);
}

std::uint64_t Summary::digest() const {
  std::uint64_t hash = detail::fold_text(sketch_.hash() + static_cast<std::uint64_t>(kind_), name_);
  const auto add = [&hash](auto... values) {
    ((hash = detail::fold(hash, std::bit_cast<std::uint64_t>(values))), ...);
  };
  add(moments_.weight, moments_.origin, moments_.offsets, moments_.squares, moments_.low, moments_.high);
  for (const Cell& cell : cells_) add(cell.upper, cell.weight);
  return detail::scramble(hash);
}

}  // namespace simwarp
