// Turns runs of a heap's free blocks into gaps, and gives up the chunks that this leaves empty.
//
// All that it decides depends only on the LP's own history, so that addresses compare alike on any rank.
#pragma once

#include <simwarp/detail/lp/memory/heap.hpp>

#include <vector>

namespace simwarp::detail {

class Heap::Trim {
 public:
  explicit Trim(Heap& heap) : heap_(heap), map_(heap.map()) {}

  /// Only between steps, and outside the heap.
  void run();

 private:
  /// Unused bytes: a free block with its header, a crumb or a gap.
  struct Piece {
    std::byte* end() const { return begin + size; }

    std::byte* begin;
    std::size_t size;
    unsigned list;
  };

  void gather_pieces();
  void form_gaps();
  void list_again(Piece piece);

  Heap& heap_;
  HeapMap& map_;
  std::vector<Piece> pieces_;
  std::vector<Piece> leftovers_;  // of runs that are too short for a gap
};

}  // namespace simwarp::detail
