// Counts the parts that enter and leave a section's stretch of the plant, and frees what they held.
#pragma once

#include <cstdint>
#include <simwarp/toolkit.hpp>
#include <vector>

#include "models/line/floor/part.hpp"
#include "models/line/floor/records.hpp"

namespace simwarp::line {

class Section;

/// Those that have been collected for one operation.
struct FeederParts {
  std::uint64_t parts = 0;
  std::uint32_t products = 0, pallets = 0;
  std::vector<Part> of_orders;
};

class Census {
 public:
  Census(Section& section, Micros warmup, Micros bin_width) : section_(section), wip_(warmup, bin_width) {}

  // Every part passes one of the first two, and at most one of the next four.
  void count_in(Part part);
  void count_copies(Part part, std::uint32_t copies);
  void count_out(Part part);
  /// `yield` is the finished products that it would have given.
  void count_scrapped(Part part, double yield, std::uint32_t station);
  /// A called part that nobody needs any more. It counts as scrapped.
  void count_discarded(Part part);
  void build_in(FeederParts& feeders);

  /// `joins_main` is for the second part of `2*x` as the main term, whose order is finished with the first.
  void collect_feeder(FeederParts& feeders, Part part, bool joins_main);
  void count_travelling(std::int64_t change) { travelling_ += change; }

  void release_pallets(std::uint32_t count);
  void free_carriers(Part part);

  /// What is `inside` is counted piece by piece, and not derived, so that the balance is a real check.
  void report(std::uint64_t inside);

 private:
  void remove_products(std::uint32_t count, std::uint32_t pallets);
  void count_lost(Part part);
  void count_for_order(Part part);

  Section& section_;
  std::int64_t travelling_ = 0;
  Balance balance_;
  Gauge wip_;  // what entered here less what left here
};

}  // namespace simwarp::line
