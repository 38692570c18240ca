#include <simwarp/detail/kernel/frontend/experiment/estimate.hpp>

#include <boost/math/distributions/students_t.hpp>

#include <cmath>
#include <limits>

namespace simwarp {
namespace {

constexpr double not_estimated = std::numeric_limits<double>::quiet_NaN();

// Before main, Boost tries its functions on numbers that overflow under Valgrind, whose long double is short.
using Student = boost::math::students_t_distribution<
    double, boost::math::policies::policy<
                boost::math::policies::overflow_error<boost::math::policies::ignore_error>>>;

// A report asks for the same quantile once for each of its figures, which may be millions.
double student_975(std::uint64_t freedom) {
  thread_local std::uint64_t known_freedom = 0;
  thread_local double known = 0;
  if (freedom != known_freedom) {
    known = quantile(Student(static_cast<double>(freedom)), 0.975);
    known_freedom = freedom;
  }
  return known;
}

}  // namespace

Estimate::Estimate(std::span<const double> values) {
  for (const double value : values) add(value);
}

void Estimate::add(double value) {
  if (std::isnan(value)) return;
  const double step = value - mean_;
  mean_ += step / static_cast<double>(++count_);
  squares_ += step * (value - mean_);
}

double Estimate::mean() const { return count_ > 0 ? mean_ : not_estimated; }

double Estimate::standard_error() const {
  const auto count = static_cast<double>(count_);
  return count_ > 1 ? std::sqrt(squares_ / (count - 1) / count) : not_estimated;
}

double Estimate::ci95() const {
  return count_ > 1 ? student_975(count_ - 1) * standard_error() : not_estimated;
}

bool Estimate::differs_from_zero() const { return std::abs(mean_) > ci95(); }

Estimate paired_difference(std::span<const double> these, std::span<const double> those) {
  Estimate difference;
  for (std::size_t run = 0; run < these.size() && run < those.size(); ++run)
    difference.add(these[run] - those[run]);
  return difference;
}

}  // namespace simwarp
