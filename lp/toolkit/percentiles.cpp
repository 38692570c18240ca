#include <simwarp/detail/lp/toolkit/percentiles.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace simwarp {
namespace {

constexpr std::uint64_t most_exact = 16384;
constexpr unsigned bucket_bits = 10;
constexpr double too_few = std::numeric_limits<double>::quiet_NaN();

}  // namespace

void Percentiles::add(double value) {
  if (!(value >= 0 && std::isfinite(value))) throw Error("Percentiles needs finite values of 0 or more");
  if (count_++ == 0) first_ = value;
  sum_ += value - first_;
  squares_ += (value - first_) * (value - first_);
  min_ = std::min(min_, value);
  max_ = std::max(max_, value);
  if (count_ <= most_exact) {
    exact_.push_back(value);
    return;
  }
  if (!exact_.empty()) {
    for (const double earlier : std::exchange(exact_, {})) add_to_bucket(earlier);
  }
  add_to_bucket(value);
}

// A double's exponent is the octave, and the top bits of its fraction the bucket.
void Percentiles::add_to_bucket(double value) {
  const std::uint64_t key =
      (std::bit_cast<std::uint64_t>(value + 1) - std::bit_cast<std::uint64_t>(1.0)) >> (52 - bucket_bits);
  const std::size_t octave = key >> bucket_bits;
  if (octave >= octaves_.size()) octaves_.resize(octave + 1);
  if (octaves_[octave].empty()) octaves_[octave].resize(std::size_t{1} << bucket_bits);
  Bucket& bucket = octaves_[octave][key & ((1U << bucket_bits) - 1)];
  bucket.sum += value;
  ++bucket.count;
}

std::vector<std::pair<double, double>> Percentiles::sorted() const {
  std::vector<std::pair<double, double>> values;
  values.reserve(exact_.size());
  for (const double value : exact_) values.emplace_back(value, 1);
  std::sort(values.begin(), values.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  for (const std::vector<Bucket>& octave : octaves_) {
    for (const Bucket& bucket : octave) {
      if (bucket.count > 0)
        values.emplace_back(std::clamp(bucket.sum / bucket.count, min_, max_), bucket.count);
    }
  }
  return values;
}

double Percentiles::mean() const {
  return count_ > 0 ? first_ + sum_ / static_cast<double>(count_) : too_few;
}

double Percentiles::deviation() const {
  const auto count = static_cast<double>(count_);
  return count_ > 1 ? std::sqrt(std::max(0.0, squares_ - sum_ * sum_ / count) / (count - 1)) : too_few;
}

double Percentiles::min() const { return count_ > 0 ? min_ : too_few; }

double Percentiles::max() const { return count_ > 0 ? max_ : too_few; }

double Percentiles::percentile(double share) const {
  if (!(share >= 0 && share <= 1)) throw Error("a percentile needs a share from 0 to 1");
  if (count_ == 0) return too_few;
  const auto values = sorted();
  const auto at_rank = [&](double rank) {
    for (const auto& [value, times] : values) {
      rank -= times;
      if (rank < 0) return value;
    }
    return values.back().first;
  };
  const double place = share * (static_cast<double>(count_) - 1);
  const double below = std::floor(place);
  const double low = at_rank(below);
  return low + (place - below) * (at_rank(below + 1) - low);
}

}  // namespace simwarp
