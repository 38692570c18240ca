// The scenarios of a sweep: every combination of the values that --vary gives.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp {

struct Assignment {
  std::string name;
  std::string value;
};

/// `name=value`, divided as an axis is: at the last `=` outside brackets. Throws InputError.
Assignment parse_assignment(std::string_view text);

struct Axis {
  std::string name;
  std::vector<std::string> values;
};

/// `name=values`, where values are separated by commas outside brackets. One may be a range: `0..10`,
/// `0..20:5`, `0.5..0.9:0.1` or `40s..60s:5s`. Throws InputError.
Axis parse_axis(std::string_view text);

class Sweep {
 public:
  static constexpr std::size_t most_scenarios = 100'000;

  /// No axis gives one scenario.
  Sweep() = default;

  /// Throws InputError for a name that comes twice, or too many scenarios.
  explicit Sweep(std::vector<Axis> axes);

  /// From the values of --vary.
  static Sweep parse(const std::vector<std::string>& texts);

  const std::vector<Axis>& axes() const { return axes_; }
  std::size_t size() const { return size_; }

  /// The names of the axes.
  std::vector<std::string> settings() const;

  /// One value for each axis. The last axis changes fastest.
  std::vector<std::string> values(std::size_t scenario) const;

  /// `a=1, b=2`
  std::string name(std::size_t scenario) const;

 private:
  std::vector<Axis> axes_;
  std::size_t size_ = 1;
};

}  // namespace simwarp
