#include <simwarp/detail/lp/message/codec.hpp>

#include <stdexcept>

namespace simwarp::detail {

void throw_encoded_before_main() {
  throw std::logic_error("a value of this type cannot be encoded before main()");
}

}  // namespace simwarp::detail
