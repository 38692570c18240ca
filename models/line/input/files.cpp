#include "models/line/input/files.hpp"

#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "models/line/input/error.hpp"
#include "models/line/input/text.hpp"

namespace simwarp::line {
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

namespace {

void check_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char *next = text.data(), *end = next + text.size(); next != end;) {
    const char* start = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, end);
    if (code == utf::illegal || code == utf::incomplete || code == 0) {
      refuse(
          "it is not UTF-8 text (byte 0x{:02X} in line {}); save it as UTF-8, in a spreadsheet as \"CSV "
          "UTF-8\"",
          static_cast<unsigned char>(*start), std::count(text.data(), start, '\n') + 1);
    }
  }
}

}  // namespace

std::string Files::read(const std::string& path, std::size_t most_bytes) {
  std::string text = read_bytes(path, most_bytes);
  bytes_ += text.size();
  if (bytes_ > limits::input_bytes) {
    refuse("with it the plant's files pass {} MB, which is the limit", limits::input_bytes >> 20U);
  }
  check_utf8(text);
  paths_.push_back(path);
  fingerprint_ = XXH3_64bits_withSeed(text.data(), text.size(), fingerprint_);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

MeasuredTimes Files::measured_times(const std::string& path, const std::string& column, Micros unit) {
  MeasuredTimes& times = times_[{path, column, unit}];
  if (times) return times;
  const auto read_times = [&] {
    if (column.empty()) return read_time_list(read(path, limits::table_bytes), unit);
    if (!wide_tables_.contains(path)) wide_tables_.emplace(path, TimeTable(read(path, limits::table_bytes)));
    return wide_tables_.at(path).column(column, unit);
  };
  TimeColumn found = at_place([&] { return printable(path); }, read_times);
  for (const std::string& warning : found.warnings) {
    const std::string placed = printable(path) + ": " + warning;
    if (warnings_.empty() || warnings_.back() != placed) warn(placed);
  }
  times = std::make_shared<const std::vector<Micros>>(std::move(found.times));
  return times;
}

std::string path_beside(const std::string& file, std::string_view name) {
  if (name.starts_with('/')) return std::string(name);
  return file.substr(0, file.rfind('/') + 1).append(name);
}

}  // namespace simwarp::line
