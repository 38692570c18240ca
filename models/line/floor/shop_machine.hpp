// A machine of a picked station. It works by recipe, on one part or a batch, and hands them on one by one.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "models/line/floor/bay.hpp"
#include "models/line/floor/tooling.hpp"
#include "models/line/floor/upkeep.hpp"

namespace simwarp::line {

class ShopMachine : public Machine {
 public:
  ShopMachine(Picker& picker, std::uint32_t slot, std::uint32_t its_number);

  /// Begins on its load. A part that comes back needs no stock.
  void start(bool is_rework);

  /// The part before has left. Offers the next finished one, and returns false if there is none.
  bool hand_on_next();
  /// On a paced line: gives up its finished part to the next station.
  std::optional<Part> pass_out();
  bool has_finished_parts() const { return !finished_.empty(); }
  Part leaving_part() const { return leaving_; }

  bool can_run() const { return !is_down() && !(upkeep_ && upkeep_->holds_up()); }
  bool must_change_over(const Recipe& next, Part part) const;
  bool has_job() const { return has_job_; }
  bool awaits_carrier() const { return awaited_carrier_ != none; }

  // For its Upkeep.
  bool can_be_serviced() const { return !is_operating_ && !is_down(); }
  void begin_service() { set_in_service(true); }
  void end_service();

  void come_up(Micros life) override;
  std::uint64_t report(Standing& standing) override;

  std::vector<Waiting> load;
  const Recipe* recipe = nullptr;  // null for a part that only passes through
  Micros free_since = 0;
  const std::uint32_t number;  // among the machines of its station

 private:
  Switch turn() override { return perform(take_jobs()); }
  void prefetch() const noexcept override {}
  Task take_jobs();
  Task take_carriers();
  Task operate();
  Micros change_over();
  Micros draw_cycle();
  Micros draw_attended();
  void sort_out();
  void finish(Part part);
  Part next_finished();
  void free_carriers();

  Picker& picker_;
  Tooling& tooling_;
  std::unique_ptr<Upkeep> upkeep_;
  Fifo<Part> finished_;
  Part leaving_{};
  Part came_off_{};  // the carriers that are free once `leaving_` has gone
  Micros loaded_at_ = 0;
  std::uint32_t set_up_for_ = none;
  std::uint32_t awaited_carrier_ = none;
  bool has_job_ = false;
  bool is_rework_ = false;
  bool is_operating_ = false;
  bool awaits_service_ = false;
  bool blocks_on_buffer_ = false;
};

}  // namespace simwarp::line
