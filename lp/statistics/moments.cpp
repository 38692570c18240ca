#include <simwarp/detail/lp/statistics/moments.hpp>

#include <cmath>

namespace simwarp::detail {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

}  // namespace

void Moments::merge(const Moments& other) {
  if (weight == 0) origin = other.origin;
  const double shift = other.origin - origin;
  if (other.weight != 0) {
    squares += other.squares + shift * (2 * other.offsets + shift * other.weight);
    offsets += other.offsets + shift * other.weight;
    weight += other.weight;
  }
  low = std::min(low, other.low);
  high = std::max(high, other.high);
}

double Moments::mean() const { return weight > 0 ? origin + offsets / weight : undefined; }

double Moments::deviation(double weight_spent_on_mean) const {
  if (weight <= weight_spent_on_mean) return undefined;
  return std::sqrt(std::max(squares - offsets * (offsets / weight), 0.0) / (weight - weight_spent_on_mean));
}

double Moments::min() const { return low <= high ? low : undefined; }

double Moments::max() const { return low <= high ? high : undefined; }

}  // namespace simwarp::detail
