// The living processes of one LP that have ever been idle or had an address. All the others have a notice, so
// a process that only holds is never entered here.
#pragma once

#include <simwarp/detail/lp/process/process.hpp>

#include <cstdint>
#include <vector>

namespace simwarp::detail {

class Roster {
 public:
  /// A process's number and, above it, how many processes have had that number before. It is below 2^63, and
  /// never used again.
  using Address = std::uint64_t;

  static bool has(const Process& process) { return process.roster_number_ != 0; }

  void add(Process& process) {
    if (first_free_ == 0) [[unlikely]]
      add_entry();
    process.roster_number_ = first_free_ & number_mask;
    Entry& entry = entries_[first_free_ - 1];
    first_free_ = entry.address & number_mask;
    entry = {&process, (entry.address & ~number_mask) | process.roster_number_};
  }

  void remove(Process& process) noexcept {
    Entry& entry = entries_[process.roster_number_ - 1];
    entry = {nullptr, ((entry.address | number_mask) + 1) | first_free_};
    if (entry.address < last_generation) [[likely]]
      first_free_ = process.roster_number_;
    process.roster_number_ = 0;
  }

  Address address_of(const Process& process) const { return entries_[process.roster_number_ - 1].address; }

  [[gnu::always_inline]] void prefetch(const Process& process) const {
    if (has(process)) __builtin_prefetch(&entries_[process.roster_number_ - 1]);
  }

  /// Null if it has ended. An address with the number 0 is nobody's.
  Process* find(Address address) const {
    const Address place = (address & number_mask) - 1;
    return place < entries_.size() && entries_[place].address == address ? entries_[place].process : nullptr;
  }

  /// Numbers go from 1 to size(). One that is free gives null.
  std::size_t size() const { return entries_.size(); }
  Process* with_number(std::size_t number) const { return entries_[number - 1].process; }

  static constexpr Address one_generation = Address{1} << 26;

 private:
  static constexpr Address number_mask = one_generation - 1;
  static constexpr Address last_generation = (Address{1} << 63) - one_generation;

  struct Entry {
    Process* process;
    Address address;  // in a free entry, with the next free number in place of its own
  };

  void add_entry();

  std::vector<Entry> entries_;
  Address first_free_ = 0;
};

}  // namespace simwarp::detail
