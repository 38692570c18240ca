// Loops over the stations of a plant that the ranks of a machine share while it is loaded.
#pragma once

#include <algorithm>
#include <cstdint>
#include <simwarp/input.hpp>
#include <vector>

namespace simwarp::line {

inline constexpr std::size_t indices_in_piece = 4096;

inline std::size_t pieces_for(std::size_t count) { return (count + indices_in_piece - 1) / indices_in_piece; }

/// `visit` may change only what belongs to its index, or to its piece. The error of the lowest index is
/// thrown.
template <class Visit>
void for_each_index(std::size_t count, const Visit& visit) {
  for_each_piece(pieces_for(count), [&](std::size_t piece) {
    const std::size_t end = std::min(count, (piece + 1) * indices_in_piece);
    for (std::size_t index = piece * indices_in_piece; index < end; ++index)
      visit(static_cast<std::uint32_t>(index));
  });
}

/// All that `add(index, list)` puts in the list, in the order of the indices.
template <class T, class Add>
std::vector<T> gather(std::size_t count, const Add& add) {
  struct alignas(64) List : std::vector<T> {};  // so that threads write to different cache lines
  std::vector<List> lists(pieces_for(count));
  for_each_index(count, [&](std::uint32_t index) { add(index, lists[index / indices_in_piece]); });
  std::vector<T> all;
  for (const List& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

/// In rising order.
template <class Test>
std::vector<std::uint32_t> indices_where(std::size_t count, const Test& holds) {
  return gather<std::uint32_t>(count, [&](std::uint32_t index, std::vector<std::uint32_t>& found) {
    if (holds(index)) found.push_back(index);
  });
}

template <class Term>
std::int64_t sum_of(std::size_t count, const Term& term) {
  struct alignas(64) Sum {
    std::int64_t value = 0;
  };
  std::vector<Sum> sums(pieces_for(count));
  for_each_index(count, [&](std::uint32_t index) { sums[index / indices_in_piece].value += term(index); });
  std::int64_t total = 0;
  for (const Sum& sum : sums) total += sum.value;
  return total;
}

}  // namespace simwarp::line
