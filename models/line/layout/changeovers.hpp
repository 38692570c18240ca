// The states that a machine can be set up for, and the time from one to another.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "models/line/plant/plant.hpp"

namespace simwarp::line {

/// The first states are the products. The others are the names of `setup_as`.
class Changeovers {
 public:
  explicit Changeovers(const Plant& plant);

  /// The state for a step of a product; `none` if the step leaves the machine as it is.
  std::uint32_t state_for(const Step& step, std::uint32_t product);

  /// Once all states are known.
  std::uint32_t add(const SharedMatrix& matrix);
  /// Refuse a matrix with no row, or no column, for the state.
  void require_row(std::uint32_t matrix, std::uint32_t state) const;
  void require_column(std::uint32_t matrix, std::uint32_t state) const;

  const Distribution& time(std::uint32_t matrix, std::uint32_t before, std::uint32_t after) const;
  /// Whether some change between two of its states takes no time.
  bool has_free_changes(std::uint32_t matrix) const { return matrices_[matrix].has_free_changes; }

 private:
  struct Indexed {
    SharedMatrix matrix;
    std::vector<std::uint32_t> row, column;  // by state
    bool has_free_changes;
  };

  std::vector<std::string> states_;
  std::map<std::string, std::uint32_t> caseless_;
  std::vector<Indexed> matrices_;
  std::map<const SetupMatrix*, std::uint32_t> known_;
};

}  // namespace simwarp::line
