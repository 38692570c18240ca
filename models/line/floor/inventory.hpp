// A stock of components that is refilled in bins, on a schedule, or under continuous review: at or below one
// level, it orders up to another.
#pragma once

#include <cstdint>

#include "models/line/floor/section.hpp"
#include "models/line/floor/variates.hpp"

namespace simwarp::line {

class Inventory final : public Provider {
 public:
  Inventory(Section& section, std::uint32_t index);

  /// Hands out what there is. The claim is answered when the rest, the backlog, has come.
  void request(const Request& claim, std::uint32_t call) override;
  /// Bins have been put down.
  void release(const Request& bins) override;
  void report() override;

 private:
  struct Claim {
    Request request;  // with the count that it still lacks
    std::uint32_t call;
    Micros since;
  };

  void call_bins(std::int64_t drawn, std::uint32_t row);
  void account_for(const Claim& claim);
  std::int64_t position() const { return on_hand_.level() + on_order_ - backlog_.level(); }
  void serve();
  void reorder();
  void order(std::int64_t count, Micros lead_time);
  Task receive(std::int64_t count);

  Section& section_;
  const Stock& stock_;
  Variates lead_times_;
  Fifo<Claim> claims_;
  Gauge on_hand_;
  Gauge backlog_;
  std::int64_t on_order_ = 0;
  std::uint64_t orders_ = 0;
  std::int64_t drawn_ = 0;  // in the window
  std::int64_t opening_position_ = 0;
  std::int64_t drawn_of_bin_ = 0;  // that is open
  Micros starved_ = 0;
  std::uint32_t index_;
};

}  // namespace simwarp::line
