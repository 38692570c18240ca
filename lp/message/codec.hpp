// Turns typed values into bytes and back: trivially copyable ones as they are, others by their serialize().
#pragma once

#include <simwarp/detail/lp/base/type_registry.hpp>
#include <simwarp/detail/lp/message/archive.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>

namespace simwarp::detail {

template <class T>
concept TravelsAsBytes = std::is_trivially_copyable_v<T>;

template <class T>
bool comparable_bytes() {
  if constexpr (TravelsAsBytes<T>) {
    return copies_without_padding<T> && sizeof(T) <= largest_tidied;
  } else {
    return !Encoding<T>::keeps_padding;
  }
}

/// Handed out at start-up, in the same order on every rank, as all run one program.
template <class T>
inline const std::uint16_t type_id = register_type(typeid(T), comparable_bytes<T>);

/// A pointer means nothing on another rank, and in one process it would let LPs share state.
template <class T>
concept Transferable = !std::is_pointer_v<T> && !std::is_array_v<T> && !std::is_same_v<T, std::string_view>;

/// The bytes are for this program only, and must not be stored.
template <class T>
void encode_into(ByteSink& sink, const T& value) {
  if constexpr (LocalToLp<T>) {
    refuse_local<T>();
  } else if (Encoding<T>::boost_save != nullptr) {
    Encoding<T>::boost_save(sink, value);
  } else {
    LightArchive<T, true>(sink).carry(value);
  }
}

template <class T>
std::string encode(const T& value) {
  if constexpr (TravelsAsBytes<T> && sizeof(T) > largest_tidied) {
    return std::string(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (TravelsAsBytes<T>) {
    std::string bytes(sizeof value, '\0');
    if constexpr (!std::is_empty_v<T>) copy_bytes(bytes.data(), value);
    return bytes;
  } else {
    ByteSink sink;
    encode_into(sink, value);
    return std::string(sink.bytes());
  }
}

template <class T>
T decode(std::string_view bytes) {
  if constexpr (TravelsAsBytes<T>) {
    std::array<char, sizeof(T)> raw{};
    if constexpr (!std::is_empty_v<T>) std::memcpy(raw.data(), bytes.data(), sizeof(T));
    return std::bit_cast<T>(raw);
  } else if constexpr (LocalToLp<T>) {
    refuse_local<T>();
    __builtin_unreachable();
  } else {
    T value{};
    if (Encoding<T>::boost_load != nullptr) {
      Encoding<T>::boost_load(bytes, value);
    } else {
      ByteSource source(bytes);
      LightArchive<T, false>(source).carry(value);
    }
    return value;
  }
}

}  // namespace simwarp::detail
