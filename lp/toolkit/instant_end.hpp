// Acting once an instant is otherwise over, in all LPs. What is decided then cannot depend on how a model is
// cut into LPs, as it does when a call within one LP races with a message from another.
#pragma once

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/message/send.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace simwarp {
namespace detail {

/// Depths are divided into rounds, and a later stage has rounds that are longer. The stages' rounds are set
/// apart a little, so that no two begin together. An instant that needs very many gets short ones.
constexpr std::uint32_t depth_of_next_round(std::uint32_t depth, unsigned stage) {
  if (depth >= 3U << 30) return depth + 1;
  const bool is_late = depth >= 1U << 31;
  const std::uint32_t length = 1U << (is_late ? 10 : std::array{14, 22, 26}.at(stage));
  const std::uint32_t offset = stage << (is_late ? 8 : 12);
  return ((std::max(depth, offset) - offset) | (length - 1)) + 1 + offset;
}

}  // namespace detail

/// Whether a process of this LP has a notice for the present time. An LP whose messages all take time can
/// tell by this when its instant is over.
inline bool has_notice_now() {
  const detail::Lp& lp = detail::running_lp();
  return lp.next_notice() == lp.now();
}

/// Sends `message` to this LP, for the present time. It comes after all notices of the instant and all
/// messages with no delay, in every LP, and after all that was sent like this at a lower `stage`, 0 to 2.
template <detail::Transferable Message>
void send_at_end_of_instant(const Message& message, unsigned stage = 0) {
  if (stage > 2) throw SchedulingError("the end of an instant has the stages 0, 1 and 2");
  const detail::Lp& lp = detail::running_lp();
  send(lp.id(), message);
  detail::context.run->outbox.end()[-1].key.depth = detail::depth_of_next_round(lp.last_step.depth, stage);
}

/// Stands in for those messages in an LP that knows by itself when its instant is over. It gives the stages
/// in the order in which the messages would come, also in an instant so long that a higher stage must go
/// first.
class InstantRounds {
 public:
  void ask_for(unsigned stage) {
    if (const Time now = detail::running_lp().now(); std::exchange(instant_, now) != now) depth_ = 0;
    due_.at(stage) = detail::depth_of_next_round(depth_, stage);
  }
  /// Only while one is asked for.
  unsigned take_next() {
    auto* const next = std::ranges::min_element(due_);
    depth_ = std::exchange(*next, not_due);
    return static_cast<unsigned>(next - due_.begin());
  }

 private:
  static constexpr std::uint32_t not_due = UINT32_MAX;

  Time instant_ = 0;
  std::uint32_t depth_ = 0;
  std::array<std::uint32_t, 3> due_{not_due, not_due, not_due};
};

}  // namespace simwarp
