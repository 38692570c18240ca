#include "models/line/results/lead_times.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace simwarp::line {
namespace {

constexpr std::uint64_t most_exact = 16384;
constexpr unsigned bucket_bits = 10;

double percentile(const std::vector<std::pair<Micros, double>>& sorted, double count, double share) {
  const double place = share * (count - 1);
  const auto at_rank = [&](double rank) {
    for (const auto& [time, times] : sorted) {
      rank -= times;
      if (rank < 0) return time;
    }
    return sorted.back().first;
  };
  const double below = std::floor(place);
  const Micros low = at_rank(below);
  return low + (place - below) * (at_rank(below + 1) - low);
}

/// The least of 1, 2, 5, 10, 20, ... that is at least `width`.
double round_width(double width) {
  for (double decade = 1;; decade *= 10) {
    for (const double step : {1.0, 2.0, 5.0}) {
      if (step * decade >= width) return step * decade;
    }
  }
}

}  // namespace

void LeadTimes::add(Micros time) {
  if (count_++ == 0) first_ = time;
  sum_ += time - first_;
  squares_ += (time - first_) * (time - first_);
  min_ = std::min(min_, time);
  max_ = std::max(max_, time);
  if (count_ <= most_exact) {
    exact_.push_back(time);
    return;
  }
  if (!exact_.empty()) {
    for (const Micros earlier : std::exchange(exact_, {})) add_to_bucket(earlier);
  }
  add_to_bucket(time);
}

// A double's exponent is the octave, and the top bits of its fraction the bucket.
void LeadTimes::add_to_bucket(Micros time) {
  const std::uint64_t key =
      (std::bit_cast<std::uint64_t>(time + 1) - std::bit_cast<std::uint64_t>(1.0)) >> (52 - bucket_bits);
  const std::size_t octave = key >> bucket_bits;
  if (octave >= octaves_.size()) octaves_.resize(octave + 1);
  if (octaves_[octave].empty()) octaves_[octave].resize(std::size_t{1} << bucket_bits);
  Bucket& bucket = octaves_[octave][key & ((1U << bucket_bits) - 1)];
  bucket.sum += time;
  ++bucket.count;
}

std::vector<std::pair<Micros, double>> LeadTimes::sorted() const {
  std::vector<std::pair<Micros, double>> times;
  times.reserve(exact_.size());
  for (const Micros time : exact_) times.emplace_back(time, 1);
  std::sort(times.begin(), times.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  for (const std::vector<Bucket>& octave : octaves_) {
    for (const Bucket& bucket : octave) {
      if (bucket.count > 0)
        times.emplace_back(std::clamp(bucket.sum / bucket.count, min_, max_), bucket.count);
    }
  }
  return times;
}

LeadTime LeadTimes::summary() const {
  const double nan = std::nan("");
  if (count_ == 0) return {nan, nan, nan, nan, nan, nan};
  const auto count = static_cast<double>(count_);
  const double variance = count_ > 1 ? std::max(0.0, squares_ - sum_ * sum_ / count) / (count - 1) : nan;
  const auto times = sorted();
  return {(first_ + sum_ / count) / second,
          std::sqrt(variance) / second,
          min_ / second,
          max_ / second,
          percentile(times, count, 0.5) / second,
          percentile(times, count, 0.95) / second};
}

LeadTimeHistogram LeadTimes::histogram(std::uint32_t most_bins) const {
  if (count_ == 0 || most_bins == 0) return {};
  // Bins start at a multiple of their width, which may take one more. None is finer than a few buckets.
  const double width = round_width(std::max((max_ - min_) / std::max(1U, most_bins - 1), max_ / 200));
  const Micros start = std::floor(min_ / width) * width;
  const auto bin_of = [&](Micros time) {
    return std::min<std::size_t>(static_cast<std::size_t>((time - start) / width), most_bins - 1);
  };
  LeadTimeHistogram histogram{start / second, width / second, std::vector<double>(bin_of(max_) + 1)};
  for (const auto& [time, count] : sorted()) histogram.counts[bin_of(time)] += count;
  return histogram;
}

}  // namespace simwarp::line
