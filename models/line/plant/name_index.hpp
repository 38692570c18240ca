// Finds things by name. Another letter case will do where it fits only one of them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace simwarp::line {

/// It keeps views of the names that it is given.
class NameIndex {
 public:
  NameIndex() : NameIndex(0, {}) {}
  /// Of many names at once. One that is used twice stands for the first.
  NameIndex(std::size_t count, const std::function<std::string_view(std::uint32_t)>& name_at);

  /// The first of those that repeats an earlier one, or `none`.
  std::uint32_t first_repeat() const;

  /// Numbers the names from 0. Returns the number of an equal name that is already there, or `none`.
  std::uint32_t add(std::string_view name);

  /// `none` for a name that is not there, like the next.
  std::uint32_t look_up(std::string_view name);
  std::uint32_t look_up_exactly(std::string_view name) const;
  /// Refuses a name that is not there. `what` ends the sentence "... is not ".
  std::uint32_t find(std::string_view name, std::string_view what);

 private:
  struct Shard;

  std::vector<std::string_view> names_;
  std::vector<std::shared_ptr<Shard>> shards_;               // they are filled side by side
  std::unordered_map<std::string, std::uint32_t> caseless_;  // made when first needed
};

}  // namespace simwarp::line
