// Finds things by name. Another letter case will do where it fits only one of them.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace simwarp::line {

/// It keeps views of the names that it is given.
class NameIndex {
 public:
  void reserve(std::size_t count) { exact_.reserve(count); }

  /// Numbers the names from 0. Returns the number of an equal name that is already there, or `none`.
  std::uint32_t add(std::string_view name);

  /// `none` for a name that is not there.
  std::uint32_t look_up(std::string_view name);
  /// Refuses a name that is not there. `what` ends the sentence "... is not ".
  std::uint32_t find(std::string_view name, std::string_view what);

 private:
  std::vector<std::string_view> names_;
  std::pmr::monotonic_buffer_resource nodes_;  // in large blocks, which go back to the system
  std::pmr::unordered_map<std::string_view, std::uint32_t> exact_{&nodes_};
  std::unordered_map<std::string, std::uint32_t> caseless_;  // made when first needed
};

}  // namespace simwarp::line
