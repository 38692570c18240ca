#include <simwarp/detail/kernel/population/prefetcher.hpp>

#include <algorithm>

namespace simwarp::detail {

void Prefetcher::turn(bool on, Run& run) {
  is_on_ = on;
  are_tiny_ = run.heaps.bytes <= lps_.size() * 4 * Footprint::line;
  foreseen_ = nullptr;
  run.foresee = on ? foresee : nullptr;
  run.engine = this;
}

void Prefetcher::foresee(void* prefetcher, std::uint32_t lp) {
  auto& self = *static_cast<Prefetcher*>(prefetcher);
  const std::uint32_t slot = self.placement_.slot_of(lp);
  if (slot >= self.lps_.size()) return;
  self.foreseen_ = self.lps_[slot];
  self.for_messages_.front.prefetch(self.foreseen_);
}

std::uint32_t Prefetcher::sample(Lp& lp, const Event* message) {
  Heap::Span front{};
  lp.heap.for_each_span([&](Heap::Span span) { front = front.begin == nullptr ? span : front; });
  const auto line_of = [&](const void* address) {
    const std::uintptr_t number = reinterpret_cast<std::uintptr_t>(address) / Footprint::line -
                                  reinterpret_cast<std::uintptr_t>(front.begin) / Footprint::line;
    return number < Footprint::most_lines ? 1U << number : 0U;
  };
  constexpr std::uint32_t head = 0b111;
  const std::uint32_t scheduler = line_of(lp.scheduler) | line_of(lp.scheduler) << 1;

  Footprints& footprints = message != nullptr ? for_messages_ : for_wakings_;
  footprints.front.before_step(front,
                               head | scheduler | (message != nullptr ? line_of(lp.first_receiver()) : 0));
  footprints.free_block.before_step(lp.heap.next_block());
  message != nullptr ? lp.deliver(*message) : lp.wake();
  footprints.front.after_step();
  footprints.free_block.after_step();

  // It varies, so that it does not fall in with a cycle of the model.
  constexpr std::uint32_t most_between_samples = 2048;
  steps_between_samples_ =
      steps_between_samples_ < most_between_samples ? steps_between_samples_ + 3 : most_between_samples / 2;
  return steps_between_samples_;
}

}  // namespace simwarp::detail
