#include <simwarp/detail/lp/process/annex_table.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

namespace simwarp::detail {

std::uint32_t AnnexTable::add(Ref<Link> annex) {
  if (first_free_ == 0) {
    if (entries_.size() == most) {
      throw Error("more than 16,777,215 processes of one LP use resources, joins, interrupts or coroutines");
    }
    entries_.push_back({std::move(annex)});
    return static_cast<std::uint32_t>(entries_.size());
  }
  Entry& entry = entries_[first_free_ - 1];
  entry.annex = std::move(annex);
  return std::exchange(first_free_, entry.next_free);
}

Ref<Link> AnnexTable::remove(std::uint32_t number) {
  Entry& entry = entries_[number - 1];
  entry.next_free = std::exchange(first_free_, number);
  return std::move(entry.annex);
}

}  // namespace simwarp::detail
