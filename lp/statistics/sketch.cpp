#include <simwarp/detail/lp/statistics/sketch.hpp>

#include <simwarp/detail/lp/base/hash.hpp>
#include <simwarp/detail/lp/statistics/search.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace simwarp::detail {
namespace {

// A key is the top 20 bits of a double, rearranged to sort as the values do. The other 44 hold the count.
constexpr unsigned count_bits = 44;
constexpr std::uint64_t count_mask = (std::uint64_t{1} << count_bits) - 1;
constexpr std::uint64_t zero_cell = std::uint64_t{1} << 63;

/// Rounds to odd: a short number, such as 0 or 12, has a cell of its own, and any other goes to the middle
/// of the gap between two of those.
std::uint64_t cell_for(double value, unsigned dropped_bits) {
  const std::uint64_t last_bit = std::uint64_t{1} << (count_bits + dropped_bits);
  const auto bits = std::bit_cast<std::uint64_t>(std::abs(value));
  const std::uint64_t size = (bits & -last_bit) | ((bits & (last_bit - 1)) != 0 ? last_bit : 0);
  return value < 0 ? zero_cell - size : zero_cell + size;
}

double value_of_cell(std::uint64_t cell) {
  cell &= ~count_mask;
  return cell < zero_cell ? -std::bit_cast<double>(zero_cell - cell)
                          : std::bit_cast<double>(cell - zero_cell);
}

}  // namespace

void Sketch::add(double value) {
  const std::uint64_t key = cell_for(value, dropped_bits_);
  const std::size_t place = first_not(cells_.size(), [&](std::size_t cell) { return cells_[cell] < key; });
  if (place < cells_.size() && (cells_[place] & ~count_mask) == key) [[likely]] {
    ++cells_[place];
  } else if (cells_.size() < most_cells) {
    cells_.insert(cells_.begin() + static_cast<std::ptrdiff_t>(place), key + 1);
  } else {
    drop_bits(dropped_bits_ + 1);
    add(value);
  }
}

void Sketch::merge(const Sketch& other) {
  const auto seam = cells_.insert(cells_.end(), other.cells_.begin(), other.cells_.end());
  std::inplace_merge(cells_.begin(), seam, cells_.end());
  const unsigned bits = std::max(dropped_bits_, other.dropped_bits_);
  drop_bits(bits);
  while (cells_.size() > most_cells) drop_bits(dropped_bits_ + 1);
}

void Sketch::drop_bits(unsigned bits) {
  dropped_bits_ = bits;
  std::size_t kept = 0;
  for (const std::uint64_t cell : cells_) {
    const std::uint64_t key = cell_for(value_of_cell(cell), bits);
    if (kept == 0 || (cells_[kept - 1] & ~count_mask) != key) cells_[kept++] = key;
    cells_[kept - 1] += cell & count_mask;
  }
  cells_.resize(kept);
}

double Sketch::quantile(double share) const {
  std::uint64_t total = 0;
  for (const std::uint64_t cell : cells_) total += cell & count_mask;
  std::uint64_t seen = 0;
  for (const std::uint64_t cell : cells_) {
    seen += cell & count_mask;
    if (static_cast<double>(seen) / static_cast<double>(total) >= share) return value_of_cell(cell);
  }
  return std::numeric_limits<double>::quiet_NaN();
}

std::uint64_t Sketch::hash() const {
  std::uint64_t hash = dropped_bits_;
  for (const std::uint64_t cell : cells_) hash = fold(hash, cell);
  return hash;
}

}  // namespace simwarp::detail
