#include <simwarp/kernel/warp/journal.hpp>

#include <algorithm>

namespace simwarp::detail {

Journal::~Journal() { collect_fossils({forever, 0}); }

void Journal::undo(Lp& lp, Undone& undone) {
  auto* record = static_cast<Record*>(lp.undo_link);
  const Key step = lp.last_step;
  const Sent* const first = record->sent_count > 1 ? record->all_sent : &record->only_sent;
  for (const Sent* sent = first; sent != first + record->sent_count; ++sent) {
    const std::uint32_t depth = sent->time == step.time ? step.depth + 1 : 0;
    undone.cancel({sent->time, depth, sent->target, step.target, sent->count, step.time}, record->edition);
  }
  Event& message = undone.inputs.emplace_back();
  message.key = step;
  std::memcpy(reinterpret_cast<std::byte*>(&message) + sizeof(Key), record->message_without_key,
              sizeof record->message_without_key);
  if (message.is_long()) message.set_payload(message.payload());  // the page keeps its own
  std::memcpy(static_cast<void*>(&lp), record->image() + offset_in_line(lp), record->image_size);
  ++undone.steps;
}

void Journal::collect_fossils(Stamp gvt) {
  if (pages_.empty()) return;
  pages_.back().latest = latest_;
  if (latest_ < gvt) top_ = limit_ = nullptr;
  std::erase_if(pages_, [&](Page& page) {
    if (!(page.latest < gvt)) return false;
    for (const Event& message : page.long_messages) {
      bytes_ -= message.long_size();
      message.free_payload();
    }
    bytes_ -= page.size;
    if (page.size == page_size) spare_.push_back(std::move(page.memory));
    return true;
  });
  if (!pages_.empty()) latest_ = pages_.back().latest;
}

void Journal::turn_page(std::size_t bytes) {
  if (!pages_.empty()) pages_.back().latest = latest_;
  const std::size_t size = std::max(bytes, page_size);
  if (size > page_size || spare_.empty()) spare_.push_back(allocate_slab(size));
  pages_.push_back({std::move(spare_.back()), size, {}, {}});
  spare_.pop_back();
  top_ = static_cast<std::byte*>(pages_.back().memory.get());
  limit_ = top_ + size;
  latest_ = {};
  bytes_ += size;
}

void Journal::adopt_payload(const Event& message) {
  pages_.back().long_messages.push_back(message);
  bytes_ += message.long_size();
}

}  // namespace simwarp::detail
