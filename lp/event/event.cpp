#include <simwarp/detail/lp/event/event.hpp>

#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>

namespace simwarp::detail {

void Event::set_payload(std::string_view bytes) {
  if (bytes.size() <= short_capacity) {
    short_size = static_cast<std::uint16_t>(bytes.size());
    bytes.copy(short_bytes, bytes.size());
    return;
  }
  const OutsideHeap not_to_be_abandoned;
  auto* block = static_cast<char*>(RunArena::allocate(bytes.size()));
  bytes.copy(block, bytes.size());
  short_size = long_mark;
  long_payload = {block, bytes.size()};
}

void Event::free_long_payload() const { RunArena::deallocate(long_payload.bytes); }

}  // namespace simwarp::detail
