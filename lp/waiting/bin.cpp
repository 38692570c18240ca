#include <simwarp/detail/lp/waiting/bin.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace simwarp {

Bin::Bin(std::string_view name, double initial, double capacity)
    : level_(name, "level", initial),
      content_(detail::statistic_name(name, "take"), initial, capacity),
      room_(capacity == forever ? "" : detail::statistic_name(name, "give"), capacity - initial, capacity) {
  if (!(capacity > 0 && initial >= 0 && initial <= capacity && initial < forever)) {
    throw Error(fmt::format("a bin cannot start with {} in a capacity of {}", initial, capacity));
  }
}

double Bin::checked(double amount) const {
  if (!(amount >= 0 && amount < forever)) {
    throw SchedulingError(fmt::format("an amount must be finite and not negative, but is {}", amount));
  }
  if (amount > capacity()) {
    throw SchedulingError(
        fmt::format("a request for {} can never be met, as the capacity is {}", amount, capacity()));
  }
  return amount;
}

bool Bin::try_move(detail::Semaphore& side, double amount) {
  if (!side.covers(checked(amount))) return false;
  detail::Request request;
  request.amount = amount;
  move(side, request);
  return true;
}

// The room is always worked out from the level, so that rounding cannot make the two drift apart.
void Bin::move(detail::Semaphore& side, detail::Request& request) {
  const double changed = level() + (&side == &room_ ? request.amount : -request.amount);
  side.take(request);
  content_.set_supply(std::clamp(changed, 0.0, capacity()));
  room_.set_supply(capacity() - level());
  level_.set(level());
}

}  // namespace simwarp
