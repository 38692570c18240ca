// A rank's LPs and pending messages at a time that all ranks have reached: where a run goes back to when a
// learned lookahead proves wrong. It lies in a nameless temporary file, so it takes none of the rank's
// memory.
#pragma once

#include <simwarp/kernel/engine/population.hpp>

#include <cstdint>
#include <cstdio>
#include <memory>

namespace simwarp::detail {

class Checkpoint {
 public:
  /// Roughly, beyond a fixed cost.
  static constexpr double seconds_a_byte = 1.5e-9;

  /// Returns false if the file could not be written.
  bool write(const Population& population);

  /// Into the population that was written. Throws Error if the file cannot be read.
  void read(Population& population) const;

  Time time = 0;
  std::uint64_t steps = 0;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace simwarp::detail
