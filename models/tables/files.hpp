// Reads the files of one input, each once, and keeps their fingerprint and the warnings that they gave.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <simwarp/input.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "models/tables/distribution.hpp"
#include "models/tables/measured_times.hpp"
#include "models/tables/time_query.hpp"
#include "models/tables/times_read.hpp"
#include "models/tables/timestamps.hpp"

namespace simwarp::tables {

class Workbook;

/// Measured times that may hold breaks and nights. What counts of them depends on whose times they are.
struct LoggedTimes {
  MeasuredTimes whole;
  std::string origin;
  std::string within;  // as the user wrote it
  TimeColumn column;   // without its times
  Micros median = 0;
};

class Files {
 public:
  /// For work that is done out of turn. It refuses to read and to warn, as the order of those shows.
  static Files closed() { return Files(Access::closed); }
  /// For a look ahead. It refuses a pipe or the like, which can be read only once.
  static Files only_plain_ones() { return Files(Access::plain_files); }

  Files() = default;

  /// The whole file as UTF-8, without a byte-order mark. Of a workbook it is one sheet, as the text of a
  /// table with the sheet's row numbers: the one named, as in `plant.xlsx#routes`, or else `usual_sheet`, or
  /// else the only one that is filled.
  std::string read(const std::string& path, std::size_t most_bytes, std::string_view usual_sheet = {});

  /// For one that the ranks have read in parts.
  void count_as_read(const std::string& path, std::size_t bytes, std::uint64_t fingerprint);

  /// Such as `plant.xlsx#routes`, if the file of `path` has a sheet of that name with anything on it.
  std::optional<std::string> filled_sheet(const std::string& path, std::string_view name);

  /// The durations in a file, or in its column of that name. `unit` is for bare numbers under a header with
  /// none.
  MeasuredTimes measured_times(const std::string& path, const std::string& column, Micros unit = second);
  MeasuredTimes measured_times(const std::string& path, const TimeQuery& query, Micros unit = second);

  /// Sorted. `column` may be empty where there is no doubt, and may have conditions, as in "time, event =
  /// in". Dates count from `start`, and are refused without one.
  MeasuredTimes arrival_times(const std::string& path, std::string_view column,
                              const std::optional<Timestamp>& start);

  /// Null unless these times are still to be held against a shift.
  const LoggedTimes* log_behind(const Distribution& time) const;
  bool has_logs() const { return !logs_.empty(); }

  const std::vector<TimesRead>& times_read() const { return times_read_; }
  /// Shares the times, and lists them.
  MeasuredTimes keep(const std::string& origin, TimeColumn found, const std::string& shift = {});

  /// A warning that was given before is dropped.
  void warn(std::string warning);
  const std::vector<std::string>& warnings() const { return warnings_; }
  void forget_warnings();

  const std::vector<std::string>& paths() const { return paths_; }

  /// A hash of the contents of every file read so far, but not of their paths.
  std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  enum class Access : std::uint8_t { closed, plain_files, all };
  explicit Files(Access access) : access_(access) {}

  /// Null if the file is no workbook; `text` then holds its bytes.
  Workbook* open(const std::string& file, std::size_t most_bytes, std::string& text);
  void count(std::size_t bytes);
  void require(Access needed) const;
  TimeTable& time_table(const std::string& path);

  std::map<std::string, std::shared_ptr<Workbook>> workbooks_;
  std::map<std::tuple<std::string, std::string, Micros>, MeasuredTimes> times_;
  std::map<std::string, TimeTable> time_tables_;
  std::map<const std::vector<Micros>*, LoggedTimes> logs_;
  std::vector<TimesRead> times_read_;
  std::set<std::string> warned_;
  std::vector<std::string> paths_;
  std::vector<std::string> warnings_;
  std::uint64_t fingerprint_ = 0;
  std::size_t bytes_ = 0;
  Access access_ = Access::all;
};

/// A time that is so many times the median may hold more than work.
inline constexpr double outlier_factor = 50;

/// Of a text, after those that gave `before`.
std::uint64_t fingerprint_of(std::string_view text, std::uint64_t before = 0);
std::uint64_t fingerprint_of(const InputFile& file, std::uint64_t before);

/// Refuses text in any other encoding.
void check_utf8(std::string_view text);
/// Returns its length.
std::size_t drop_byte_order_mark(std::string& text);

bool is_study(std::string_view path);

/// Whether it ends in .xlsx, .xlsm or .ods, with or without a `#sheet` after that.
bool is_workbook(std::string_view path);
bool names_sheet(std::string_view path);

/// The path of `name`, which `file` mentions. In a workbook, `#times` is another of its sheets.
std::string path_beside(const std::string& file, std::string_view name);

/// The file as it is, for a format that need not be UTF-8 throughout.
std::string read_bytes(const std::string& path, std::size_t most_bytes);

}  // namespace simwarp::tables
