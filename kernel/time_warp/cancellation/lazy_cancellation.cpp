#include <simwarp/detail/kernel/time_warp/cancellation/lazy_cancellation.hpp>

#include <algorithm>
#include <utility>

namespace simwarp::detail {
namespace {

constexpr auto later_deadline = [](const auto& a, const auto& b) { return b.deadline < a.deadline; };

bool is_repeat(const Event& event, const Event& before) {
  return event.key == before.key && event.type == before.type && !event.is_long() && !before.is_long() &&
         event.payload() == before.payload();
}

}  // namespace

void LazyCancellation::await_repeats(std::uint32_t slot, std::vector<Sent>& sent) {
  if (sent.empty()) return;
  list_of_.resize(slots_, none);
  if (list_of_[slot] == none) {
    if (free_lists_.empty()) {
      free_lists_.push_back(static_cast<std::uint32_t>(lists_.size()));
      lists_.emplace_back();
    }
    list_of_[slot] = free_lists_.back();
    free_lists_.pop_back();
  }
  std::vector<Sent>& list = lists_[list_of_[slot]];
  list.insert(list.end(), sent.begin(), sent.end());
  sent.clear();
  remind(slot);
}

std::size_t LazyCancellation::confirm(std::uint32_t slot, Outbox& outbox) {
  std::vector<Sent>& list = lists_[list_of_[slot]];
  std::size_t repeats = 0;
  for (Event& event : outbox) {
    if (list.empty() || !is_repeat(event, list.back().message)) break;
    event.edition = list.back().message.edition;
    list.pop_back();
    ++repeats;
  }
  if (repeats < outbox.size() || list.empty()) cancel_all(slot);
  return repeats;
}

void LazyCancellation::cancel_overdue(Stamp next_step) {
  while (!reminders_.empty() && !(next_step < reminders_.front().deadline)) {
    const std::uint32_t slot = reminders_.front().slot;
    std::pop_heap(reminders_.begin(), reminders_.end(), later_deadline);
    reminders_.pop_back();
    if (list_of_[slot] == none) continue;
    next_step < lists_[list_of_[slot]].back().deadline() ? remind(slot) : cancel_all(slot);
  }
  first_deadline_ = reminders_.empty() ? Stamp::end_of(forever) : reminders_.front().deadline;
}

void LazyCancellation::remind(std::uint32_t slot) {
  reminders_.push_back({lists_[list_of_[slot]].back().deadline(), slot});
  std::push_heap(reminders_.begin(), reminders_.end(), later_deadline);
  first_deadline_ = reminders_.front().deadline;
}

void LazyCancellation::cancel_all(std::uint32_t slot) {
  free_lists_.push_back(std::exchange(list_of_[slot], none));
  std::vector<Sent>& list = lists_[free_lists_.back()];
  for (const Sent& sent : list)
    anti_messages.push_back({sent.message.key, sent.message.edition - 1, 0, 0, {}});
  list.clear();
}

}  // namespace simwarp::detail
