// Who holds the units of a resource. Only pre-emption and the search for a deadlock ask, so a claim merely
// takes a slot, and touches no other claim.
#pragma once

#include <simwarp/detail/lp/process/tie.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

namespace simwarp {
class Resource;
}

namespace simwarp::detail {

/// What a Claim consists of. It is tied to its owner.
struct Holding : Tie {
  Holding() : Tie(Kind::claim) {}

  bool is_preempted = false;
  std::uint32_t slot;
  Resource* resource = nullptr;  // null once it holds nothing
  std::int64_t units = 0;
  std::uint64_t serial;
  int rank;
};

class Holdings {
 public:
  /// Victims come by rising rank, and among equals the latest first.
  using Victims = std::map<std::pair<int, std::uint64_t>, Holding*>;

  explicit Holdings(std::size_t expected) { slots_.reserve(expected); }

  void add(Holding& holding) {
    holding.serial = --serial_;
    if (first_free_ == none || victims_) [[unlikely]]
      prepare_for(holding);
    holding.slot = first_free_;
    first_free_ = static_cast<std::uint32_t>(std::exchange(slots_[first_free_], slot_of(holding)) / 2);
  }

  void remove(const Holding& holding) noexcept {
    slots_[holding.slot] = 2 * std::uintptr_t{std::exchange(first_free_, holding.slot)} + 1;
    if (victims_) [[unlikely]]
      victims_->erase({holding.rank, holding.serial});
  }

  /// `moved` has the slot, rank and serial number of one that was at another address.
  void note_move(Holding& moved) noexcept {
    slots_[moved.slot] = slot_of(moved);
    if (victims_) [[unlikely]]
      victims_->find({moved.rank, moved.serial})->second = &moved;
  }

  /// A slot that is free gives null.
  std::size_t slots() const { return slots_.size(); }
  Holding* in_slot(std::size_t slot) const {
    return slots_[slot] % 2 == 0 ? reinterpret_cast<Holding*>(slots_[slot]) : nullptr;
  }

  /// It is kept up to date from the first call on.
  const Victims& victims();

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  static std::uintptr_t slot_of(Holding& holding) { return reinterpret_cast<std::uintptr_t>(&holding); }
  void prepare_for(Holding& holding);

  std::vector<std::uintptr_t> slots_;  // a free one is odd, and has the next above that bit
  std::uint64_t serial_ = 0;           // counts down
  std::unique_ptr<Victims> victims_;
  std::uint32_t first_free_ = none;
};

}  // namespace simwarp::detail
