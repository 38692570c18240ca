// Random streams. A stream is a plain value, so it rolls back with the LP that holds it.
#pragma once

#include <simwarp/detail/lp/base/hash.hpp>
#include <simwarp/detail/lp/drawing/logarithm.hpp>
#include <simwarp/detail/lp/drawing/ziggurat.hpp>

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace simwarp {
namespace detail {

/// An argument that is a vector, an array, a span or a list in braces.
struct Numbers : std::span<const double> {
  Numbers(const std::initializer_list<double>& list) : span(list.begin(), list.size()) {}

  template <class Range>
    requires std::convertible_to<const Range&, std::span<const double>>
  Numbers(const Range& range) : span(range) {}
};

}  // namespace detail

/// SplitMix64 (Steele, Lea and Flood, 2014), with an increment of its own for each stream. The drawing
/// procedures have Simula's names and parameters, and throw Error for parameters that make no sense.
class Random {
 public:
  /// A stream fixed by `key` alone. Models use stream() or named_stream(), which follow the run's seed.
  explicit Random(std::uint64_t key);

  /// The basic drawing, strictly between 0 and 1.
  double uniform01() {
    next_log_ = after_other_drawing;
    return unit_at(state_ += increment_ | 1);
  }

  /// With these it is an engine for the standard library's distributions, and for std::shuffle.
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }
  result_type operator()() {
    next_log_ = after_other_drawing;
    return bits_at(state_ += increment_ | 1);
  }

  /// A copy that gives 1 - u wherever this one gives u.
  Random antithetic() const {
    Random twin = *this;
    twin.increment_ ^= 1;
    twin.next_log_ = after_other_drawing;
    return twin;
  }

  /// True with the given probability.
  bool draw(double probability) { return uniform01() < probability; }

  /// A whole number from `low` to `high`, both included.
  std::int64_t randint(std::int64_t low, std::int64_t high) {
    require(low <= high, "randint needs low <= high");
    const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    const auto step = static_cast<std::uint64_t>(uniform01() * (static_cast<double>(span) + 1));
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + (step < span ? step : span));
  }

  double uniform(double low, double high) {
    require(low <= high, "uniform needs low <= high");
    const double value = low + uniform01() * (high - low);
    return value < high ? value : low;
  }

  /// Exponential with the given rate: the mean is 1 / rate.
  double negexp(double rate) {
    require(rate > 0, "negexp needs a rate above 0");
    const double known = next_log_;
    state_ += increment_ | 1;
    const double log_unit = known < 0 ? known : detail::log_of_unit(unit_at(state_));
    next_log_ = known == after_other_drawing ? 0 : detail::log_of_unit(unit_at(state_ + (increment_ | 1)));
    return log_unit * (-1 / rate);
  }

  double normal(double mean, double deviation);

  /// With mean 0 and deviation 1. It is quicker than normal(), but may take more than one basic drawing, and
  /// has no antithetic twin.
  double standard_normal() {
    const auto& widths = detail::ziggurat.widths;
    const double scaled = uniform01() * detail::Ziggurat::layers;
    const auto layer = static_cast<std::size_t>(static_cast<int>(scaled));
    const double x = (2 * (scaled - static_cast<int>(layer)) - 1) * widths[layer];
    if (std::abs(x) < widths[layer + 1]) [[likely]]
      return x;
    return normal_in_wedge_or_tail(static_cast<int>(layer), x);
  }

  /// 0 for a mean of 0 or less.
  std::int64_t poisson(double mean);

  /// The sum of `stages` exponentials, with a mean of 1 / rate for the whole sum. A fraction of a stage
  /// counts as that share of one more, as in Simula; gamma() is the true distribution for such shapes.
  double erlang(double rate, double stages);

  /// The index of the first of the cumulative probabilities above u, or their number if there is none.
  std::size_t discrete(detail::Numbers cumulative);

  /// An index, with a chance in proportion to its weight.
  std::size_t histd(detail::Numbers weights);

  /// Interpolates between the rising `values`, whose cumulative probabilities rise from 0 to 1.
  double linear(detail::Numbers cumulative, detail::Numbers values);

  /// One of the `observed` values, each with the same chance.
  double empirical(detail::Numbers observed);

  /// `mean` and `deviation` are those of the value itself, not of its logarithm.
  double lognormal(double mean, double deviation);
  double gamma(double shape, double scale);
  double weibull(double shape, double scale);
  double triangular(double low, double mode, double high);

 private:
  double normal_in_wedge_or_tail(int layer, double x);

  [[noreturn]] static void refuse(const char* reason);
  static void require(bool holds, const char* reason) {
    if (!holds) [[unlikely]]
      refuse(reason);
  }

  std::uint64_t bits_at(std::uint64_t state) const {
    return detail::scramble(state) ^ ((increment_ & 1) - 1);
  }

  double unit_at(std::uint64_t state) const {
    const std::uint64_t bits = bits_at(state);
    return (static_cast<double>(static_cast<std::int64_t>(bits >> 12)) + 0.5) * 0x1p-52;
  }

  // A stream that gives one negexp after another works out each logarithm a turn early. The values are the
  // same, but the hold that follows need not wait for it.
  static constexpr double after_other_drawing = 1;
  double next_log_ = after_other_drawing;  // below 0 when it is known

  std::uint64_t state_;
  std::uint64_t increment_;  // always used as odd; an even one marks an antithetic stream
};

/// A stream keyed by the run's seed and replication, this LP's id, and `name`. Each further one of that name
/// is independent of those before it; a copy repeats one.
Random stream(std::string_view name);

/// The same without the id, so that the thing it is named after can move to another LP and draw alike.
Random named_stream(std::string_view name);

}  // namespace simwarp
