#include <simwarp/detail/lp/process/annex.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/process/components.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <vector>

namespace simwarp::detail {
namespace {

constexpr std::uint32_t most_annexes = (1U << 24) - 1;

/// Numbered from 1, with no gaps.
struct AnnexTable : LpLocal {
  std::vector<Ref<Annex>> annexes;
};

std::vector<Ref<Annex>>& annex_table() { return running_lp().local<AnnexTable>().annexes; }

}  // namespace

Annex::Annex(Process& owner) : process(&owner) {}
Annex::~Annex() = default;

Annex& Annex::of(Process& process) {
  std::vector<Ref<Annex>>& table = annex_table();
  if (process.annex_ == 0) {
    if (table.size() == most_annexes) {
      throw Error("more than 16,777,215 processes of one LP use resources, joins, interrupts or coroutines");
    }
    table.push_back(create<Annex>(process));
    process.annex_ = table.size() & most_annexes;
  }
  return *table[process.annex_ - 1U];
}

Annex* Annex::find(const Process& process) {
  return process.annex_ == 0 ? nullptr : annex_table()[process.annex_ - 1U].get();
}

void Annex::close(Process& process) noexcept {
  std::vector<Ref<Annex>>& table = annex_table();
  const Ref<Annex> annex = table[process.annex_ - 1U];
  table.back()->process->annex_ = process.annex_;
  table[process.annex_ - 1U] = table.back();
  table.pop_back();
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
