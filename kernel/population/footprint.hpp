// Which cache lines of an LP one kind of step uses, learned from a sample of the steps.
//
// Most steps of a large model find their LP out of the cache. Prefetching all of it would cost more than the
// step, and no layout suits every model. So now and then the lines are compared before and after a step.
#pragma once

#include <simwarp/detail/lp/memory/region.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace simwarp::detail {

class Footprint {
 public:
  static constexpr std::size_t line = 64;
  static constexpr std::size_t most_lines = 32;

  /// Lines count from that of the first byte of `watched`. `read` has a bit for each that the step will only
  /// read, which no comparison shows.
  void before_step(Region::Span watched, std::uint32_t read = 0);
  void after_step();

  [[gnu::always_inline]] void prefetch(const void* first) const {
    const auto base = reinterpret_cast<std::uintptr_t>(first);
    for (std::size_t place = 0; place < count_; ++place)
      __builtin_prefetch(reinterpret_cast<const void*>(base + offsets_[place]));
  }

  bool empty() const { return count_ == 0; }

 private:
  std::size_t count_ = 0;
  std::array<std::uint16_t, most_lines> offsets_{};
  std::array<float, most_lines> shares_{};  // of the recent steps that used each line
  float samples_ = 0;
  Region::Span watched_{};
  std::uint32_t read_ = 0;
  std::array<std::byte, most_lines * line> copy_{};
};

}  // namespace simwarp::detail
