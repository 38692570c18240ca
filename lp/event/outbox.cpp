#include <simwarp/detail/lp/event/outbox.hpp>

#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/heap_map.hpp>

#include <iterator>

namespace simwarp::detail {

Outbox::~Outbox() {
  step_ = events_.data();
  discard();
}

void Outbox::discard() {
  for (const Event& event : *this) event.free_payload();
  top_ = step_;
  effects.clear();
}

std::vector<Effect> Outbox::abandon() {
  top_ -= std::min<std::size_t>(size(), 4);
  std::vector<Effect> so_far = std::move(effects);
  discard();
  return so_far;
}

std::vector<Event> Outbox::take_broadcasts() {
  const auto is_broadcast = [](const Event& event) { return event.key.target == Key::all_lps; };
  std::vector<Event> broadcasts;
  std::copy_if(step_, top_, std::back_inserter(broadcasts), is_broadcast);
  top_ = std::remove_if(step_, top_, is_broadcast);
  return broadcasts;
}

std::size_t Outbox::bytes_of_step() {
  std::size_t bytes = 0;
  for (const Event& event : *this) bytes += sizeof event + event.long_size();
  for (const Effect& effect : effects) bytes += sizeof effect + effect.bytes.size();
  return bytes;
}

void Outbox::grow() {
  if (context.lp != nullptr) context.heaps->require_room(bytes_of_step());
  const OutsideHeap outside;
  const std::ptrdiff_t kept = step_ - events_.data();
  const std::ptrdiff_t used = top_ - events_.data();
  events_.resize(2 * events_.size() + most_kept + 8);
  step_ = events_.data() + kept;
  top_ = events_.data() + used;
  limit_ = events_.data() + events_.size();
}

}  // namespace simwarp::detail
