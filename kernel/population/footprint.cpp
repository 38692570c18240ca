#include <simwarp/detail/kernel/population/footprint.hpp>

#include <algorithm>
#include <cstring>

namespace simwarp::detail {

void Footprint::before_step(Region::Span watched, std::uint32_t read) {
  watched_ = {watched.begin, std::min(watched.size, copy_.size() - line)};
  read_ = read;
  std::copy_n(watched_.begin, watched_.size, copy_.data());
}

void Footprint::after_step() {
  // A miss takes about as long as prefetching ten lines.
  constexpr float worth_prefetching = 0.1F;
  constexpr float remembered = 128;
  samples_ = std::min(samples_ + 1, remembered);
  const std::size_t skew = reinterpret_cast<std::uintptr_t>(watched_.begin) % line;
  count_ = 0;
  for (std::size_t number = 0; number < most_lines; ++number) {
    const std::size_t from = std::max(number * line, skew) - skew;
    const std::size_t to = std::min((number + 1) * line - skew, watched_.size);
    const bool is_used =
        (read_ >> number & 1) != 0 ||
        (from < to && std::memcmp(watched_.begin + from, copy_.data() + from, to - from) != 0);
    shares_[number] += ((is_used ? 1.0F : 0.0F) - shares_[number]) / samples_;
    if (shares_[number] > worth_prefetching) offsets_[count_++] = static_cast<std::uint16_t>(number * line);
  }
}

}  // namespace simwarp::detail
