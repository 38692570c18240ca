// Reads the times and matrices that the cells of one file name. Equal ones are read, and stored, once.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "models/line/plant/operation.hpp"
#include "models/tables/files.hpp"
#include "models/tables/times.hpp"

namespace simwarp::line {

/// The times in a file that come from other files, by the text that names them.
using NamedTimes = std::unordered_map<std::string, Distribution>;

class TimeReader {
 public:
  TimeReader(std::string file, Files& files) : file_(std::move(file)), files_(files) {}
  /// Takes measured times and matrices from those that `first` has read, which must not change meanwhile.
  TimeReader(const TimeReader& first, Files& files)
      : files_(files), first_(&first), known_(&first.measured_) {}
  TimeReader(const TimeReader&) = delete;
  TimeReader& operator=(const TimeReader&) = delete;

  const NamedTimes& measured() const { return measured_; }
  /// It then reads no file that they name. They must outlive it.
  void take_measured_from(const NamedTimes& known) { known_ = &known; }

  Distribution time(std::string_view value, Plain plain = Plain::fixed, const Notation& notation = {});

  /// For a value of the form matrix(file); otherwise null.
  SharedMatrix matrix(std::string_view value, Micros unit = second);

 private:
  SharedMatrix matrix_named(std::string_view name, Micros unit);

  std::string file_;
  Files& files_;
  const TimeReader* first_ = nullptr;
  std::unordered_map<std::string, Distribution> times_;
  NamedTimes measured_;  // never forgotten
  const NamedTimes* known_ = &measured_;
  std::unordered_map<std::string, SharedMatrix> matrices_, matrices_by_name_;
  std::string key_;
};

}  // namespace simwarp::line
