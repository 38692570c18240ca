#include <simwarp/detail/lp/clockwork/exchange.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/process/logical_process.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace simwarp::layer_detail {
namespace {

void check_wire(const Wire<>& wire, LpId this_end) {
  const auto refuse = [&](std::string_view reason) {
    throw Error(fmt::format("wire '{}' from LP {} to LP {} {}", wire.name, wire.from, wire.to, reason));
  };
  if (std::min(wire.from, wire.to) < 0 || std::max(wire.from, wire.to) >= lp_count()) {
    refuse(fmt::format("leaves the model, whose LPs are 0 to {}", lp_count() - 1));
  }
  if (this_end != id()) refuse(fmt::format("has that end in LP {}, not here", this_end));
  if (wire.delay < 0 || !std::isfinite(wire.delay)) refuse("needs a finite delay of 0 or more");
  if (time() != 0) refuse("must be connected at time 0");
}

}  // namespace

Exchange::Exchange(std::function<void()> on_arrival)
    : listener_([this, on_arrival = std::move(on_arrival)](void* value, Label label, LpId sender) {
        routes_.at({sender, label.number})->take(value);
        if (label.more == 0) on_arrival();
      }) {}

std::uint32_t Exchange::add_outlet(const Wire<>& wire, Ship ship) {
  check_wire(wire, wire.from);
  outlets_.push_back({wire.to, wire.delay, std::move(ship)});
  return static_cast<std::uint32_t>(outlets_.size() - 1);
}

void Exchange::add_inlet(const Wire<>& wire, Inlet&& inlet) {
  check_wire(wire, wire.to);
  const auto [place, is_new] = inlets_.try_emplace({wire.from, wire.name}, std::move(inlet));
  if (!is_new) {
    throw Error(
        fmt::format("wire '{}' from LP {} already leads to {}", wire.name, wire.from, place->second.reader));
  }
}

void Exchange::expect_greetings() {
  if (!inlets_.empty()) schedule(watch_);
}

void Exchange::greet(LpId sender, const std::string& name, const std::string& type, std::uint32_t number,
                     Time lag) {
  const auto refuse = [&](std::string_view reason) {
    throw Error(fmt::format("wire '{}' from LP {} {}", name, sender, reason));
  };
  const auto found = inlets_.find({sender, name});
  if (found == inlets_.end()) refuse("is not connected to anything in this LP");
  Inlet& inlet = found->second;
  if (inlet.type != type) refuse("has another type there than at " + inlet.reader);
  if (inlet.delay != lag) refuse("has another delay there than at " + inlet.reader);
  if (inlet.greeted) refuse("gives " + inlet.reader + " two writers: it is connected twice there");
  inlet.greeted = true;
  routes_[{sender, number}] = &inlet;
  if (routes_.size() == inlets_.size()) unschedule(watch_);
}

Task Exchange::Watch::body() {
  std::multimap<Time, const decltype(inlets_)::value_type*> by_delay;
  for (const auto& entry : exchange.inlets_) by_delay.emplace(entry.second.delay, &entry);
  for (const auto& [lag, entry] : by_delay) {
    if (!entry->second.greeted) co_await reactivate(*this, at(just_after(lag)));
    if (entry->second.greeted) continue;
    throw Error(fmt::format("{} is unbound: LP {} connects nothing to wire '{}'", entry->second.reader,
                            entry->first.first, entry->first.second));
  }
}

void Exchange::mark(std::uint32_t outlet) {
  if (!std::exchange(outlets_[outlet].marked, true)) marked_.push_back(outlet);
}

// Messages of one sender to one LP and time are taken in a row, so the receiver can wait for the last.
void Exchange::flush() {
  const auto destination = [this](std::uint32_t number) {
    return std::pair(outlets_[number].to, outlets_[number].delay);
  };
  std::sort(marked_.begin(), marked_.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(destination(a), a) < std::pair(destination(b), b);
  });
  for (std::size_t i = 0; i < marked_.size(); ++i) {
    Outlet& outlet = outlets_[marked_[i]];
    const bool more = i + 1 < marked_.size() && destination(marked_[i + 1]) == destination(marked_[i]);
    outlet.marked = false;
    outlet.ship(outlet.to, delay(outlet.delay), {marked_[i], more ? 1U : 0U});
  }
  marked_.clear();
}

}  // namespace simwarp::layer_detail
