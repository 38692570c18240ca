// A rank's LPs and pending messages at a time that all ranks have reached: where a run goes back to when a
// learned lookahead proves wrong. It lies in a nameless temporary file, so it takes none of the rank's
// memory.
#pragma once

#include <simwarp/detail/kernel/checkpoint/cargo.hpp>

#include <cstdint>
#include <optional>

namespace simwarp::detail {

class RestorePoint {
 public:
  /// Roughly, beyond a fixed cost.
  static constexpr double seconds_a_byte = 1.5e-9;

  /// Returns false if the file could not be written.
  bool write(const Population& population);

  /// Into the population that was written, which gets its placement back too. Throws Error if the file cannot
  /// be read.
  void read(Population& population) const;

  Time time = 0;
  std::uint64_t steps = 0;

 private:
  File file_{nullptr, std::fclose};
  std::uint64_t bytes_ = 0;
  std::optional<Placement> placement_;
};

}  // namespace simwarp::detail
