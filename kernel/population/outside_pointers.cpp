#include <simwarp/detail/kernel/population/outside_pointers.hpp>

#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/base/own_variables.hpp>

#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <vector>

namespace simwarp::detail {
namespace {

// Runs take turns, so one thread at a time uses these.
bool static_owns_lost_memory = false;
double next_search_at = 0;

const OwnVariables variables_of_searches([](OwnVariables::List& list) {
  list.add(static_owns_lost_memory, next_search_at, newest_frame);
});

constexpr std::string_view advice_on_statics =
    "Make it a member of the LP, or a plain `static const`, and do not compile with -fno-threadsafe-statics";

[[gnu::no_sanitize_address]] void gather_pointers(std::uintptr_t begin, std::size_t size,
                                                  std::vector<const void*>& found) {
  constexpr std::size_t most_bytes = std::size_t{64} << 20;
  const std::uintptr_t end = begin + std::min(size, most_bytes);
  const auto own = reinterpret_cast<std::uintptr_t>(&context);
  for (std::uintptr_t place = (begin + 7) / 8 * 8; place + 8 <= end; place += 8) {
    const void* const word = *reinterpret_cast<const void* const volatile*>(place);
    if (Region::contains(word) && place - own >= sizeof context) found.push_back(word);
  }
}

/// Only the program's own, which comes first.
int gather_in_module(dl_phdr_info* module, std::size_t /*size*/, void* list) {
  auto& found = *static_cast<std::vector<const void*>*>(list);
  for (const ElfW(Phdr) & header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    if (header.p_type == PT_LOAD && (header.p_flags & PF_W) != 0)
      gather_pointers(module->dlpi_addr + header.p_vaddr, header.p_memsz, found);
    if (header.p_type == PT_TLS && module->dlpi_tls_data != nullptr)
      gather_pointers(reinterpret_cast<std::uintptr_t>(module->dlpi_tls_data), header.p_memsz, found);
  }
  return 1;
}

std::vector<const void*> pointers_into_region() {
  newest_frame = 0;  // the library's own, and stale between steps
  std::vector<const void*> pointers;
  dl_iterate_phdr(gather_in_module, &pointers);
  std::erase(pointers, Region::first_byte());
  std::ranges::sort(pointers);
  return pointers;
}

}  // namespace

bool lies_in(const Lp& lp, const void* address) {
  bool found = false;
  lp.heap.for_each_span([&](Heap::Span span) {
    found = found || (std::less_equal<const void*>()(span.begin, address) &&
                      std::less<const void*>()(address, span.begin + span.size));
  });
  return found;
}

OutsidePointers::OutsidePointers() {
  if (!static_owns_lost_memory) return;
  throw Error(fmt::format("a thread_local or static variable has kept memory of an LP of an earlier run. {}",
                          advice_on_statics));
}

void OutsidePointers::ignore_present_ones() { older_ = pointers_into_region(); }

bool OutsidePointers::has_new_one() const {
  return std::ranges::any_of(pointers_into_region(), [&](const void* pointer) {
    return std::less<const void*>()(pointer, Region::free_begin()) &&
           !std::ranges::binary_search(older_, pointer);
  });
}

std::optional<LpId> OutsidePointers::find(std::span<Lp* const> lps) {
  const double began = wall_clock();
  std::vector<const void*> pointers = pointers_into_region();
  std::erase_if(pointers, [&](const void* pointer) { return std::ranges::binary_search(older_, pointer); });
  std::optional<LpId> found;
  for (const Lp* lp : pointers.empty() ? std::span<Lp* const>() : lps) {
    if (lp == nullptr || found) continue;
    lp->heap.for_each_span([&](Heap::Span span) {
      const auto next = std::ranges::lower_bound(pointers, static_cast<const void*>(span.begin));
      if (next != pointers.end() && std::less<const void*>()(*next, span.begin + span.size)) found = lp->id();
    });
  }
  next_search_at = began + 200 * (wall_clock() - began);
  return found;
}

std::optional<LpId> OutsidePointers::find_at_end(std::span<Lp* const> lps) {
  if (!may_have_owner() && wall_clock() < next_search_at) return {};
  return find(lps);
}

void OutsidePointers::look_for_owner(std::span<Lp* const> lps) {
  const std::size_t built = statics_built_in_heaps();
  if (std::exchange(statics_looked_at_, built) == built && wall_clock() < next_search_at) return;
  if (const std::optional<LpId> lp = find(lps)) {
    static_owns_lost_memory = true;
    throw Error(
        fmt::format("a thread_local or static variable keeps its contents in the memory of LP {}, "
                    "where a rollback would overwrite them. {}",
                    *lp, advice_on_statics));
  }
}

}  // namespace simwarp::detail
