#include <simwarp/detail/lp/memory/heap_trim.hpp>

#include <algorithm>

namespace simwarp::detail {

void Heap::Trim::run() {
  gather_pieces();
  form_gaps();
  map_.drop_empty_chunks();
  heap_.current_ = 0;
  heap_.top_ = heap_.limit_ = map_.extents.front().gap().begin;
  // From the top down, so that the lowest blocks are used first.
  std::for_each(leftovers_.rbegin(), leftovers_.rend(), [this](Piece piece) { list_again(piece); });
}

void Heap::Trim::gather_pieces() {
  const auto add = [this](void* begin, std::size_t size, unsigned list) {
    if (size > 0) pieces_.push_back({static_cast<std::byte*>(begin), size, list});
  };
  Extent& current = map_.extents[heap_.current_];
  current.used = static_cast<std::size_t>(heap_.top_ - current.begin);
  pieces_.reserve(map_.extents.size() + 16);
  for (const Extent& extent : map_.extents) add(extent.gap().begin, extent.gap().size, no_list);
  for (void* crumb = heap_.crumbs_; crumb != nullptr; crumb = link_of(crumb))
    add(crumb, sizeof crumb, no_list);
  heap_.for_each_free_block([&](void* block, unsigned list) {
    add(static_cast<std::byte*>(block) - header_in(list), size_in(list), list);
  });
  // The lists themselves would otherwise keep a chunk in use.
  if (heap_.lists_ != nullptr)
    add(heap_.lists_, size_in(list_for(heap_.list_count() * sizeof(void*), true)), no_list);
  heap_.crumbs_ = heap_.recent_ = heap_.lists_ = nullptr;
  heap_.list_groups_ = 0;
  std::ranges::sort(pieces_, {}, &Piece::begin);
}

void Heap::Trim::form_gaps() {
  // Each gap costs every snapshot and every growth a little, so a heap has at most about a thousand.
  const std::size_t shortest_gap = std::max<std::size_t>(512, map_.counted_bytes() / 1024);
  std::vector<Extent> formed;
  formed.reserve(map_.extents.size() + 4);
  auto piece = pieces_.begin();
  for (auto extent = map_.extents.begin(); extent != map_.extents.end(); ++extent) {
    std::byte* begin = extent->begin;
    while (extent + 1 != map_.extents.end() && extent[1].begin == extent->end()) ++extent;
    std::byte* const end_of_chunk = extent->end();

    // A container that several LPs fill, such as a global one, gives this heap blocks of others.
    while (piece != pieces_.end() && piece->begin < begin) ++piece;
    while (piece != pieces_.end() && piece->begin < end_of_chunk) {
      const auto first = piece++;
      while (piece != pieces_.end() && piece->begin == piece[-1].end()) ++piece;
      const Span run{first->begin, static_cast<std::size_t>(piece[-1].end() - first->begin)};
      if (run.size < shortest_gap && run.begin + run.size != end_of_chunk) {
        leftovers_.insert(leftovers_.end(), first, piece);
        continue;
      }
      const auto used = static_cast<std::size_t>(run.begin - begin);
      formed.push_back({begin, used, used + run.size});
      begin = formed.back().end();
    }
    if (const auto rest = static_cast<std::size_t>(end_of_chunk - begin); rest > 0)
      formed.push_back({begin, rest, rest});
  }
  map_.extents = std::move(formed);
}

// What was on no list becomes bare blocks, with a crumb at either end if need be.
void Heap::Trim::list_again(Piece piece) {
  if (piece.list < no_list) return heap_.give(piece.begin + header_in(piece.list), piece.list);
  for (std::byte* next = piece.begin; next != piece.end();) {
    const auto rest = static_cast<std::size_t>(piece.end() - next);
    if (rest < grain || reinterpret_cast<std::uintptr_t>(next) % grain != 0) {
      link_of(next) = std::exchange(heap_.crumbs_, next);
      next += sizeof(void*);
    } else {
      const std::size_t size = std::min(rest / grain * grain, largest_linear);
      heap_.deallocate_bare(std::exchange(next, next + size), size);
    }
  }
}

}  // namespace simwarp::detail
