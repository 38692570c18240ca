#include <simwarp/detail/lp/process/annex.hpp>

#include <simwarp/detail/lp/process/components.hpp>

namespace simwarp::detail {

Annex::Annex(Process& owner) : Tie(Kind::annex) { tie_to(&owner); }
Annex::~Annex() = default;

Annex& Annex::of(Process& process) {
  Annex* const found = find(process);
  return found != nullptr ? *found : *new Annex(process);
}

void Annex::post(Interrupt interrupt, const void* tag) {
  interrupts.push_back({std::move(interrupt), tag});
  if (Wait* wait = Wait::of(*process()); wait != nullptr && wait->is_interruptible) wait->stir();
}

void Annex::retract(const void* tag) {
  interrupts.remove_if([&](const Pending& pending) { return pending.tag == tag; });
}

bool has_interrupt(Process& process) {
  const Annex* annex = Annex::find(process);
  return annex != nullptr && !annex->interrupts.empty();
}

Interrupt take_interrupt(Process& process) {
  Annex& annex = Annex::of(process);
  Interrupt interrupt = std::move(annex.interrupts.front().interrupt);
  annex.interrupts.pop_front();
  return interrupt;
}

}  // namespace simwarp::detail
