// Boost's own binary archives, for the types that the light archive cannot carry.
#pragma once

#include <simwarp/detail/lp/message/bytes.hpp>

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/map.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/utility.hpp>
#include <boost/serialization/vector.hpp>

#include <sstream>
#include <streambuf>
#include <string_view>

namespace simwarp::detail {

/// What is known of a type once the whole program is linked. Only the bodies of serialize() functions tell
/// what a type holds, so the code that the archive instantiates for them fills this in before main(). It is
/// thus the same on every rank, and Boost's archives are compiled only for the types that need them.
template <class Root>
struct Encoding {
  static inline void (*boost_save)(ByteSink&, const Root&) = nullptr;
  static inline void (*boost_load)(std::string_view, Root&) = nullptr;
  static inline bool keeps_padding = false;
};

inline constexpr unsigned archive_flags = boost::archive::no_header | boost::archive::no_codecvt;

class ByteReader : public std::streambuf {
 public:
  explicit ByteReader(std::string_view bytes) {
    char* begin = const_cast<char*>(bytes.data());
    setg(begin, begin, begin + bytes.size());
  }
};

template <class Root>
bool choose_boost() {
  Encoding<Root>::boost_save = [](ByteSink& sink, const Root& value) {
    std::stringbuf buffer(std::ios::out);
    boost::archive::binary_oarchive(buffer, archive_flags) << value;
    sink.write(buffer.view().data(), buffer.view().size());
  };
  if constexpr (requires { Root{}; }) {
    Encoding<Root>::boost_load = [](std::string_view bytes, Root& value) {
      ByteReader buffer(bytes);
      boost::archive::binary_iarchive(buffer, archive_flags) >> value;
    };
  }
  return true;
}

/// Naming one of these in a function that is instantiated is enough: the function need not run.
template <class Root>
inline const bool boost_is_chosen = choose_boost<Root>();

template <class Root>
inline const bool padding_is_noted = (Encoding<Root>::keeps_padding = true);

[[noreturn]] void throw_encoded_before_main();

}  // namespace simwarp::detail
