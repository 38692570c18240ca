// A time as the user gave it: fixed, random or measured.
#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <cstdint>
#include <memory>
#include <vector>

#include "models/tables/units.hpp"

namespace simwarp::tables {

using MeasuredTimes = std::shared_ptr<const std::vector<Micros>>;

/// An immutable value that is cheap to copy: stations with the same time share one `Law`.
class Distribution {
 public:
  // So wide that a Law has no unused bytes.
  enum class Kind : std::uint64_t {
    fixed,        // a
    exponential,  // mean a
    uniform,      // from a to b
    triangular,   // from a to c, with mode b
    normal,       // mean a and deviation b, before negative draws are refused
    lognormal,    // the logarithm has mean a and deviation b
    gamma,        // shape a, scale b
    weibull,      // shape a, scale b
    samples,      // the least is a
    replay,       // likewise
  };

  struct Law {
    Kind kind = Kind::fixed;
    double a = 0;
    double b = 0;
    double c = 0;
    double factor = 1;  // multiplies every draw
    double mean = 0;    // of the draws, before `factor`
    MeasuredTimes values;
    bool operator==(const Law&) const = default;
  };

  /// No time at all: an empty cell.
  Distribution() = default;

  static Distribution fixed(Micros span);
  static Distribution exponential(Micros mean);
  static Distribution uniform(Micros min, Micros max);
  static Distribution triangular(Micros min, Micros mode, Micros max);
  static Distribution normal(Micros mean, Micros sd);
  static Distribution lognormal(Micros mean, Micros sd);
  static Distribution gamma(double mean, double sd);
  static Distribution weibull(double shape, Micros scale);
  static Distribution samples(MeasuredTimes values);
  static Distribution replay(MeasuredTimes values);

  /// Whether they share their law.
  bool operator==(const Distribution&) const = default;
  explicit operator bool() const { return law_ != nullptr; }
  const Law* law() const { return law_.get(); }

  /// The mean of what is drawn, in microseconds; 0 for no time at all.
  double mean() const { return law_ ? law_->mean * law_->factor : 0; }

  /// The same draws from the same random numbers, each multiplied by `factor`.
  Distribution scaled(double factor) const;

  /// It shares no count of references with this one, whose measured times must outlive it.
  Distribution detached() const;

 private:
  struct SharedLaw : Law, boost::intrusive_ref_counter<SharedLaw> {
    explicit SharedLaw(Law law) : Law(std::move(law)) {}
  };

  explicit Distribution(Law law) : law_(new SharedLaw(std::move(law))) {}
  Distribution(Kind kind, double mean, double a, double b = 0, double c = 0);
  Distribution(Kind kind, MeasuredTimes values);

  boost::intrusive_ptr<const SharedLaw> law_;  // half the size of a shared_ptr
};

}  // namespace simwarp::tables
