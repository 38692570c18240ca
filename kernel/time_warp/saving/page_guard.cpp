#include <simwarp/detail/kernel/time_warp/saving/page_guard.hpp>

#include <simwarp/detail/lp/memory/context.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <simwarp/detail/kernel/population/step_guard.hpp>

namespace simwarp::detail {
namespace {

struct GuardedRange {
  std::size_t size;
  PageGuard* guard;
};

// Each range and each open page splits a mapping, of which Linux allows a process about 65,000.
constexpr std::size_t most_splits = 16'000;

// Runs take turns, so one thread at a time uses these.
std::map<std::byte*, GuardedRange> guarded_ranges;
std::size_t open_pages = 0;
// Not a global: its unused bytes come from the stack, and would pass for pointers into LPs.
struct sigaction& handler_before_guards = *new struct sigaction();

bool set_writable(std::byte* begin, std::size_t size, bool writable) {
  return mprotect(begin, size, writable ? PROT_READ | PROT_WRITE : PROT_READ) == 0;
}

std::size_t offset_in_page(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % PageGuard::page_size();
}

auto last_before(std::byte* address) {
  const auto next = guarded_ranges.lower_bound(address);
  return next == guarded_ranges.begin() ? guarded_ranges.end() : std::prev(next);
}

}  // namespace

std::size_t PageGuard::page_size() { return static_cast<std::size_t>(getpagesize()); }

Heap::Span PageGuard::cover(Heap::Span span) {
  constexpr std::size_t fewest_pages = 6;
  if (span.size < (fewest_pages + 2) * page_size()) return {};
  std::byte* const begin = span.begin + (page_size() - offset_in_page(span.begin)) % page_size();
  std::size_t size = static_cast<std::size_t>(span.begin + span.size - begin) / page_size() * page_size();

  // After a rollback, the ranges of later spans may still lie within this one.
  const auto next = guarded_ranges.upper_bound(begin);
  if (next != guarded_ranges.end()) size = std::min(size, static_cast<std::size_t>(next->first - begin));
  if (const auto last = last_before(begin);
      last != guarded_ranges.end() && last->first + last->second.size > begin)
    return {};

  const auto known = guarded_ranges.find(begin);
  const std::size_t covered = known == guarded_ranges.end() ? 0 : known->second.size;
  if (size <= covered) return {begin, size};
  if (guarded_ranges.size() >= most_splits / 2 || !set_writable(begin + covered, size - covered, false))
    return {begin, covered};
  if (guarded_ranges.empty()) {
    struct sigaction action {};
    action.sa_sigaction = handle_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &handler_before_guards);
  }
  if (covered == 0) ranges_.push_back(begin);
  guarded_ranges[begin] = {size, this};
  pages_ += (size - covered) / page_size();
  return {begin, size};
}

void PageGuard::watch(SavedPage*& saved) {
  saved_ = &saved;
  faults_ = 0;
  // Protecting joins mappings, and so does not run out of them.
  for (std::byte* page : open_) set_writable(page, page_size(), false);
  open_pages -= open_.size();
  open_.clear();
}

void PageGuard::lift() {
  if (ranges_.empty()) return;
  for (std::byte* begin : ranges_) set_writable(begin, guarded_ranges.extract(begin).mapped().size, true);
  if (guarded_ranges.empty()) sigaction(SIGSEGV, &handler_before_guards, nullptr);
  ranges_.clear();
  open_pages -= open_.size();
  open_.clear();
  pages_ = 0;
}

void PageGuard::lift_and_mend() {
  constexpr int collapse = 25;  // MADV_COLLAPSE, which older C libraries lack
  std::vector<Heap::Span> spans;
  spans.reserve(ranges_.size());
  for (std::byte* begin : ranges_) spans.push_back({begin, guarded_ranges.at(begin).size});
  lift();
  for (const Heap::Span span : spans) madvise(span.begin, span.size, collapse);
}

void PageGuard::give_up_on(Heap::Span span) {
  const auto last = last_before(span.begin + span.size);
  if (last != guarded_ranges.end() && last->first + last->second.size > span.begin)
    last->second.guard->save_all_and_lift();
}

void PageGuard::restore(const SavedPage* saved) {
  for (; saved != nullptr; saved = saved->previous) std::memcpy(saved->address, saved + 1, page_size());
}

// The fault comes from a write to an LP's heap, never from inside malloc, so the handler may allocate.
void PageGuard::handle_fault(int signal, siginfo_t* info, void* machine) {
  auto* const address = static_cast<std::byte*>(info->si_addr);
  auto range = guarded_ranges.upper_bound(address);
  if (info->si_code != SEGV_ACCERR || range == guarded_ranges.begin() ||
      address >= (--range)->first + range->second.size) {
    if (info->si_code > 0) StepGuard::consider_signal(Mishap::fault, machine);
    // A real fault comes again on return.
    sigaction(SIGSEGV, &handler_before_guards, nullptr);
    if (info->si_code <= 0) raise(signal);
    return;
  }
  const int error_before = errno;
  const OutsideHeap outside;
  range->second.guard->open_page(address - offset_in_page(address));
  errno = error_before;
}

void PageGuard::open_page(std::byte* page) {
  ++faults_;
  if (open_.size() > pages_ / 4 || open_pages >= most_splits || !set_writable(page, page_size(), true))
    return save_all_and_lift();
  save_page(page);
  open_.push_back(page);
  ++open_pages;
}

void PageGuard::save_page(std::byte* page) {
  if (saved_ == nullptr) return;
  *saved_ = new (step_log_.reserve(sizeof(SavedPage) + page_size())) SavedPage{*saved_, page};
  std::memcpy(*saved_ + 1, page, page_size());
}

// A page that is saved twice comes back as it was the first time, since restore() goes from last to first.
void PageGuard::save_all_and_lift() {
  for (std::byte* const begin : ranges_) {
    for (std::size_t offset = 0; offset < guarded_ranges.at(begin).size; offset += page_size())
      save_page(begin + offset);
  }
  lift();
}

}  // namespace simwarp::detail
