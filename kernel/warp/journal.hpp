// The undo log for small LPs that have only handlers: one for the whole rank, written from front to back.
//
// Copying such an LP before every step costs less than keeping a history for each, and nothing need be
// replayed. An LP's records are chained through its own images. Fossils go a page at a time, unread.
#pragma once

#include <simwarp/kernel/queue/slab.hpp>
#include <simwarp/kernel/warp/undone.hpp>
#include <simwarp/lp/lp.hpp>

#include <cstddef>
#include <cstring>
#include <vector>

namespace simwarp::detail {

class Journal {
 public:
  /// Once this is false, only a rollback can make it true again.
  static bool suits(const Lp& lp) {
    return lp.scheduler == nullptr && lp.heap.in_first_chunk() && lp.heap.first_chunk_size() <= largest_image;
  }

  Journal() = default;
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  /// Before the step. Takes over the payload.
  void open(Lp& lp, const Event& message, std::uint32_t edition) {
    // Whole cache lines are copied, inline; no two LPs share one.
    const auto* lines = reinterpret_cast<const std::byte*>(&lp) - offset_in_line(lp);
    const std::size_t size = lp.heap.first_chunk_size();
    const std::size_t copied = (offset_in_line(lp) + size + line - 1) / line * line;
    auto* record = reinterpret_cast<Record*>(reserve(sizeof(Record) + copied, message.key.stamp()));
    std::memcpy(record->message_without_key, &message.edition, sizeof record->message_without_key);
    record->image_size = static_cast<std::uint32_t>(size);
    record->edition = edition;
    std::byte* copy = record->image();
    for (const std::byte* end = lines + copied; lines != end; lines += line, copy += line) {
      std::memcpy(copy, lines, line);
      __asm__("" : "+r"(copy));  // keeps the compiler from making the loop a call
    }
    lp.undo_link = record;
    if (message.is_long()) [[unlikely]]
      adopt_payload(message);
  }

  /// After the step.
  void close(const Lp& lp, Outbox& outbox) {
    auto* record = static_cast<Record*>(lp.undo_link);
    record->sent_count = static_cast<std::uint32_t>(outbox.size());
    Sent* sent = &record->only_sent;
    if (outbox.size() > 1) {
      sent = record->all_sent =
          reinterpret_cast<Sent*>(reserve(outbox.size() * sizeof(Sent), lp.last_step.stamp()));
    }
    for (const Event& event : outbox) *sent++ = {event.key.time, event.key.target, event.key.count};
  }

  /// Undoes the LP's last step.
  static void undo(Lp& lp, Undone& undone);

  void collect_fossils(Stamp gvt);

  std::size_t bytes() const { return bytes_; }

 private:
  static constexpr std::size_t line = 64;
  static constexpr std::size_t largest_image = 1024;
  static constexpr std::size_t page_size = std::size_t{32} << 10;

  /// The rest of the key follows from the step.
  struct Sent {
    Time time;
    std::uint32_t target;
    std::uint32_t count;
  };

  struct Record {
    std::byte message_without_key[sizeof(Event) - sizeof(Key)];  // the key stays in the LP
    std::uint32_t image_size;
    std::uint32_t edition;
    std::uint32_t sent_count;
    union {
      Sent only_sent;
      Sent* all_sent;
    };

    std::byte* image() { return reinterpret_cast<std::byte*>(this + 1); }
  };

  struct Page {
    Slab memory;
    std::size_t size;
    Stamp latest;
    std::vector<Event> long_messages;
  };

  static std::size_t offset_in_line(const Lp& lp) { return reinterpret_cast<std::uintptr_t>(&lp) % line; }

  std::byte* reserve(std::size_t bytes, Stamp stamp) {
    if (static_cast<std::size_t>(limit_ - top_) < bytes) [[unlikely]]
      turn_page(bytes);
    if (latest_ < stamp) [[likely]]
      latest_ = stamp;
    return std::exchange(top_, top_ + bytes);
  }

  void turn_page(std::size_t bytes);
  void adopt_payload(const Event& message);

  std::byte* top_ = nullptr;
  std::byte* limit_ = nullptr;
  Stamp latest_;  // on the last page
  std::size_t bytes_ = 0;
  std::vector<Page> pages_;
  std::vector<Slab> spare_;
};

}  // namespace simwarp::detail
