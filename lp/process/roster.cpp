#include <simwarp/detail/lp/process/roster.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

namespace simwarp::detail {

void Roster::add_entry() {
  if (entries_.size() == number_mask)
    throw Error("more than 67,108,863 processes of one LP wait or have addresses");
  entries_.push_back({nullptr, 0});
  first_free_ = entries_.size();
}

}  // namespace simwarp::detail
