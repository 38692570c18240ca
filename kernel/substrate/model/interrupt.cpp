#include <simwarp/detail/kernel/substrate/model/interrupt.hpp>

#include <simwarp/detail/lp/base/own_variables.hpp>

#include <atomic>

namespace simwarp {
namespace {

std::atomic<bool> interrupt_requested = false;

const detail::OwnVariables variables_of_interrupts([](detail::OwnVariables::List& list) {
  list.add(interrupt_requested);
});

}  // namespace

void interrupt() noexcept { interrupt_requested.store(true, std::memory_order_relaxed); }

bool interrupted() noexcept { return interrupt_requested.load(std::memory_order_relaxed); }

void clear_interrupt() noexcept { interrupt_requested.store(false, std::memory_order_relaxed); }

}  // namespace simwarp
