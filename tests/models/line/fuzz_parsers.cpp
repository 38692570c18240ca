// The entry point for libFuzzer; scripts/fuzz-parsers builds and runs it.
#include <boost/locale/encoding_utf.hpp>
#include <cstddef>
#include <cstdint>

#include "tests/models/line/parser_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  // The parsers only ever see UTF-8, so bytes that are not are dropped.
  const auto* text = reinterpret_cast<const char*>(bytes);
  simwarp::line::testing::try_every_parser(boost::locale::conv::utf_to_utf<char>(text, text + size));
  simwarp::line::testing::try_workbook_readers({text, size});
  return 0;
}
