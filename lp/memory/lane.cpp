#include <simwarp/detail/lp/memory/lane.hpp>

#include <simwarp/detail/lp/base/hash.hpp>
#include <simwarp/detail/lp/memory/size_class.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace simwarp::detail {
namespace {

constexpr std::size_t largest_page = 0x10000;

}  // namespace

bool map_at(std::byte* wanted, std::size_t size) {
  constexpr int over_reserved = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  return mmap(wanted, size, PROT_READ | PROT_WRITE, over_reserved, -1, 0) == wanted;
}

Lane::Header* Lane::append(std::size_t size) {
  const std::size_t needed = top + sizeof(Header) + size;
  if (needed > mapped) {
    const std::size_t wanted = rounded_up(needed + needed / 4, largest_page);
    if (wanted > capacity || !map_at(begin + mapped, wanted - mapped)) return nullptr;
    mapped = wanted;
  }
  return new (begin + std::exchange(top, needed)) Header{size & (SIZE_MAX >> 1U), 0, nullptr};
}

void* Lane::allocate(std::size_t bytes, std::size_t alignment) {
  const unsigned size_class = class_of_size(std::max(bytes, grain));
  const std::size_t size = size_of_class(size_class);
  Header* header = nullptr;
  if (alignment > grain) {
    const std::size_t after_gap = top + 2 * sizeof(Header);
    if (append(rounded_up(after_gap, alignment) - after_gap) != nullptr) header = append(size);
  } else if (size_class < reused_classes && free_[size_class] != nullptr) {
    header = std::exchange(free_[size_class], free_[size_class]->next_free);
    std::memset(static_cast<void*>(header + 1), 0, size);  // old pointers would keep it from being shared
  } else {
    header = append(size);
  }
  if (header == nullptr) return nullptr;
  header->is_live = 1;
  return header + 1;
}

void Lane::deallocate(void* block, bool may_reuse) {
  const auto offset = static_cast<std::size_t>(static_cast<std::byte*>(block) - begin);
  if (offset < sealed) return;
  Header* const header = static_cast<Header*>(block) - 1;
  header->is_live = 0;
  const std::size_t size = header->size;
  if (const unsigned size_class = class_of_size(size); may_reuse && size_class < reused_classes) {
    header->next_free = std::exchange(free_[size_class], header);
    return;
  }
  const auto page = static_cast<std::size_t>(getpagesize());
  const std::size_t first = rounded_up(offset, page);
  if (first + page <= offset + size)
    madvise(begin + first, (offset + size - first) / page * page, MADV_DONTNEED);
}

void Lane::seal(std::size_t end, std::uint64_t their_fingerprint) {
  sealed = top = mapped = end;
  fingerprint = their_fingerprint;
  free_ = {};
}

std::uint64_t Lane::add_live(std::vector<std::span<std::byte>>& live) const {
  std::uint64_t with_live = fingerprint;
  bool follows_live = false;
  for (std::size_t offset = sealed; offset < top;) {
    const Header& header = *reinterpret_cast<const Header*>(begin + offset);
    const std::size_t size = sizeof(Header) + header.size;
    if (header.is_live != 0) {
      with_live = fold(fold(with_live, offset), size);
      if (!follows_live) live.emplace_back(begin + offset, 0);
      live.back() = {live.back().data(), live.back().size() + size};
    }
    follows_live = header.is_live != 0;
    offset += size;
  }
  return with_live;
}

}  // namespace simwarp::detail
