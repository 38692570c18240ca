// The annexes of one LP by number, as a process has no room for a pointer to its own.
#pragma once

#include <simwarp/detail/lp/process/simset.hpp>

#include <cstdint>
#include <vector>

namespace simwarp::detail {

/// Numbers begin at 1. A free one is used again, so no other process need be touched when one ends.
class AnnexTable {
 public:
  static constexpr std::uint32_t most = (1U << 24) - 1;

  std::uint32_t add(Ref<Link> annex);
  Ref<Link> remove(std::uint32_t number);
  Link* at(std::uint32_t number) const { return entries_[number - 1].annex.get(); }

 private:
  struct Entry {
    Ref<Link> annex;
    std::uint32_t next_free = 0;
  };

  std::vector<Entry> entries_;
  std::uint32_t first_free_ = 0;
};

}  // namespace simwarp::detail
