// The memory that optimism may hold on a rank: in its own logs, and in the queues of those it has sent to.
#pragma once

#include <simwarp/detail/lp/event/event.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

namespace simwarp::detail {

class Budget {
 public:
  Budget(std::size_t limit, int ranks)
      : limit_(limit),
        ranks_(static_cast<std::size_t>(ranks)),
        // GVT takes longer on more ranks.
        most_closed_epochs_(6 * static_cast<std::size_t>(std::bit_width(static_cast<unsigned>(ranks - 1)))) {}

  std::size_t limit() const { return limit_; }

  /// From a GVT round: the share of the limit that the fullest rank's model takes, and what all ranks' steps
  /// have sent without being committed.
  void note_others(double memory_share, std::size_t uncommitted) {
    is_crowded_ = memory_share > 0.5;
    uncommitted_anywhere_ = uncommitted;
  }

  /// How much the model may seem to need beyond the limit, in messages that may yet be cancelled.
  std::size_t leeway() const { return limit_ / 4 + (ranks_ > usual_senders ? uncommitted_anywhere_ : 0); }

  /// What is left for logs and snapshots. A quarter of the free memory stays for batches and malloc's own
  /// waste.
  std::size_t for_logs(std::size_t model_bytes) const {
    return (limit_ - std::min(limit_, model_bytes)) / 4 * 3;
  }

  /// Where the step log stops even with memory to spare, so that it stays in the cache and a pause of another
  /// rank does not set a new peak.
  std::size_t most_closed_epochs() const { return most_closed_epochs_; }

  /// A few ranks together may fill a quarter of another. Once some rank is crowded, that holds for them all.
  std::size_t sending_allowance() const {
    return limit_ / 4 / (is_crowded_ ? ranks_ : std::min(ranks_, usual_senders));
  }
  std::size_t may_still_send() const {
    return sending_allowance() - std::min(sending_allowance(), uncommitted_);
  }
  std::size_t uncommitted() const { return uncommitted_; }

  void note_sent(Stamp latest, std::size_t bytes) {
    if (bytes == 0) return;
    uncommitted_ += bytes;
    if (!sendings_.empty() && sendings_.back().bytes < sending_allowance() / 64) {
      sendings_.back() = {std::max(sendings_.back().latest, latest), sendings_.back().bytes + bytes};
    } else {
      sendings_.push_back({latest, bytes});
    }
  }

  void commit(Stamp gvt) {
    std::erase_if(sendings_, [&](const Sending& sending) {
      if (sending.latest < gvt) uncommitted_ -= sending.bytes;
      return sending.latest < gvt;
    });
  }

 private:
  static constexpr std::size_t usual_senders = 4;

  struct Sending {
    Stamp latest;
    std::size_t bytes;
  };

  std::size_t limit_;
  std::size_t ranks_;
  std::size_t most_closed_epochs_;
  std::size_t uncommitted_ = 0;
  std::size_t uncommitted_anywhere_ = 0;
  bool is_crowded_ = false;
  std::vector<Sending> sendings_;
};

}  // namespace simwarp::detail
