#include <simwarp/detail/lp/message/bytes.hpp>

#include <simwarp/detail/lp/base/own_variables.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <boost/archive/archive_exception.hpp>

#include <algorithm>
#include <simwarp/detail/lp/memory/context.hpp>
#include <utility>

namespace simwarp::detail {
namespace {

/// Not from operator new, which would put it in the heap of the running LP.
struct SpareBlock {
  char* bytes = nullptr;
  std::size_t capacity = 0;

  ~SpareBlock() {
    RunArena::deallocate(std::exchange(bytes, nullptr));
    capacity = 0;
  }
};

thread_local SpareBlock spare_block;

/// One huge value should not hold its memory for the rest of the run.
constexpr std::size_t largest_spare_block = std::size_t{1} << 20;

const OwnVariables variables_of_sinks([](OwnVariables::List& list) { list.add(spare_block); });

}  // namespace

void ByteSink::grow(std::size_t more) {
  const OutsideHeap outside;
  const std::size_t needed = size_ + more;
  char* block = nullptr;
  std::size_t capacity = std::max(needed, 2 * capacity_);
  if (spare_block.capacity >= needed) {
    block = std::exchange(spare_block.bytes, nullptr);
    capacity = std::exchange(spare_block.capacity, 0);
  } else {
    block = static_cast<char*>(RunArena::allocate(capacity));
  }
  std::memcpy(block, begin_, size_);
  if (begin_ != local_) give_block_back();
  begin_ = block;
  capacity_ = capacity;
}

void ByteSink::give_block_back() noexcept {
  const OutsideHeap outside;
  if (spare_block.capacity < capacity_ && capacity_ <= largest_spare_block) {
    std::swap(spare_block.bytes, begin_);
    spare_block.capacity = capacity_;
  }
  RunArena::deallocate(begin_);
}

void ByteSource::throw_exhausted() {
  throw boost::archive::archive_exception(boost::archive::archive_exception::input_stream_error);
}

}  // namespace simwarp::detail
