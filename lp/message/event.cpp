#include <simwarp/lp/message/event.hpp>

#include <cstdlib>
#include <new>

namespace simwarp::detail {

void Event::set_payload(std::string_view bytes) {
  if (bytes.size() <= short_capacity) {
    short_size = static_cast<std::uint16_t>(bytes.size());
    bytes.copy(short_bytes, bytes.size());
    return;
  }
  auto* block = static_cast<char*>(std::malloc(bytes.size()));
  if (block == nullptr) throw std::bad_alloc();
  bytes.copy(block, bytes.size());
  short_size = long_mark;
  long_payload = {block, bytes.size()};
}

void Event::free_long_payload() const { std::free(long_payload.bytes); }

}  // namespace simwarp::detail
