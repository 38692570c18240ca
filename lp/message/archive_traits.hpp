// Asks what a type has told Boost.Serialization about itself.
#pragma once

#include <simwarp/detail/lp/message/boost_fallback.hpp>

#include <array>
#include <concepts>
#include <deque>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

namespace simwarp::detail {

template <class T, template <class...> class Template>
inline constexpr bool instance_of = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool instance_of<Template<Arguments...>, Template> = true;

template <class T, template <class...> class... Templates>
concept InstanceOf = (instance_of<T, Templates> || ...);

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t Size>
inline constexpr bool is_std_array<std::array<T, Size>> = true;

/// Boost declares these functions for every class, and again for the standard containers. A decoy ties with
/// each of those, so that a call resolves only to a function that was written for the type.
namespace overloads {

struct Decoy {};
using Version = boost::serialization::version_type;

template <class A, class T>
Decoy serialize(A&, T&, unsigned);
template <class A, class T, std::size_t Size>
Decoy serialize(A&, std::array<T, Size>&, unsigned);
template <class A, class T, class U>
Decoy serialize(A&, std::pair<T, U>&, unsigned);
template <class A, class T, class U>
Decoy serialize(A&, std::vector<T, U>&, unsigned);
template <class A, class U>
Decoy serialize(A&, std::vector<bool, U>&, unsigned);
template <class A, class T, class U>
Decoy serialize(A&, std::deque<T, U>&, unsigned);
template <class A, class T, class U>
Decoy serialize(A&, std::list<T, U>&, unsigned);
template <class A, class T, class U, class V>
Decoy serialize(A&, std::set<T, U, V>&, unsigned);
template <class A, class T, class U, class V>
Decoy serialize(A&, std::multiset<T, U, V>&, unsigned);
template <class A, class T, class U, class V, class W>
Decoy serialize(A&, std::map<T, U, V, W>&, unsigned);
template <class A, class T, class U, class V, class W>
Decoy serialize(A&, std::multimap<T, U, V, W>&, unsigned);
template <class A, class T, class U, class V, class W>
Decoy serialize(A&, std::unordered_set<T, U, V, W>&, unsigned);
template <class A, class T, class U, class V, class W>
Decoy serialize(A&, std::unordered_multiset<T, U, V, W>&, unsigned);
template <class A, class T, class U, class V, class W, class X>
Decoy serialize(A&, std::unordered_map<T, U, V, W, X>&, unsigned);
template <class A, class T, class U, class V, class W, class X>
Decoy serialize(A&, std::unordered_multimap<T, U, V, W, X>&, unsigned);
template <class A, class T>
Decoy serialize(A&, std::optional<T>&, unsigned);
template <class A, class... T>
Decoy serialize(A&, std::variant<T...>&, unsigned);
template <class A, class T>
Decoy save_construct_data(A&, const T*, unsigned);
template <class A, class T>
Decoy load_construct_data(A&, T*, unsigned);

template <class T, class Archive>
concept FreeSerialize = requires(Archive& archive, T& value, const Version version) {
  requires !std::same_as<decltype(serialize(archive, value, version)), Decoy>;
};

/// Braces keep templates from deducing the archive, so only a function that names it matches.
template <class T, class Archive>
concept NamesArchive = requires(Archive& archive, T& value) {
  value.serialize({archive}, 0U);
} || requires(Archive& archive, T& value, const Version version) { serialize({archive}, value, version); };

template <class T>
concept ConstructData =
    requires(boost::archive::binary_oarchive& archive, const T* value, const Version version) {
      requires !std::same_as<decltype(save_construct_data(archive, value, version)), Decoy>;
    } || requires(boost::archive::binary_iarchive& archive, T* value, const Version version) {
      requires !std::same_as<decltype(load_construct_data(archive, value, version)), Decoy>;
    };

}  // namespace overloads

template <class T>
concept HasFreeSerialize = overloads::FreeSerialize<T, boost::archive::binary_oarchive>;

template <class T, class Archive>
concept PublicSerialize = requires(Archive& archive, T& value) { value.serialize(archive, 0U); };

struct NamedSerialize {
  int serialize;
};
template <class T>
struct BesideNamedSerialize : T, NamedSerialize {};

template <class T>
constexpr bool has_member_serialize() {
  if constexpr (std::is_class_v<T> && !std::is_final_v<T>) {
    // The name is ambiguous if T has it too, even in private.
    return !requires { &BesideNamedSerialize<T>::serialize; };
  } else {
    return PublicSerialize<T, boost::archive::binary_oarchive> || !std::is_aggregate_v<T>;
  }
}

template <class T>
concept BoostPrimitive =
    boost::serialization::implementation_level<T>::value == boost::serialization::primitive_type;

/// Whether a member or an element travels as its bytes.
template <class T>
constexpr bool is_plain() {
  if constexpr (std::is_scalar_v<T>) {
    return std::is_arithmetic_v<T> || std::is_enum_v<T>;
  } else if constexpr (std::is_array_v<T>) {
    return is_plain<std::remove_cv_t<std::remove_extent_t<T>>>();
  } else if constexpr (!std::is_trivially_copyable_v<T> ||
                       InstanceOf<T, std::basic_string_view, std::optional, std::variant, std::pair,
                                  std::tuple>) {
    return false;
  } else if constexpr (BoostPrimitive<T> || HasFreeSerialize<T>) {
    return BoostPrimitive<T>;
  } else if constexpr (is_std_array<T>) {
    return is_plain<std::remove_cv_t<typename T::value_type>>();
  } else {
    return !has_member_serialize<T>();
  }
}

template <class T>
concept Plain = is_plain<std::remove_cv_t<T>>();

/// In arrays and vectors Boost passes over the serialize() of a class that is declared bitwise serializable.
template <class T>
concept PlainInArrays =
    Plain<T> || (boost::serialization::is_bitwise_serializable<T>::value && !InstanceOf<T, std::pair>);

/// Whether a container can make its elements without Boost's help.
template <class T>
concept SimplyConstructed = std::is_scalar_v<T> || (!overloads::ConstructData<std::remove_cv_t<T>> &&
                                                    (Plain<T> || std::is_default_constructible_v<T>));

template <class T>
concept SmartPointer = HasFreeSerialize<T> && requires { typename T::element_type; };

/// Whether `Light` can stand in for `Boost` in the serialize() of a class, as far as declarations tell.
template <class T, class Light, class Boost>
concept AcceptsLightArchive =
    !SmartPointer<T> &&
    boost::serialization::tracking_level<T>::value != boost::serialization::track_always &&
    !InstanceOf<T, std::basic_string_view> && !overloads::NamesArchive<T, Boost> &&
    overloads::FreeSerialize<T, Light> == overloads::FreeSerialize<T, Boost> &&
    (overloads::FreeSerialize<T, Light> || PublicSerialize<T, Light> == PublicSerialize<T, Boost>);

}  // namespace simwarp::detail
