#include <simwarp/detail/kernel/substrate/system/byte_hash.hpp>

#define XXH_INLINE_ALL  // so that users of the installed library need no more to link
#include <xxhash.h>

namespace simwarp::detail {

struct ByteHash::State {
  XXH3_state_t sum;
};

ByteHash::ByteHash() : state_(std::make_unique<State>()) { reset(); }

ByteHash::~ByteHash() = default;

std::uint64_t ByteHash::of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

void ByteHash::reset() { XXH3_64bits_reset(&state_->sum); }

void ByteHash::add(const void* bytes, std::size_t size) { XXH3_64bits_update(&state_->sum, bytes, size); }

std::uint64_t ByteHash::value() const { return XXH3_64bits_digest(&state_->sum); }

}  // namespace simwarp::detail
