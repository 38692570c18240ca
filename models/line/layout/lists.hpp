// Many short lists stored end to end, so that a million of them cost two allocations.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace simwarp::line {

template <class T>
class Lists {
 public:
  Lists() = default;

  /// `count` lists from (list, item) pairs. Items keep their order.
  Lists(std::size_t count, const std::vector<std::pair<std::uint32_t, T>>& pairs)
      : starts_(count + 1), items_(pairs.size()) {
    for (const auto& pair : pairs) ++starts_[pair.first + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<std::uint32_t> next = starts_;
    for (const auto& [list, item] : pairs) items_[next[list]++] = item;
  }

  void add_list() { starts_.push_back(starts_.back()); }
  void add_to_last(const T& item) {
    items_.push_back(item);
    ++starts_.back();
  }

  std::uint32_t size() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
  std::span<const T> operator[](std::size_t list) const { return joined(list, list); }
  std::span<const T> joined(std::size_t first_list, std::size_t last_list) const {
    return {items_.data() + starts_[first_list], starts_[last_list + 1] - starts_[first_list]};
  }

 private:
  std::vector<std::uint32_t> starts_{0};
  std::vector<T> items_;
};

}  // namespace simwarp::line
