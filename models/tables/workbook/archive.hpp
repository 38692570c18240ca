// Streams the XML parts of a zip archive, which is what both kinds of workbook are.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace simwarp::tables {

namespace limits {
inline constexpr std::uint64_t unpacked_bytes = std::uint64_t{1} << 30U;  // of the parts that are read
}  // namespace limits

/// Names are given without their namespace, as programs differ in the prefixes and versions that they use.
class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}

  /// Empty if there is none. `in_namespace` is any piece of the namespace's address.
  std::string_view get(std::string_view name, std::string_view in_namespace = {}) const;
  /// Refuses what is not a whole number of 0 or more.
  std::uint32_t count(std::string_view name, std::uint32_t if_missing) const;

 private:
  const char** pairs_;
};

class XmlReader {
 public:
  virtual ~XmlReader() = default;
  virtual void open(std::string_view element, const XmlAttributes& attributes) = 0;
  virtual void close(std::string_view /*element*/) {}
  virtual void text(std::string_view /*piece*/) {}
  virtual bool has_enough() const { return false; }
};

class Archive {
 public:
  explicit Archive(std::string bytes);
  /// For a file that this program has written, so it has no limit on its size.
  explicit Archive(const std::filesystem::path& own_file);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  /// Names may be in any letter case, and have backslashes for slashes.
  bool has(const std::string& part) const;
  std::vector<std::string> parts() const;
  void read(const std::string& part, XmlReader& reader);

 private:
  void list_parts();

  std::string bytes_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
  std::map<std::string, std::uint64_t> indices_;  // by plain_name()
  std::uint64_t bytes_left_ = limits::unpacked_bytes;
};

[[noreturn]] void refuse_damaged_workbook(std::string_view cause);

}  // namespace simwarp::tables
