// The later notices of a large sequencing set, in blocks that divide time between them.
//
// A block is sorted only when it is split or its turn comes, so a new notice is simply added at the end of
// its block. Equal times run in the order in which they stand. A notice is just the process, which knows when
// it is due.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>
#include <simwarp/detail/lp/process/sequencing_set.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace simwarp::detail {

class FarNotices {
 public:
  static constexpr std::uint32_t block_size = 128;

  FarNotices() = default;
  ~FarNotices();
  FarNotices(const FarNotices&) = delete;
  FarNotices& operator=(const FarNotices&) = delete;

  bool empty() const { return blocks_.empty(); }

  /// No notice here is earlier.
  Time horizon() const { return empty() ? forever : blocks_.back().floor; }

  /// Both take notices with the earliest last, at most a block of them. The second returns how many.
  void add_earliest(std::span<const Notice> notices);
  std::uint32_t take_earliest(Notice* notices);

  // As in SequencingSet. The time must belong here, and the caller notes it in the process.
  void insert(Process& process, Time time, bool prior);
  void insert_beside(Process& process, const Process& neighbour, bool behind);
  void remove(const Process& process);

  /// Of null: the first.
  Process* successor(const Process* process);

 private:
  using Items = std::array<Process*, block_size>;

  /// None of its notices is before `floor`, and none of a block that runs earlier is after it.
  struct Block {
    std::span<Process*> notices() const { return {items->data(), size}; }

    Time floor;
    Items* items;
    std::uint32_t size;
    bool is_indexed;
  };

  struct Place {
    std::size_t block;
    std::uint32_t item;
  };

  std::size_t block_for(Time time, bool prior) const;
  Place find(const Process& process);
  void put(Place place, Process& process);
  void split(std::size_t block);
  void drop(std::size_t block);
  void unindex(Block& block);

  std::vector<Block> blocks_;  // the last runs next

  /// For the blocks that a search by time cannot tell apart, as one instant fills them.
  std::map<const Process*, const Items*> index_;
};

}  // namespace simwarp::detail
