#include <simwarp/detail/lp/drawing/logarithm.hpp>

namespace simwarp::detail {

// Made by the compiler, so that it is there for any static initialiser. log c = 2 artanh((c - 1) / (c + 1)).
constinit const std::array<LogSlice, 128> log_slices = [] {
  std::array<LogSlice, 128> slices{};
  double edge = 0.5;
  for (LogSlice& slice : slices) {
    edge += 0.5 / slices.size();
    const double ratio = (edge - 1) / (edge + 1);
    double sum = 0;
    for (int power = 39; power > 0; power -= 2) sum = sum * ratio * ratio + 1.0 / power;
    slice = {2 * ratio * sum, 0x1p-53 / edge};
  }
  return slices;
}();

}  // namespace simwarp::detail
