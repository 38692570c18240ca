#include <simwarp/detail/lp/event/event.hpp>

#include <simwarp/detail/lp/base/own_variables.hpp>
#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <algorithm>
#include <array>

namespace simwarp::detail {

namespace {

/// A few blocks for payloads of a middling size, which come and go with every step.
struct SpareBlocks {
  static constexpr std::size_t size = Event::roomy;

  std::size_t count = 0;
  std::array<char*, 64> blocks{};
};

[[gnu::tls_model("initial-exec")]] constinit thread_local SpareBlocks spare;

const OwnVariables variables_of_events([](OwnVariables::List& list) { list.add(spare); });

}  // namespace

void Event::set_payload(std::string_view bytes) {
  if (bytes.size() <= short_capacity) {
    short_size = static_cast<std::uint16_t>(bytes.size());
    bytes.copy(short_bytes, bytes.size());
    return;
  }
  bytes.copy(make_long(bytes.size()), bytes.size());
}

char* Event::make_long(std::size_t size) {
  const OutsideHeap not_to_be_abandoned;
  char* const block = size <= SpareBlocks::size && spare.count > 0
                          ? spare.blocks[--spare.count]
                          : static_cast<char*>(RunArena::allocate(std::max(size, SpareBlocks::size)));
  short_size = long_mark;
  long_payload = {block, size};
  return block;
}

void Event::free_long_payload() const {
  if (long_payload.size > SpareBlocks::size || spare.count == spare.blocks.size())
    return RunArena::deallocate(long_payload.bytes);
  spare.blocks[spare.count++] = long_payload.bytes;
}

}  // namespace simwarp::detail
