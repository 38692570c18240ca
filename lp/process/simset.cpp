#include <simwarp/detail/lp/process/simset.hpp>

namespace simwarp {

// Out of line, so that compilers do not take every later use of a link for a use after free.
void Link::dispose() { delete this; }

}  // namespace simwarp
