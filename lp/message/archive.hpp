// A Boost.Serialization archive with no stream, no locale and no tables: it picks its way at compile time.
#pragma once

#include <simwarp/detail/lp/message/archive_traits.hpp>
#include <simwarp/detail/lp/message/body_probe.hpp>
#include <simwarp/detail/lp/message/boost_fallback.hpp>
#include <simwarp/detail/lp/message/bytes.hpp>
#include <simwarp/detail/lp/message/local_types.hpp>
#include <simwarp/detail/lp/message/standard_types.hpp>

#include <boost/serialization/array_wrapper.hpp>
#include <boost/serialization/binary_object.hpp>
#include <boost/serialization/nvp.hpp>

namespace simwarp::detail {

/// Saves or loads one value of the type Root. Whatever it cannot carry, such as a pointer, sends every Root
/// through Boost as a whole, since a pointer may lead to any other part of the value.
template <class Root, bool Saving>
class LightArchive {
  using Bytes = std::conditional_t<Saving, ByteSink, ByteSource>;
  using BoostArchive =
      std::conditional_t<Saving, boost::archive::binary_oarchive, boost::archive::binary_iarchive>;

 public:
  using is_saving = boost::mpl::bool_<Saving>;
  using is_loading = boost::mpl::bool_<!Saving>;

  explicit LightArchive(Bytes& bytes) : bytes_(bytes) {}

  template <class T>
  LightArchive& operator&(const T& value) {
    carry(value);
    return *this;
  }

  // A serialize() that shifts the wrong way has told the directions apart by the names of Boost's archives.
  template <class T>
  LightArchive& operator<<(const T& value) {
    if constexpr (!Saving) fall_back();
    return *this & value;
  }
  template <class T>
  LightArchive& operator>>(const T& value) {
    if constexpr (Saving) fall_back();
    return *this & value;
  }

  void save_binary(const void* from, std::size_t size) {
    if constexpr (!Saving) fall_back();
    carry_bytes(const_cast<void*>(from), size);
  }
  void load_binary(void* to, std::size_t size) {
    if constexpr (Saving) fall_back();
    carry_bytes(to, size);
  }

  auto get_library_version() const { return boost::archive::BOOST_ARCHIVE_VERSION(); }
  unsigned get_flags() const { return archive_flags; }
  void reset_object_address(const void* /*now*/, const void* /*before*/) {}
  void delete_created_pointers() {}

  template <class T>
  std::nullptr_t register_type(const T* /*type*/ = nullptr) {
    fall_back();
  }
  template <class Helper>
  Helper& get_helper(void* /*id*/ = nullptr) {
    fall_back();
  }
  operator BoostArchive&() { fall_back(); }

  /// As in Boost, one serialize() serves both directions, so const is cast away here.
  template <class T>
  void carry(const T& constant) {
    T& value = const_cast<T&>(constant);
    if constexpr (is_probe<Root>) {
      static_cast<void>(Witness<Root>());
    } else if constexpr (LocalToLp<T>) {
      refuse_local<T>();
    } else if constexpr (InstanceOf<T, boost::serialization::nvp>) {
      carry(value.value());
    } else if constexpr (InstanceOf<T, boost::serialization::array_wrapper>) {
      carry_array(value.address(), value.count());
    } else if constexpr (std::is_same_v<T, boost::serialization::binary_object>) {
      carry_bytes(const_cast<void*>(value.m_t), value.m_size);
    } else if constexpr (std::is_array_v<T>) {
      carry_array(&value[0], std::extent_v<T>);
    } else if constexpr (Plain<T>) {
      carry_array(std::addressof(value), 1);
    } else if constexpr (std::is_scalar_v<T>) {
      fall_back();
    } else if constexpr (Standard<T> && !HasFreeSerialize<T>) {
      if constexpr (requires { carry_standard(*this, value); }) {
        carry_standard(*this, value);
      } else {
        fall_back();
      }
    } else if constexpr (BoostPrimitive<T>) {
      carry_bytes(std::addressof(value), sizeof value);
    } else if constexpr (LacksSerialize<T>) {
      refuse_without_serialize<T>();
    } else {
      carry_class(value);
    }
  }

  template <class T>
  void carry_array(const T* first, std::size_t count) {
    if constexpr (!PlainInArrays<T>) {
      for (std::size_t index = 0; index < count; ++index) carry(first[index]);
    } else if constexpr (std::is_array_v<T>) {
      for (std::size_t index = 0; index < count; ++index) carry_array(&first[index][0], std::extent_v<T>);
    } else if constexpr (std::is_empty_v<T>) {
      return;
    } else if constexpr (!Saving || std::has_unique_object_representations_v<T> ||
                         std::is_same_v<T, double> || std::is_same_v<T, float>) {
      carry_bytes(const_cast<T*>(first), count * sizeof(T));
    } else if constexpr (copies_without_padding<T> && std::is_trivially_copy_constructible_v<T> &&
                         sizeof(T) <= largest_tidied) {
      char* place = bytes_.extend(count * sizeof(T));
      for (std::size_t index = 0; index < count; ++index) copy_bytes(place + index * sizeof(T), first[index]);
    } else {
      static_cast<void>(padding_is_noted<Root>);
      carry_bytes(const_cast<T*>(first), count * sizeof(T));
    }
  }

 private:
  /// Does its work by being instantiated; see Encoding.
  [[noreturn]] static void fall_back() {
    if constexpr (!is_probe<Root>) static_cast<void>(boost_is_chosen<Root>);
    throw_encoded_before_main();
  }

  void carry_bytes(void* place, std::size_t size) {
    if constexpr (is_probe<Root>) {
      static_cast<void>(Witness<Root>());
    } else if constexpr (Saving) {
      bytes_.write(place, size);
    } else {
      bytes_.read(place, size);
    }
  }

  template <class T>
  void carry_class(T& value) {
    if constexpr (AcceptsLightArchive<T, LightArchive, BoostArchive>) {
      if (false) {  // NOLINT(readability-simplify-boolean-expr): instantiated, but never linked
        LightArchive<Probe<T, Saving>, Saving> probe(bytes_);
        boost::serialization::serialize_adl(probe, value, 0);
      }
      serialize_once_probed<probe_depth>(value);
    } else {
      fall_back();
    }
  }

  template <int Depth, class T>
  void serialize_once_probed(T& value) {
    if constexpr (Depth > 0) {
      serialize_once_probed<Depth - 1>(value);
    } else if constexpr (requires { body_was_seen(Probe<T, Saving>()); }) {
      boost::serialization::serialize_adl(*this, value, boost::serialization::version<T>::value);
    } else {
      fall_back();
    }
  }

  Bytes& bytes_;
};

}  // namespace simwarp::detail
