// Tells times that have lost their format in a spreadsheet, such as 0.000578704 for 0:00:50, from seconds.
#pragma once

#include <string>
#include <string_view>

#include "models/tables/values.hpp"

namespace simwarp::tables {

/// It judges a column as a whole, since one short time among long ones is only that.
class DayFractions {
 public:
  explicit DayFractions(const Notation& notation)
      : is_possible_(notation.naming == Notation::Naming::usual && notation.unit == second) {}

  /// False once the cells have shown that they are not.
  bool is_possible() const { return is_possible_; }
  void add(std::string_view cell);
  /// Refuses cells that can only be fractions of a day.
  void check() const;

 private:
  bool is_possible_;
  bool are_whole_seconds_ = true;  // as days
  std::size_t count_ = 0, tiny_ = 0, endless_ = 0;
  std::string example_;
  double example_days_ = 0;
};

}  // namespace simwarp::tables
