#include <simwarp/detail/kernel/population/isolation/memory_watch.hpp>

#include <simwarp/detail/lp/base/own_variables.hpp>
#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>
#include <simwarp/detail/lp/memory/size_class.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <ranges>

namespace simwarp::detail {
namespace {

// A look at this much takes about a microsecond.
constexpr std::size_t most_compared_bytes = std::size_t{32} << 10;
constexpr std::size_t most_open_pages = 8;

// Each open page splits a mapping, of which Linux allows a process about 65,000.
constexpr std::size_t most_pages_opened = 8'000;

// Runs take turns, so there is at most one.
std::atomic<MemoryWatch*> protecting_watch = nullptr;

const OwnVariables variables_of_memory_watches([](OwnVariables::List& list) { list.add(protecting_watch); });

std::size_t bytes_in_page() { return static_cast<std::size_t>(getpagesize()); }

bool allow_writes(Bytes pages, bool allows) {
  return mprotect(pages.data(), pages.size(), allows ? PROT_READ | PROT_WRITE : PROT_READ) == 0;
}

std::string copy_of(Bytes range) { return {reinterpret_cast<const char*>(range.data()), range.size()}; }

}  // namespace

MemoryWatch::MemoryWatch() : thread_(&context) {
  protecting_watch = this;
  struct sigaction action {};
  action.sa_sigaction = handle_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &handler_before_);
}

MemoryWatch::~MemoryWatch() {
  lift_protection();
  sigaction(SIGSEGV, &handler_before_, nullptr);
  protecting_watch = nullptr;
}

void MemoryWatch::add(Bytes range, bool owns_last_page) {
  if (compared_bytes_ + range.size() <= most_compared_bytes) return compare(range);
  const std::size_t page = bytes_in_page();
  const auto begin = reinterpret_cast<std::uintptr_t>(range.data());
  const std::uintptr_t end = begin + range.size();
  const std::uintptr_t from = rounded_up(begin, page);
  const std::uintptr_t to = owns_last_page ? rounded_up(end, page) : end / page * page;
  if (from >= to || !protect({reinterpret_cast<std::byte*>(from), to - from})) return compare(range);
  compare(range.first(from - begin));
  if (to < end) compare(range.last(end - to));
}

void MemoryWatch::compare(Bytes range) {
  if (range.empty()) return;
  compared_.push_back({range.data(), copy_of(range)});
  compared_bytes_ += range.size();
}

bool MemoryWatch::protect(Bytes pages) {
  protected_.push_back(pages);
  return allow_writes(pages, false);
}

void MemoryWatch::lift_protection() {
  for (const Bytes pages : protected_) allow_writes(pages, true);
  protected_.clear();
}

void MemoryWatch::handle_fault(int signal, siginfo_t* fault, void* /*machine*/) {
  if (takes_fault(*fault)) return;
  // A real fault comes again on return.
  sigaction(signal, &protecting_watch.load()->handler_before_, nullptr);
  if (fault->si_code <= 0) raise(signal);
}

bool MemoryWatch::takes_fault(const siginfo_t& fault) {
  MemoryWatch* const watch = protecting_watch;
  if (watch == nullptr || fault.si_signo != SIGSEGV || fault.si_code != SEGV_ACCERR) return false;
  const auto address = reinterpret_cast<std::uintptr_t>(fault.si_addr);
  for (const Bytes pages : watch->protected_) {
    if (address - reinterpret_cast<std::uintptr_t>(pages.data()) >= pages.size()) continue;
    const int error_before = errno;
    watch->open_page(reinterpret_cast<std::byte*>(address - address % bytes_in_page()), pages);
    errno = error_before;
    return true;
  }
  return false;
}

// The fault comes from a write to the program's memory, never from inside malloc, so this may allocate.
void MemoryWatch::open_page(std::byte* page, Bytes range) {
  const Bytes bytes(page, bytes_in_page());
  const bool is_by_run = thread_ == &context;  // what another thread writes is its own affair
  if (is_by_run) {
    const OutsideHeap outside;
    const InputArena::Phase phase = InputArena::enter(InputArena::Phase::kernel);
    open_pages_.push_back({page, copy_of(bytes)});
    InputArena::enter(phase);
  }
  if ((!is_by_run || ++pages_opened_ < most_pages_opened) && allow_writes(bytes, true)) return;
  allow_writes(range, true);
  has_lost_track_ = true;
}

const std::byte* MemoryWatch::find_change(bool (*excused)(const std::byte*)) const {
  for (const std::vector<Copy>* copies : {&compared_, &open_pages_}) {
    for (const auto& [original, bytes] : *copies) {
      if (std::memcmp(original, bytes.data(), bytes.size()) == 0) [[likely]]
        continue;
      for (std::size_t place = 0; place < bytes.size(); ++place) {
        if (original[place] == static_cast<std::byte>(bytes[place])) continue;
        if (excused == nullptr || !excused(original + place)) return original + place;
      }
    }
  }
  return nullptr;
}

void MemoryWatch::add_growth(std::map<std::int32_t*, std::int32_t>& growth) const {
  constexpr std::size_t word = sizeof(std::int32_t);
  for (const std::vector<Copy>* copies : {&compared_, &open_pages_}) {
    for (const auto& [original, bytes] : *copies) {
      for (std::size_t place = 0; place + word <= bytes.size(); place += word) {
        std::int32_t before = 0;
        std::int32_t now = 0;
        std::memcpy(&before, &bytes[place], word);
        std::memcpy(&now, original + place, word);
        if (now != before) growth[reinterpret_cast<std::int32_t*>(original + place)] += now - before;
      }
    }
  }
}

void MemoryWatch::note_for_undoing(const Copy& copy) {
  const auto differs = [&](std::size_t place) {
    return place < copy.bytes.size() && copy.original[place] != static_cast<std::byte>(copy.bytes[place]);
  };
  for (std::size_t place = 0; place < copy.bytes.size(); ++place) {
    const std::size_t first = place;
    while (differs(place)) ++place;
    if (place > first) accepted_.push_back({copy.original + first, copy.bytes.substr(first, place - first)});
  }
}

void MemoryWatch::accept(bool lasting) {
  for (std::vector<Copy>* copies : {&compared_, &open_pages_}) {
    for (Copy& copy : *copies) {
      if (!lasting && std::memcmp(copy.original, copy.bytes.data(), copy.bytes.size()) != 0)
        note_for_undoing(copy);
      std::memcpy(copy.bytes.data(), copy.original, copy.bytes.size());
    }
  }
  // Many pages with lasting changes are a table that on_record functions fill. To protect those again would
  // cost a fault for each record, so they go unwatched.
  for (; open_pages_.size() > most_open_pages; open_pages_.pop_back()) {
    if (!lasting && allow_writes({open_pages_.back().original, bytes_in_page()}, false)) --pages_opened_;
  }
}

bool MemoryWatch::restore() {
  lift_protection();
  for (std::vector<Copy>* copies : {&compared_, &open_pages_}) {
    for (const Copy& copy : *copies) note_for_undoing(copy);
    copies->clear();
  }
  for (const auto& [original, bytes] : accepted_ | std::views::reverse)
    std::memcpy(original, bytes.data(), bytes.size());
  accepted_.clear();
  return !has_lost_track_;
}

}  // namespace simwarp::detail
