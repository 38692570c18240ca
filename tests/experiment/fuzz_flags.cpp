// The parsers of flags and of the journal under libFuzzer.
#include "tests/experiment/flag_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  simwarp::testing::check_flag_parsers({reinterpret_cast<const char*>(data), size});
  return 0;
}
