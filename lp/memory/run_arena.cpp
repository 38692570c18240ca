#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <simwarp/detail/lp/memory/size_class.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

namespace simwarp::detail {
namespace {

constexpr unsigned run_classes = 128;
constexpr std::size_t range_of_class = std::size_t{32} << 30;
constexpr std::size_t smallest_given_back = std::size_t{128} << 10;

// Lines whose addresses differ only in the high bits evict each other from the cache and the TLB.
constexpr std::size_t stagger = (17 * 64 + 11) * 64;

struct SizeRange {
  void* first_free = nullptr;
  std::size_t used = 0;
};

// Not a global, as the rollback check would take a change to it for the model's.
[[gnu::tls_model("initial-exec")]] constinit thread_local std::array<SizeRange, run_classes> size_ranges;

}  // namespace

const OwnVariables RunArena::own_variables_([](OwnVariables::List& list) {
  list.add(is_in_use_, size_ranges);
});

bool RunArena::open() {
  void* const wanted = reinterpret_cast<void*>(first_address);
  constexpr std::size_t size = run_classes * range_of_class;
  void* const memory =
      mmap(wanted, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory != wanted) {
    if (memory != MAP_FAILED) munmap(memory, size);
    return false;
  }
  madvise(memory, size, MADV_NOHUGEPAGE);
  madvise(memory, size, MADV_DONTDUMP);
  size_ = size;
  is_owner_ = true;
  return true;
}

void* RunArena::take(unsigned size_class) {
  SizeRange& range = size_ranges[size_class];
  if (range.first_free != nullptr)
    return std::exchange(range.first_free, *static_cast<void**>(range.first_free));
  const std::size_t size = size_of_class(size_class);
  const std::size_t offset = size_class * stagger / size * size + range.used;
  if (size > range_of_class - offset) return nullptr;
  range.used += size;
  return reinterpret_cast<void*>(first_address + size_class * range_of_class + offset);
}

void* RunArena::allocate(std::size_t bytes, std::size_t alignment) {
  bytes = std::max(bytes, alignment);
  void* block = nullptr;
  if (is_in_use_ && bytes <= size_of_class(run_classes - 1))
    block = take(class_of_size(alignment > grain ? std::bit_ceil(bytes) : bytes));
  if (block == nullptr && alignment <= grain) block = std::malloc(bytes);
  if (block == nullptr && posix_memalign(&block, alignment, bytes) != 0) throw std::bad_alloc();
  return block;
}

void RunArena::deallocate(void* block) noexcept {
  if (!contains(block)) return std::free(block);
  if (!is_owner_) return;  // such as the few bytes with which a thread was started
  const auto size_class =
      static_cast<unsigned>((reinterpret_cast<std::uintptr_t>(block) - first_address) / range_of_class);
  SizeRange& range = size_ranges[size_class];
  // One of a middling size stays resident, as it may be taken and given back all the time.
  const std::size_t size = size_of_class(size_class);
  if (size >= (range.first_free != nullptr ? 1 : 8) * smallest_given_back) {
    madvise(block, size, MADV_NOHUGEPAGE);
    madvise(block, size, MADV_DONTNEED);
  }
  *static_cast<void**>(block) = std::exchange(range.first_free, block);
}

}  // namespace simwarp::detail
