#include <simwarp/detail/lp/process/annex.hpp>

#include <simwarp/detail/lp/process/components.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

namespace simwarp::detail {
namespace {

AnnexTable& annex_table() { return running_lp().ensure_scheduler().annexes; }

}  // namespace

Annex::Annex(Process& owner) : process(&owner) {}
Annex::~Annex() = default;

Annex& Annex::of(Process& process) {
  if (process.annex_ == 0) process.annex_ = annex_table().add(create<Annex>(process)) & AnnexTable::most;
  return *find(process);
}

Annex* Annex::find(const Process& process) {
  return process.annex_ == 0 ? nullptr : static_cast<Annex*>(annex_table().at(process.annex_));
}

void Annex::close(Process& process) noexcept {
  const Ref<Link> alive = annex_table().remove(process.annex_);
  auto* const annex = static_cast<Annex*>(alive.get());
  process.annex_ = 0;

  annex->process = nullptr;
  annex->components.reset();
  while (Mourner* mourner = annex->mourners.first()) {
    mourner->unlink();
    mourner->tell(*mourner);
  }
  std::exchange(annex->interrupts, {}).clear();  // their Refs may end other processes, which come back here
}

void Annex::post(Interrupt interrupt, const void* tag) {
  if (process == nullptr) return;
  interrupts.push_back({std::move(interrupt), tag});
  if (Wait* wait = Wait::of(*process); wait != nullptr && wait->is_interruptible) wait->stir();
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
