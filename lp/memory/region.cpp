#include <simwarp/lp/memory/region.hpp>

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <new>

namespace simwarp::detail {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

// Runs started by different threads take turns.
std::recursive_mutex region_owner;
int region_leases = 0;

std::size_t largest_useful_region() {
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::size_t>(physical, address_space.rlim_cur / 2);
}

}  // namespace

void Region::reserve() {
  for (std::size_t size = largest_useful_region(); size >= 2 * huge_page; size /= 2) {
    size -= size % huge_page;
    void* memory =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) continue;
    begin_ = static_cast<std::byte*>(memory);
    size_ = size;
    // Large models miss the TLB on most steps; small ones should not pay for a huge page.
    madvise(begin_ + huge_page / 8, size - huge_page / 8, MADV_HUGEPAGE);
    return;
  }
  throw std::bad_alloc();
}

Region::Turn::Turn() { region_owner.lock(); }

Region::Turn::~Turn() { region_owner.unlock(); }

Region::Lease::Lease() {
  if (begin_ == nullptr) reserve();
  ++region_leases;
}

Region::Lease::~Lease() {
  constexpr std::size_t kept = std::size_t{64} << 20;  // a series of small runs should not fault it in again
  if (--region_leases == 0) {
    if (used_ > kept) madvise(begin_ + kept, used_ - kept, MADV_DONTNEED);
    used_ = 0;
  }
}

std::byte* Region::take(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  if (bytes > size_ - used_) throw std::bad_alloc();
  std::byte* chunk = free_begin();
  used_ += (bytes + cache_line - 1) / cache_line * cache_line;
  return chunk;
}

}  // namespace simwarp::detail
