#include <simwarp/detail/lp/memory/heap.hpp>

#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/region.hpp>
#include <simwarp/detail/lp/memory/size_class.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace simwarp::detail {
namespace {

/// Stands before a chunk's bytes, outside every image.
struct Chunk {
  Chunk* next;
  std::size_t capacity;  // 0 in a first chunk that is still open

  std::byte* bytes() { return reinterpret_cast<std::byte*>(this + 1); }

  /// Its share of the account, unless it is a first chunk. That fits between the span and the first block.
  std::size_t& counted() { return *reinterpret_cast<std::size_t*>(bytes() + sizeof(Heap::Span)); }
  void count(std::size_t size) { context.heaps->bytes += size - std::exchange(counted(), size); }

  static Chunk* of(std::byte* bytes) { return reinterpret_cast<Chunk*>(bytes) - 1; }
};

/// Stands before every block, as operator delete is not always told the size.
struct BlockHeader {
  std::uint32_t size_class;
  std::uint32_t shift;  // how far an over-aligned block lies from the one that was carved
};

constexpr std::size_t largest_block = std::size_t{1} << 46;

unsigned size_class_of(std::size_t bytes) { return class_of_size(bytes + sizeof(BlockHeader)); }

BlockHeader& header_of(void* block) { return static_cast<BlockHeader*>(block)[-1]; }

/// The first offset from `offset` on at which a header leaves its block aligned.
constexpr std::size_t header_offset(std::size_t offset) {
  return (offset + sizeof(BlockHeader) + grain - 1) / grain * grain - sizeof(BlockHeader);
}

constexpr std::size_t opening = header_offset(sizeof(Heap::Span));
static_assert(opening >= sizeof(Heap::Span) + sizeof(std::size_t));

/// All but the link of its free list.
void fill_block(void* block, std::uint8_t byte) {
  std::memset(static_cast<std::byte*>(block) + sizeof(void*), byte,
              size_of_class(header_of(block).size_class) - sizeof(BlockHeader) - sizeof(void*));
}

}  // namespace

struct Heap::FreeLists {
  std::size_t classes;

  void** heads() { return reinterpret_cast<void**>(this + 1); }
};

Heap::Span Heap::open() {
  constexpr std::size_t room_for_owner = 1024;
  if (!Region::make_room(room_for_owner)) throw std::bad_alloc();
  std::byte* const begin = (new (Region::free_begin()) Chunk{})->bytes();
  return {begin, static_cast<std::size_t>(Region::free_end() - begin)};
}

Heap::Span Heap::reopen(const Extent& first) {
  new (Chunk::of(first.begin)) Chunk{};
  return {first.begin, first.capacity};
}

Heap::Heap(std::size_t owner_size, std::size_t room)
    : begin_(reinterpret_cast<std::byte*>(this)),
      top_(begin_ + header_offset(owner_size)),
      limit_(begin_ + room) {}

void Heap::close_first_chunk() {
  limit_ = top_;
  Chunk::of(begin_)->capacity = used_of_chunk();
  Region::take(sizeof(Chunk) + used_of_chunk());
  context.heaps->bytes += sizeof(Chunk) + used_of_chunk();
}

void* Heap::allocate(std::size_t bytes) {
  if (bytes > largest_block) throw std::bad_alloc();
  const unsigned size_class = size_class_of(bytes);
  if (free_ != nullptr && size_class < free_->classes) {
    if (void* block = free_->heads()[size_class]) {
      free_->heads()[size_class] = *static_cast<void**>(block);
      if (context.poison != 0) [[unlikely]]
        fill_block(block, 0);
      return block;
    }
  }
  return carve(size_class);
}

void* Heap::allocate(std::size_t bytes, std::size_t alignment) {
  if (alignment <= grain) return allocate(bytes);
  if (bytes > largest_block) throw std::bad_alloc();
  auto* carved = static_cast<std::byte*>(allocate(bytes + alignment));
  const std::size_t shift = alignment - reinterpret_cast<std::uintptr_t>(carved) % alignment;
  header_of(carved + shift) = {header_of(carved).size_class, static_cast<std::uint32_t>(shift)};
  return carved + shift;
}

void Heap::deallocate(void* block) noexcept {
  const BlockHeader header = header_of(block);
  block = static_cast<std::byte*>(block) - header.shift;
  if (free_ == nullptr || header.size_class >= free_->classes) [[unlikely]] {
    if (!widen_free_lists(header.size_class)) return;
  }
  void*& head = free_->heads()[header.size_class];
  *static_cast<void**>(block) = head;
  head = block;
  if (context.poison != 0) [[unlikely]]
    fill_block(block, context.poison);
}

void Heap::fill_free_blocks(std::uint8_t byte) {
  for (std::size_t size_class = 0; free_ != nullptr && size_class < free_->classes; ++size_class) {
    for (void* block = free_->heads()[size_class]; block != nullptr; block = *static_cast<void**>(block))
      fill_block(block, byte);
  }
}

void* Heap::carve(unsigned size_class) {
  const std::size_t size = size_of_class(size_class);
  if (size > static_cast<std::size_t>(limit_ - top_)) grow(size);
  void* block = top_ + sizeof(BlockHeader);
  header_of(block) = {size_class, 0};
  top_ += size;
  return block;
}

void Heap::grow(std::size_t bytes) {
  if (Chunk::of(begin_)->capacity == 0) {
    context.heaps->require_room(used_of_chunk() + bytes);
    const bool is_at_top = begin_ == Region::free_begin() + sizeof(Chunk) && limit_ == Region::free_end();
    if (!is_at_top || !Region::make_room(sizeof(Chunk) + used_of_chunk() + bytes)) throw std::bad_alloc();
    limit_ = Region::free_end();
    return;
  }
  constexpr std::size_t smallest_chunk = 256;
  // Large heaps grow by a small share, as huge pages make the unused rest of a chunk resident too.
  const std::size_t size = image_size();
  const std::size_t wanted =
      opening + std::max({bytes, smallest_chunk, std::min<std::size_t>(size / 2, 2048), size / 16});

  context.heaps->require_room(wanted);
  const OutsideHeap not_to_be_abandoned;
  Chunk* chunk = Chunk::of(begin_);
  do {
    if (chunk->next == nullptr) {
      chunk->next = new (Region::take(sizeof(Chunk) + wanted)) Chunk{nullptr, wanted};
      chunk->next->counted() = 0;
    }
    chunk = chunk->next;
  } while (chunk->capacity < wanted);

  chunk->count(sizeof(Chunk) + wanted);
  const Span previous{begin_, used_of_chunk()};
  begin_ = chunk->bytes();
  std::memcpy(begin_, &previous, sizeof previous);
  top_ = begin_ + opening;
  limit_ = begin_ + wanted;  // not the capacity, which undone steps may have chosen
}

bool Heap::widen_free_lists(unsigned size_class) noexcept {
  const std::size_t classes = size_class / 8 * 8 + 8;
  FreeLists* const old = free_;
  try {
    free_ = new (carve(size_class_of(sizeof(FreeLists) + classes * sizeof(void*)))) FreeLists{classes};
  } catch (const std::bad_alloc&) {
    return false;
  }
  std::fill_n(free_->heads(), classes, nullptr);
  if (old != nullptr) std::copy_n(old->heads(), old->classes, free_->heads());
  return true;
}

void Heap::list_extents(std::vector<Extent>& extents) const {
  extents.clear();
  for_each_span([&](Span span) {
    extents.push_back({span.begin, span.size, Chunk::of(span.begin)->capacity});
  });
  std::reverse(extents.begin(), extents.end());
}

void Heap::adopt(std::span<const Extent> extents) {
  Chunk* next = nullptr;
  for (auto extent = extents.rbegin(); extent != extents.rend(); ++extent) {
    next = new (Chunk::of(extent->begin)) Chunk{next, extent->capacity};
  }
  context.heaps->bytes += std::launder(reinterpret_cast<Heap*>(extents.front().begin))->counted_bytes();
}

std::size_t Heap::counted_bytes() {
  Chunk* const first = Chunk::of(reinterpret_cast<std::byte*>(this));
  std::size_t bytes = sizeof(Chunk) + first->capacity;
  for (Chunk* chunk = first->next; chunk != nullptr; chunk = chunk->next) bytes += chunk->counted();
  return bytes;
}

void Heap::release_spare_chunks() {
  constexpr std::size_t worth_giving_back = std::size_t{1} << 20;
  for (Chunk* chunk = Chunk::of(begin_)->next; chunk != nullptr; chunk = chunk->next) {
    if (chunk->counted() >= worth_giving_back) {
      const auto page = static_cast<std::size_t>(getpagesize());
      std::byte* const first_page =
          chunk->bytes() + 2 * page - reinterpret_cast<std::uintptr_t>(chunk->bytes()) % page;
      madvise(first_page, (chunk->counted() / page - 3) * page, MADV_DONTNEED);
    }
    if (chunk->counted() > 0) chunk->count(0);
  }
}

void Heap::list_owned(std::vector<Span>& owned) {
  for (Chunk* chunk = Chunk::of(reinterpret_cast<std::byte*>(this)); chunk != nullptr; chunk = chunk->next)
    owned.push_back({reinterpret_cast<std::byte*>(chunk), sizeof(Chunk) + chunk->capacity});
}

void Heap::save(std::byte* image) const {
  for_each_span([&](Span span) { image = add_to_image(image, span); });
  add_to_image(image, {});
}

void Heap::restore(const std::byte* image) {
  for (Span span{};; image += sizeof span + span.size) {
    std::memcpy(&span, image, sizeof span);
    if (span.begin == nullptr) return;
    std::memcpy(span.begin, image + sizeof span, span.size);
  }
}

}  // namespace simwarp::detail
