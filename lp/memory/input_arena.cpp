#include <simwarp/detail/lp/memory/input_arena.hpp>

#include <simwarp/detail/lp/base/hash.hpp>
#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/lane.hpp>
#include <simwarp/detail/lp/memory/size_class.hpp>
#include <simwarp/detail/lp/memory/wipe_stack.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>
#include <functional>
#include <mutex>
#include <vector>

namespace simwarp::detail {
namespace {

constexpr std::size_t smallest_unmapped = std::size_t{256} << 10;  // when it is freed

struct Shelf {
  struct Place {
    std::uint64_t serial : 40;  // 0 while it is free
    std::uint64_t size : 24;    // the low bits
  };

  std::vector<Place> places;
  std::vector<std::uint32_t> free;  // a heap, with the lowest first
  std::size_t sealed = 0;           // bytes before the first place
  std::size_t mapped = 0;
  std::uint64_t sealed_fingerprint = 0;
  std::uint64_t fingerprint = 0;
  bool has_changed = false;
};

struct ArenaBooks {
  std::recursive_mutex mutex;
  std::array<Shelf, InputArena::first_lane> shelves;
  std::array<Lane, InputArena::lanes + 1> lanes;  // these need no lock
  std::bitset<InputArena::lanes> mapped_stacks;
  std::uint64_t serials = 0;
  int freezes = 0;
  std::vector<void*> freed_while_frozen;
};

ArenaBooks* books = nullptr;  // never destroyed, as destructors of statics still free blocks

/// Under it the books may be changed, and may allocate.
class BooksLock {
 public:
  BooksLock() = default;
  ~BooksLock() { InputArena::enter(before_); }
  BooksLock(const BooksLock&) = delete;
  BooksLock& operator=(const BooksLock&) = delete;

 private:
  const InputArena::Phase before_ = InputArena::enter(InputArena::Phase::kernel);
  const std::lock_guard<std::recursive_mutex> lock_{books->mutex};
};

}  // namespace

const OwnVariables InputArena::own_variables_([](OwnVariables::List& list) {
  list.add(phase_, lane_, boundary_);
});

InputArena::Scope::Scope(Phase phase) : before_(enter(phase)), boundary_before_(boundary_) {
  if (phase == Phase::kernel && before_ != Phase::kernel) boundary_ = this;
  if (phase_ != Phase::kernel) wipe_stack<depth_of_mpi>();
}

InputArena::Scope::~Scope() {
  enter(before_);
  boundary_ = boundary_before_;
  if (phase_ != Phase::kernel) wipe_stack<depth_of_mpi>();
}

InputArena::Freeze::Freeze() {
  if (books == nullptr) return;
  const BooksLock lock;
  ++books->freezes;
}

InputArena::Freeze::~Freeze() {
  if (books == nullptr) return;
  const BooksLock lock;
  if (--books->freezes > 0) return;
  for (void* block : std::exchange(books->freed_while_frozen, {})) give_back(block);
}

bool InputArena::open() {
  void* const wanted = reinterpret_cast<void*>(first_address);
  constexpr std::size_t size = shelves * shelf_size;
  void* const memory = mmap(wanted, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory != wanted) {
    if (memory != MAP_FAILED) munmap(memory, size);
    return false;
  }
  books = new ArenaBooks;
  for (std::size_t lane = 0; lane < books->lanes.size(); ++lane) {
    books->lanes[lane].begin = begin_of(first_lane + lane);
    books->lanes[lane].capacity = shelf_size / 8 * 7;
  }
  size_ = size;
  enter(Phase::start);
  return true;
}

InputArena::Phase InputArena::enter(Phase phase) {
  OutsideHeap::fence();
  const Phase before = std::exchange(phase_, books == nullptr ? Phase::kernel : phase);
  OutsideHeap::fence();
  return before;
}

// The middle of a 4 GB stretch, so that a small int beside stale padding does not look like a pointer here.
// The stagger keeps the shelves from sharing cache sets.
std::byte* InputArena::begin_of(std::size_t shelf) {
  constexpr std::size_t stagger = std::size_t{17} << 16;
  return reinterpret_cast<std::byte*>(first_address + shelf * (shelf_size + stagger) +
                                      (std::size_t{2} << 30));
}

void* InputArena::take(std::size_t bytes, std::size_t alignment) {
  constexpr std::size_t widest_alignment = 4096;
  if (alignment > widest_alignment || bytes > size_of_class(classes - 1)) return nullptr;
  if (phase_ == Phase::piece) return books->lanes[lane_].allocate(bytes, alignment);
  if (phase_ == Phase::late) return books->lanes.back().allocate(bytes, alignment);
  const std::size_t padded = std::max(bytes, alignment);
  const unsigned size_class = class_of_size(alignment > grain ? std::bit_ceil(padded) : padded);
  const Phase phase = phase_;
  const std::size_t number = static_cast<std::size_t>(phase) * classes + size_class;
  const std::size_t size = size_of_class(size_class);

  const BooksLock lock;
  Shelf& shelf = books->shelves[number];
  std::size_t place = shelf.places.size();
  if (shelf.free.empty()) {
    if (const std::size_t needed = shelf.sealed + (place + 1) * size; needed > shelf.mapped) {
      const std::size_t wanted = (needed + needed / 4 + 0xffff) / 0x10000 * 0x10000;
      if (wanted > shelf_size / 8 * 7 || !map_at(begin_of(number) + shelf.mapped, wanted - shelf.mapped))
        return nullptr;
      shelf.mapped = wanted;
    }
    shelf.places.emplace_back();
  } else {
    std::ranges::pop_heap(shelf.free, std::greater());
    place = shelf.free.back();
    shelf.free.pop_back();
  }
  shelf.places[place] = {++books->serials & 0xff'ffff'ffff, bytes & 0xff'ffff};
  shelf.has_changed = true;
  std::byte* const block = begin_of(number) + shelf.sealed + place * size;
  // Old pointers in its unused bytes would keep it from being shared.
  if (phase == Phase::shared && size < smallest_unmapped) std::memset(block, 0, size);
  return block;
}

void InputArena::deallocate(void* block) noexcept {
  if (shelf_of(block) == late_lane) return books->lanes.back().deallocate(block, phase_ == Phase::late);
  if (const std::size_t shelf = shelf_of(block); shelf >= first_lane)
    return books->lanes[shelf - first_lane].deallocate(block,
                                                       shelf - first_lane == lane_ && phase_ == Phase::piece);
  const BooksLock lock;
  try {
    books->freezes > 0 ? books->freed_while_frozen.push_back(block) : give_back(block);
  } catch (const std::bad_alloc&) {  // the place is lost
  }
}

void InputArena::give_back(void* block) {
  const std::size_t number = shelf_of(block);
  const std::size_t size = size_of_class(static_cast<unsigned>(number % classes));
  const auto offset = static_cast<std::size_t>(static_cast<std::byte*>(block) - begin_of(number));
  Shelf& shelf = books->shelves[number];
  if (offset < shelf.sealed) return;
  const std::size_t place = (offset - shelf.sealed) / size;
  shelf.free.push_back(static_cast<std::uint32_t>(place));
  std::ranges::push_heap(shelf.free, std::greater());
  shelf.places[place] = {};
  shelf.has_changed = true;
  if (size >= smallest_unmapped) madvise(block, size, MADV_DONTNEED);
}

std::uint64_t InputArena::fingerprint(std::size_t shelf_number) {
  if (books == nullptr) return 0;
  if (shelf_number >= first_lane) return books->lanes[shelf_number - first_lane].fingerprint;
  const BooksLock lock;
  Shelf& shelf = books->shelves[shelf_number];
  if (!std::exchange(shelf.has_changed, false)) return shelf.fingerprint;
  std::vector<std::uint32_t> taken;
  for (std::uint32_t place = 0; place < shelf.places.size(); ++place) {
    if (shelf.places[place].serial != 0) taken.push_back(place);
  }
  std::ranges::sort(taken, {},
                    [&](std::uint32_t place) -> std::uint64_t { return shelf.places[place].serial; });
  shelf.fingerprint = shelf.sealed_fingerprint;
  for (const std::uint32_t place : taken)
    shelf.fingerprint = scramble(fold(fold(shelf.fingerprint, place), shelf.places[place].size));
  return shelf.fingerprint;
}

std::vector<InputArena::Used> InputArena::used() {
  if (books == nullptr) return {};
  const BooksLock lock;
  std::vector<Used> all;
  for (std::size_t number = 0; number < first_lane; ++number) {
    const Shelf& shelf = books->shelves[number];
    if (shelf.mapped == 0) continue;
    const std::size_t size = shelf.sealed + shelf.places.size() * size_of_class(number % classes);
    all.push_back({{begin_of(number), size}, number / classes == static_cast<std::size_t>(Phase::statics)});
  }
  for (const Lane& lane : books->lanes) {
    if (lane.top > 0) all.push_back({{lane.begin, lane.top}, &lane == &books->lanes.back()});
  }
  return all;
}

std::vector<InputArena::Stretch> InputArena::unsealed(std::vector<std::span<std::byte>>& live) {
  std::vector<Stretch> stretches;
  if (books == nullptr) return stretches;
  const BooksLock lock;
  for (unsigned size_class = 0; size_class < classes; ++size_class) {
    const std::size_t number = static_cast<std::size_t>(Phase::shared) * classes + size_class;
    const Shelf& shelf = books->shelves[number];
    if (shelf.places.empty()) continue;
    stretches.push_back({number, shelf.sealed, shelf.mapped - shelf.sealed, fingerprint(number)});
    const std::size_t size = size_of_class(size_class);
    for (std::size_t place = 0; place < shelf.places.size(); ++place) {
      if (shelf.places[place].serial == 0) continue;
      if (place == 0 || shelf.places[place - 1].serial == 0)
        live.emplace_back(begin_of(number) + shelf.sealed + place * size, 0);
      live.back() = {live.back().data(), live.back().size() + size};
    }
  }
  for (std::size_t number = first_lane; number < late_lane; ++number) {
    const Lane& lane = books->lanes[number - first_lane];
    if (lane.mapped == lane.sealed) continue;
    stretches.push_back({number, lane.sealed, lane.mapped - lane.sealed, lane.add_live(live)});
  }
  return stretches;
}

std::span<std::byte> InputArena::stack_of_helper(std::size_t number) {
  constexpr std::size_t size = std::size_t{8} << 20;
  std::byte* const stack = begin_of(first_lane + number) - 2 * size;
  if (!books->mapped_stacks[number] && !map_at(stack, size)) return {};
  books->mapped_stacks[number] = true;
  return {stack, size};
}

void InputArena::seal(const Stretch& stretch) {
  const BooksLock lock;
  const std::size_t end = stretch.offset + stretch.size;
  if (stretch.shelf >= first_lane)
    return books->lanes[stretch.shelf - first_lane].seal(end, stretch.fingerprint);
  books->shelves[stretch.shelf] = {.sealed = end,
                                   .mapped = end,
                                   .sealed_fingerprint = stretch.fingerprint,
                                   .fingerprint = stretch.fingerprint};
}

}  // namespace simwarp::detail
