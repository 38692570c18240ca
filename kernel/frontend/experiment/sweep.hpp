// The scenarios of a sweep: each row of --design, with every combination of the values that --vary gives.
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

  /// A table of scenarios.
  struct Design {
    struct Point {
      template <class Archive>
      void serialize(Archive& archive, unsigned /*version*/) {
        archive& name& row& values;
      }

      std::string name;
      std::size_t row = 0;              // in the file, for messages
      std::vector<std::string> values;  // one for each setting
    };

    /// Calls the points without a name `point 1` and so on. Throws InputError for a setting or a name that
    /// comes twice, and for too few or too many points.
    void complete();

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive& file& settings& points;
    }

    std::string file;
    std::vector<std::string> settings;
    std::vector<Point> points;
  };

  /// No axis gives one scenario.
  Sweep() = default;

  /// Throws InputError for a name that comes twice, or too many scenarios.
  explicit Sweep(std::vector<Axis> axes);

  /// From the values of --vary.
  static Sweep parse(const std::vector<std::string>& texts);

  /// Runs all its scenarios at each point of a design, which must outlive it. Throws InputError as above.
  void add_design(const Design& design);

  const std::vector<Axis>& axes() const { return axes_; }
  std::size_t size() const { return size_; }

  /// Whether it has an axis or a design.
  bool varies() const { return design_ != nullptr || !axes_.empty(); }

  /// Null without a design, like the next.
  const Design* design() const { return design_; }
  const Design::Point* point(std::size_t scenario) const;

  /// The settings of the design, and then the names of the axes.
  std::vector<std::string> settings() const;

  /// One value for each setting. The last axis changes fastest.
  std::vector<std::string> values(std::size_t scenario) const;

  /// `a=1, b=2`, after the name of its point
  std::string name(std::size_t scenario) const;

 private:
  std::vector<Axis> axes_;
  const Design* design_ = nullptr;
  std::size_t size_ = 1;
};

}  // namespace simwarp
