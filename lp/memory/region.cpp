#include <simwarp/detail/lp/memory/region.hpp>

#include <simwarp/detail/lp/memory/size_class.hpp>

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <new>
#include <utility>

namespace simwarp::detail {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t narrowest_stripe = std::size_t{64} << 10;

// Of the free part of a stripe. A series of small runs, or of steps, should not fault it in again.
constexpr std::size_t kept_resident = std::size_t{64} << 20;

// Linux puts nothing of its own here, whatever the limit on the stack. The start is no round number,
// so that small integers side by side do not pass for an address.
constexpr std::uintptr_t common_range_begin = 0x205D'B700'0000;
constexpr std::size_t common_range_size =
    (std::size_t{64} << 40) - common_range_begin;  // up to the InputArena

// Runs started by different threads take turns.
std::recursive_mutex region_owner;
int region_leases = 0;
std::size_t lasting_end = 0;  // of what earlier runs have kept for good

/// A row has a stripe for each rank.
struct Stripes {
  std::size_t rank = 0;
  std::size_t ranks = 1;
  std::size_t row = 0;
  std::size_t width = 0;  // 0 in the first row, which cannot be outgrown
} stripes;

std::size_t largest_useful_region() {
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::size_t>(physical, address_space.rlim_cur / 2) / huge_page * huge_page;
}

std::size_t width_of_first_row(std::size_t ranks) {
  return common_range_size / 2 / ranks / huge_page * huge_page;
}

// Most of the range stays empty or sparse. A core dump would walk through it all.
void advise_sparse(std::byte* begin, std::size_t size) {
  madvise(begin, size, MADV_NOHUGEPAGE);
  madvise(begin, size, MADV_DONTDUMP);
}

}  // namespace

const OwnVariables Region::own_variables_([](OwnVariables::List& list) {
  list.add(begin_, size_, writable_, next_, highest_, end_, stripes, region_owner, region_leases,
           lasting_end);
});

bool Region::map_common_range() {
  void* const wanted = reinterpret_cast<void*>(common_range_begin);
  void* const memory = mmap(wanted, common_range_size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory != wanted) {
    if (memory != MAP_FAILED) munmap(memory, common_range_size);
    return false;
  }
  begin_ = static_cast<std::byte*>(memory);
  size_ = writable_ = common_range_size;
  advise_sparse(begin_, size_);
  return true;
}

void Region::reserve() {
  for (std::size_t size = largest_useful_region(); size >= 2 * huge_page; size /= 2) {
    size -= size % huge_page;
    void* memory = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) continue;
    begin_ = static_cast<std::byte*>(memory);
    size_ = size;
    return;
  }
  throw std::bad_alloc();
}

bool Region::divide(int rank, int ranks, std::size_t bytes) {
  const auto count = static_cast<std::size_t>(ranks);
  const bool fits =
      size_ == common_range_size && width_of_first_row(count) >= std::min(bytes, largest_useful_region());
  if (region_leases > 0) return false;
  const Stripes wanted = fits ? Stripes{static_cast<std::size_t>(rank), count} : Stripes();
  if (end_ > 0 && (wanted.rank != stripes.rank || wanted.ranks != stripes.ranks)) {
    if (end_ > lasting_end) madvise(begin_ + lasting_end, end_ - lasting_end, MADV_DONTNEED);
    next_ = end_ = 0;
  }
  stripes = wanted;
  return fits;
}

void Region::open_stripe(std::size_t first, std::size_t width) {
  next_ = highest_ = first;
  end_ = first + std::min({width, size_ - first, largest_useful_region()});
  // Large models miss the TLB on most steps; small ones should not pay for a huge page.
  const std::size_t plain = stripes.width == 0 ? huge_page / 8 : 0;
  if (end_ - first < 2 * huge_page) return;
  madvise(begin_ + first + plain, end_ - first - plain, MADV_HUGEPAGE);
  madvise(begin_ + first, end_ - first, MADV_DODUMP);
}

Region::Turn::Turn() { region_owner.lock(); }

Region::Turn::~Turn() { region_owner.unlock(); }

Region::Lease::Lease() {
  if (begin_ == nullptr) reserve();
  const std::size_t width = width_of_first_row(stripes.ranks);
  const std::size_t first = std::max(stripes.rank * width, lasting_end);
  if (end_ == 0) open_stripe(first, (stripes.rank + 1) * width - first);
  ++region_leases;
}

Region::Lease::~Lease() {
  if (--region_leases > 0) return;
  if (stripes.width > 0) {
    madvise(begin_ + lasting_end, size_ - lasting_end, MADV_DONTNEED);
    if (size_ == common_range_size) advise_sparse(begin_, size_);
    stripes.width = next_ = end_ = 0;
    return;
  }
  const std::size_t first = std::max(stripes.rank * width_of_first_row(stripes.ranks), lasting_end);
  const std::size_t kept = first + kept_resident;
  if (next_ > kept) madvise(begin_ + kept, next_ - kept, MADV_DONTNEED);
  next_ = first;
}

void Region::keep_for_good() {
  if (stripes.rank == 0 && stripes.width == 0) lasting_end = rounded_up(next_, narrowest_stripe);
}

bool Region::could_give(std::size_t bytes) { return bytes <= largest_useful_region(); }

bool Region::make_room(std::size_t bytes) {
  if (bytes > end_ - next_) return false;
  if (next_ + bytes <= writable_) return true;
  const std::size_t wanted = std::min(rounded_up(next_ + bytes + writable_ / 8, 2 * huge_page), size_);
  if (mprotect(begin_ + writable_, wanted - writable_, PROT_READ | PROT_WRITE) != 0) return false;
  writable_ = wanted;
  return true;
}

std::byte* Region::take(std::size_t bytes) {
  if (bytes > end_ - next_) [[unlikely]] {
    if (stripes.width == 0 || bytes > largest_useful_region()) throw std::bad_alloc();
    const std::size_t row = stripes.row + stripes.ranks * stripes.width;
    Stripes later{stripes.rank, stripes.ranks, row, 2 * stripes.width};
    for (; later.width < bytes; later.width *= 2) later.row += later.ranks * later.width;
    if (later.row + later.ranks * later.width > size_) throw std::bad_alloc();
    stripes = later;
    open_stripe(stripes.row + stripes.rank * stripes.width, stripes.width);
  }
  if (!make_room(bytes)) throw std::bad_alloc();
  std::byte* chunk = free_begin();
  next_ += rounded_up(bytes, cache_line);
  return chunk;
}

bool Region::give_back(Span chunk, std::size_t kept) {
  if (chunk.begin + rounded_up(chunk.size, cache_line) != free_begin()) return false;
  highest_ = std::max(highest_, next_);
  next_ = static_cast<std::size_t>(chunk.begin - begin_) + rounded_up(kept, cache_line);
  const std::size_t from = rounded_up(next_ + kept_resident, huge_page);
  const std::size_t to = std::exchange(highest_, std::min(highest_, from));
  if (from < to) madvise(begin_ + from, to - from, MADV_DONTNEED);
  return true;
}

void Region::release_pages(Span unused) {
  const auto page = static_cast<std::size_t>(getpagesize());
  const auto offset = static_cast<std::size_t>(unused.begin - begin_);
  const std::size_t from = rounded_up(offset, page);
  const std::size_t to = (offset + unused.size) / page * page;
  if (from >= to) return;
  // Linux would otherwise fill the pages in again, to make a huge one.
  const std::size_t around = from / huge_page * huge_page;
  madvise(begin_ + around, rounded_up(to, huge_page) - around, MADV_NOHUGEPAGE);
  madvise(begin_ + from, to - from, MADV_DONTNEED);
  // The first stripe ends where the machine's memory would, of which these pages no longer take any.
  if (stripes.width == 0)
    end_ = std::min({end_ + (to - from), size_, (stripes.rank + 1) * width_of_first_row(stripes.ranks)});
}

void Region::continue_above(std::size_t top) {
  // Simulated ranks share this process, and so are above each other's chunks already.
  if (stripes.ranks == 1 && top <= next_) return;
  stripes.row = rounded_up(top, narrowest_stripe);
  stripes.width = narrowest_stripe;
  open_stripe(stripes.row + stripes.rank * stripes.width, stripes.width);
  if (!make_room(0)) throw std::bad_alloc();
}

void Region::keep_only(std::vector<Span> kept) {
  if (region_leases > 1) return;
  const auto page = static_cast<std::size_t>(getpagesize());
  kept.push_back({free_begin(), 0});
  std::ranges::sort(kept, {}, &Span::begin);
  std::size_t first_free = lasting_end;
  for (const Span span : kept) {
    const auto offset = static_cast<std::size_t>(span.begin - begin_);
    if (first_free + page <= offset)
      madvise(begin_ + first_free, offset / page * page - first_free, MADV_DONTNEED);
    first_free = rounded_up(offset + span.size, page);
  }
}

void Region::prepare_for(std::vector<Span> chunks) {
  std::ranges::sort(chunks, {}, &Span::begin);
  // A run of chunks goes on for as long as they fill most of it.
  for (auto first = chunks.begin(); first != chunks.end();) {
    std::size_t filled = first->size;
    auto last = first;
    for (auto next = last + 1; next != chunks.end(); last = next++) {
      const auto gap = static_cast<std::size_t>(next->begin - last->begin) - last->size;
      const auto spanned = static_cast<std::size_t>(next->begin - first->begin) + next->size;
      if (gap > huge_page / 8 || 4 * (filled + next->size) < 3 * spanned) break;
      filled += next->size;
    }
    const std::size_t from = rounded_up(static_cast<std::size_t>(first->begin - begin_), huge_page);
    const std::size_t to =
        (static_cast<std::size_t>(last->begin - begin_) + last->size) / huge_page * huge_page;
    if (from < to) madvise(begin_ + from, to - from, MADV_HUGEPAGE);
    first = last + 1;
  }
}

}  // namespace simwarp::detail
