// The memory in which a rank logs what it may have to undo: written from front to back, freed in order.
//
// It is divided into epochs. An LP is saved before its first step in each, so nothing of an epoch is needed
// once GVT has passed all its steps, and fossil collection frees it unread.
#pragma once

#include <simwarp/detail/kernel/substrate/queue/slab.hpp>
#include <simwarp/detail/lp/event/event.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace simwarp::detail {

class StepLog {
 public:
  /// Epochs are numbered from 1.
  std::uint64_t epoch() const { return epoch_; }
  bool holds(std::uint64_t epoch) const { return epoch + closed_.size() >= epoch_; }
  std::size_t closed_epochs() const { return closed_.size(); }
  bool empty() const { return bytes_ == 0; }

  /// Aligned to 8 bytes.
  std::byte* reserve(std::size_t bytes) {
    bytes = (bytes + 7) / 8 * 8;
    if (static_cast<std::size_t>(limit_ - top_) < bytes) [[unlikely]]
      turn_page(bytes);
    __builtin_prefetch(top_ + 512, 1);
    __builtin_prefetch(top_ + 576, 1);
    return std::exchange(top_, top_ + bytes);
  }

  /// For every step that relies on the open epoch.
  void note_step(Stamp stamp) {
    if (open_.latest < stamp) open_.latest = stamp;
  }

  void close_epoch();
  std::uint64_t first_needed_epoch(Stamp gvt) const;
  void free_before(std::uint64_t epoch);

  std::size_t bytes() const { return bytes_; }
  std::size_t bytes_of_open_epoch() const { return open_.bytes - static_cast<std::size_t>(limit_ - top_); }

 private:
  struct Epoch {
    std::vector<Slab> pages;
    std::size_t bytes = 0;
    Stamp latest;
  };

  void turn_page(std::size_t bytes);

  std::byte* top_ = nullptr;
  std::byte* limit_ = nullptr;
  std::uint64_t epoch_ = 1;
  std::size_t bytes_ = 0;
  Epoch open_;
  std::deque<Epoch> closed_;
};

}  // namespace simwarp::detail
