#include <simwarp/detail/lp/base/own_variables.hpp>

#include <utility>

namespace simwarp::detail {
namespace {

constinit const OwnVariables* last_own_variables = nullptr;

}  // namespace

OwnVariables::OwnVariables(void (*add_to)(List&)) noexcept
    : add_to_(add_to), next_(std::exchange(last_own_variables, this)) {}

OwnVariables::List OwnVariables::of_this_thread() {
  List list;
  list.places.reserve(64);
  for (const OwnVariables* some = last_own_variables; some != nullptr; some = some->next_)
    some->add_to_(list);
  return list;
}

}  // namespace simwarp::detail
