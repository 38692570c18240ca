#include "models/tables/files.hpp"

#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <numeric>

#include "models/tables/error.hpp"
#include "models/tables/event_log.hpp"
#include "models/tables/text.hpp"
#include "models/tables/workbook/workbook.hpp"

namespace simwarp::tables {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

std::string read_bytes(const std::string& path, std::size_t most_bytes) {
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) refuse("cannot read it: {}", std::strerror(errno));
  const auto check_size = [&](std::size_t size) {
    if (size > most_bytes) refuse("it is larger than {} MB, which is the limit", most_bytes >> 20U);
  };
  check_size(static_cast<std::size_t>(status.st_size));
  std::string bytes;
  bytes.reserve(static_cast<std::size_t>(status.st_size));
  std::array<char, 16384> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    check_size(bytes.size() + size);
    bytes.append(block.data(), size);
  }
  if (std::ferror(file.get()) != 0) refuse("cannot read it: {}", std::strerror(errno));
  return bytes;
}

std::uint64_t fingerprint_of(std::string_view text, std::uint64_t before) {
  return XXH3_64bits_withSeed(text.data(), text.size(), before);
}

std::uint64_t fingerprint_of(const InputFile& file, std::uint64_t before) {
  constexpr std::int64_t piece_bytes = 64 << 10;
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(),
                                                                              XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_64bits_reset_withSeed(state.get(), before);
  for (std::int64_t at = 0; at < file.size(); at += piece_bytes) {
    const std::string piece = file.read(at, piece_bytes);
    XXH3_64bits_update(state.get(), piece.data(), piece.size());
  }
  return XXH3_64bits_digest(state.get());
}

std::size_t drop_byte_order_mark(std::string& text) {
  const std::size_t length = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  text.erase(0, length);
  return length;
}

void check_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
  const auto start_of = [&](std::size_t piece) {
    std::size_t at = std::min(piece * piece_bytes, text.size());
    for (int left = piece == 0 ? 0 : 3;
         left > 0 && at < text.size() && utf::utf_traits<char>::is_trail(text[at]); --left)
      ++at;
    return text.data() + at;
  };
  for_each_piece(text.size() / piece_bytes + 1, [&](std::size_t piece) {
    for (const char *next = start_of(piece), *end = start_of(piece + 1); next != end;) {
      const char* start = next;
      const utf::code_point code = utf::utf_traits<char>::decode(next, end);
      if (code == utf::illegal || code == utf::incomplete || code == 0) {
        refuse(
            "it is not UTF-8 text (byte 0x{:02X} in line {}); save it as UTF-8, in a spreadsheet as \"CSV "
            "UTF-8\"",
            static_cast<unsigned char>(*start), std::count(text.data(), start, '\n') + 1);
      }
    }
  });
}

namespace {

bool has_workbook_extension(std::string_view lowered_path) {
  return lowered_path.ends_with(".xlsx") || lowered_path.ends_with(".xlsm") || lowered_path.ends_with(".ods");
}

std::string origin_of(const std::string& path, const TimeQuery& query) {
  return printable(query.text.empty() ? path : fmt::format("{} ({})", path, query.text));
}

std::string unit_in_words(const TimeColumn& found) {
  if (!found.beginnings.empty()) return "timestamps";
  return found.has_bare_numbers ? std::string(name_of_unit(found.notation.unit)) : "as written";
}

Micros median_of(std::vector<Micros> times) {
  const auto middle = times.begin() + (std::ssize(times) - 1) / 2;
  std::ranges::nth_element(times, middle);
  return *middle;
}

/// The file and the sheet of "plant.xlsx#routes".
std::pair<std::string, std::string> file_and_sheet(std::string_view path) {
  const std::string lowered = lower(path);
  for (std::size_t at = path.find('#', path.rfind('/') + 1); at != std::string_view::npos;
       at = path.find('#', at + 1)) {
    const std::string_view file = std::string_view(lowered).substr(0, at);
    if (has_workbook_extension(file) || file.ends_with(".xls"))
      return {std::string(path.substr(0, at)), std::string(trim(path.substr(at + 1)))};
  }
  return {std::string(path), ""};
}

}  // namespace

void Files::require(Access needed) const {
  if (access_ < needed) refuse("it must wait for its turn");
}

// Exports often have the wrong extension, so the first bytes decide.
Workbook* Files::open(const std::string& file, std::size_t most_bytes, std::string& text) {
  require(Access::plain_files);
  if (std::error_code error; access_ != Access::all && !std::filesystem::is_regular_file(file, error))
    require(Access::all);
  if (const auto known = workbooks_.find(file); known != workbooks_.end()) return known->second.get();
  text = read_bytes(file, most_bytes);
  if (text.starts_with("\xD0\xCF\x11\xE0")) {
    refuse(
        "it is an old .xls workbook, or one that is locked with a password; save it as .xlsx or .ods, "
        "without a password");
  }
  if (!text.starts_with("PK\x03\x04")) return nullptr;
  count(text.size());
  auto workbook = std::make_shared<Workbook>(std::exchange(text, {}));
  paths_.push_back(file);
  return (workbooks_[file] = std::move(workbook)).get();
}

void Files::warn(std::string warning) {
  require(Access::plain_files);
  if (warned_.insert(warning).second) warnings_.push_back(std::move(warning));
}

void Files::forget_warnings() {
  warned_.clear();
  warnings_.clear();
}

void Files::count(std::size_t bytes) {
  bytes_ += bytes;
  if (bytes_ > limits::input_bytes) {
    refuse("with it the plant's files pass {} MB, which is the limit", limits::input_bytes >> 20U);
  }
}

std::string Files::read(const std::string& path, std::size_t most_bytes, std::string_view usual_sheet) {
  const auto [file, sheet] = file_and_sheet(path);
  std::string text;
  if (Workbook* workbook = open(file, most_bytes, text)) {
    text =
        (sheet.empty() ? workbook->unnamed_sheet(usual_sheet) : workbook->sheet(sheet)).as_table(most_bytes);
  } else {
    if (!sheet.empty())
      refuse("it is no workbook, whatever its name says, so it has no sheet {}", quote(sheet));
    paths_.push_back(file);
  }
  count(text.size());
  check_utf8(text);
  fingerprint_ = fingerprint_of(text, fingerprint_);
  drop_byte_order_mark(text);
  return text;
}

void Files::count_as_read(const std::string& path, std::size_t bytes, std::uint64_t fingerprint) {
  paths_.push_back(path);
  count(bytes);
  fingerprint_ = fingerprint;
}

std::optional<std::string> Files::filled_sheet(const std::string& path, std::string_view name) {
  const std::string file = file_and_sheet(path).first;
  std::string text;
  Workbook* workbook = open(file, limits::table_bytes, text);
  if (workbook == nullptr || !workbook->has_filled(name)) return std::nullopt;
  return fmt::format("{}#{}", file, name);
}

TimeTable& Files::time_table(const std::string& path) {
  if (!time_tables_.contains(path)) time_tables_.try_emplace(path, read(path, limits::table_bytes));
  return time_tables_.at(path);
}

MeasuredTimes Files::keep(const std::string& origin, TimeColumn found, const std::string& shift) {
  for (const std::string& warning : found.warnings) warn(fmt::format("{}: {}", origin, warning));
  auto times = std::make_shared<const std::vector<Micros>>(std::move(found.times));
  const double mean = std::accumulate(times->begin(), times->end(), 0.0) / static_cast<double>(times->size());
  times_read_.push_back({origin, unit_in_words(found), shift, times->size(), mean, times});
  return times;
}

const LoggedTimes* Files::log_behind(const Distribution& time) const {
  const auto found = time ? logs_.find(time.law()->values.get()) : logs_.end();
  return found == logs_.end() ? nullptr : &found->second;
}

MeasuredTimes Files::measured_times(const std::string& path, const std::string& column, Micros unit) {
  return measured_times(path, column.empty() ? TimeQuery() : TimeQuery({column}), unit);
}

MeasuredTimes Files::measured_times(const std::string& path, const TimeQuery& query, Micros unit) {
  MeasuredTimes& times = times_[{path, query.text, unit}];
  if (times) return times;
  const auto read_times = [&] {
    if (query.times.empty() && !query.has_clauses())
      return read_time_list(read(path, limits::table_bytes), unit);
    return durations_in(time_table(path), query, unit);
  };
  TimeColumn found = at_place([&] { return printable(path); }, read_times);
  LoggedTimes log{.origin = origin_of(path, query), .within = query.within, .median = median_of(found.times)};
  log.column = {.rows = std::move(found.rows), .beginnings = std::exchange(found.beginnings, {})};
  found.beginnings.resize(log.column.beginnings.size());
  times = log.whole = keep(log.origin, std::move(found));
  const bool may_hold_breaks = !log.column.beginnings.empty() || !log.within.empty() ||
                               std::ranges::max(*times) > std::max(outlier_factor * log.median, hour);
  if (may_hold_breaks && lower(log.within) != "always") logs_.emplace(times.get(), std::move(log));
  return times;
}

MeasuredTimes Files::arrival_times(const std::string& path, std::string_view column,
                                   const std::optional<Timestamp>& start) {
  const TimeQuery query = TimeQuery::parse(column);
  TimeColumn found =
      at_place([&] { return printable(path); }, [&] { return arrivals_in(time_table(path), query, start); });
  std::sort(found.times.begin(), found.times.end());
  return keep(origin_of(path, query), std::move(found));
}

bool is_study(std::string_view path) { return lower(path).ends_with(".toml"); }

bool is_workbook(std::string_view path) { return has_workbook_extension(lower(file_and_sheet(path).first)); }

bool names_sheet(std::string_view path) { return !file_and_sheet(path).second.empty(); }

std::string path_beside(const std::string& file, std::string_view name) {
  if (name.starts_with('/')) return std::string(name);
  if (name.starts_with('#') && is_workbook(file)) return file_and_sheet(file).first.append(name);
  return file.substr(0, file.rfind('/') + 1).append(name);
}

}  // namespace simwarp::tables
