// Turns typed values into bytes and back: trivially copyable ones as they are, others by Boost.Serialization.
#pragma once

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/map.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/utility.hpp>
#include <boost/serialization/vector.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <sstream>
#include <streambuf>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>

namespace simwarp::detail {

std::uint16_t register_type(const std::type_info& type, bool comparable);

/// Whether equal values of the type travel as equal bytes. Padding spoils that, unless it can be cleared.
bool has_comparable_bytes(std::uint16_t id);
std::string type_name(std::uint16_t id);
std::string type_name(const std::type_info& type);

template <class T>
concept TravelsAsBytes = std::is_trivially_copyable_v<T>;

#if __has_builtin(__builtin_clear_padding)
template <class T>
inline constexpr bool comparable_bytes = true;

template <class T>
void copy_bytes(char* to, T value) {
  __builtin_clear_padding(&value);
  std::memcpy(to, &value, sizeof value);
}
#else
template <class T>
inline constexpr bool comparable_bytes =
    !TravelsAsBytes<T> || std::has_unique_object_representations_v<T> || std::is_same_v<T, double>;

template <class T>
void copy_bytes(char* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}
#endif

/// Larger values are sent from where they lie, padding and all, to keep them off the stack.
inline constexpr std::size_t largest_tidied = 1024;

/// Handed out at start-up, in the same order on every rank, as all run one program.
template <class T>
inline const std::uint16_t type_id =
    register_type(typeid(T), comparable_bytes<T> && (!TravelsAsBytes<T> || sizeof(T) <= largest_tidied));

/// A pointer means nothing on another rank, and in one process it would let LPs share state.
template <class T>
concept Transferable = !std::is_pointer_v<T> && !std::is_array_v<T> && !std::is_same_v<T, std::string_view>;

inline constexpr unsigned archive_flags = boost::archive::no_header | boost::archive::no_codecvt;

class ByteReader : public std::streambuf {
 public:
  explicit ByteReader(std::string_view bytes) {
    char* begin = const_cast<char*>(bytes.data());
    setg(begin, begin, begin + bytes.size());
  }
};

template <class T>
std::string encode(const T& value) {
  if constexpr (TravelsAsBytes<T> && sizeof(T) > largest_tidied) {
    return std::string(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (TravelsAsBytes<T>) {
    std::string bytes(sizeof value, '\0');
    if constexpr (!std::is_empty_v<T>) copy_bytes(bytes.data(), value);
    return bytes;
  } else {
    std::stringbuf buffer(std::ios::out);
    boost::archive::binary_oarchive(buffer, archive_flags) << value;
    return std::move(buffer).str();
  }
}

template <class T>
T decode(std::string_view bytes) {
  if constexpr (TravelsAsBytes<T>) {
    std::array<char, sizeof(T)> raw{};
    if constexpr (!std::is_empty_v<T>) std::memcpy(raw.data(), bytes.data(), sizeof(T));
    return std::bit_cast<T>(raw);
  } else {
    T value{};
    ByteReader buffer(bytes);
    boost::archive::binary_iarchive(buffer, archive_flags) >> value;
    return value;
  }
}

}  // namespace simwarp::detail
