// How the light archive carries the strings, containers and sum types of the standard library.
#pragma once

#include <simwarp/detail/lp/message/archive_traits.hpp>

#include <boost/version.hpp>

#include <bit>
#include <cstdint>

namespace simwarp::detail {

template <class T>
concept Sequence = InstanceOf<T, std::basic_string, std::vector, std::deque, std::list>;
template <class T>
concept Hashed =
    InstanceOf<T, std::unordered_set, std::unordered_multiset, std::unordered_map, std::unordered_multimap>;
template <class T>
concept Keyed = Hashed<T> || InstanceOf<T, std::set, std::multiset, std::map, std::multimap>;

/// One byte for a small count, so that more messages fit into their event. Returns what was saved or loaded.
template <class Archive>
std::size_t carry_count(Archive& archive, std::size_t count) {
  auto small = static_cast<std::uint8_t>(count < UINT8_MAX ? count : UINT8_MAX);
  archive.carry(small);
  if (small < UINT8_MAX) return small;
  archive.carry(count);
  return count;
}

template <class T, class Archive>
T load_new(Archive& archive) {
  if constexpr (std::is_default_constructible_v<T>) {
    T value = T();
    archive.carry(value);
    return value;
  } else {
    std::array<char, sizeof(T)> raw{};
    if constexpr (!std::is_empty_v<T>) archive.load_binary(raw.data(), raw.size());
    return std::bit_cast<T>(raw);
  }
}

template <class Archive, Sequence T>
  requires SimplyConstructed<typename T::value_type>
void carry_standard(Archive& archive, T& sequence) {
  using Element = typename T::value_type;
  const std::size_t count = carry_count(archive, sequence.size());
  if constexpr (Archive::is_loading::value && !std::is_default_constructible_v<Element>) {
    sequence.clear();
    while (sequence.size() < count) sequence.push_back(load_new<Element>(archive));
  } else {
    if constexpr (Archive::is_loading::value) sequence.resize(count);
    if constexpr (InstanceOf<T, std::vector> && std::is_same_v<Element, bool>) {
      for (auto&& place : sequence) {
        bool bit = place;
        archive.carry(bit);
        if constexpr (Archive::is_loading::value) place = bit;
      }
    } else if constexpr (InstanceOf<T, std::basic_string, std::vector>) {
      archive.carry_array(sequence.data(), count);
    } else {
      for (Element& element : sequence) archive.carry(element);
    }
  }
}

template <class T>
concept SimplyConstructedEntries =
    SimplyConstructed<typename T::key_type> && !overloads::ConstructData<typename T::value_type> &&
    (!requires { typename T::mapped_type; } || SimplyConstructed<typename T::mapped_type>);

/// Fills the container in the way that Boost does, as the order of iteration decides a model's results.
template <class Archive, Keyed T>
  requires SimplyConstructedEntries<T>
void carry_standard(Archive& archive, T& container) {
  const std::size_t count = carry_count(archive, container.size());
  if constexpr (Archive::is_loading::value) container.clear();
  if constexpr (Hashed<T>) {
    const std::size_t buckets = carry_count(archive, container.bucket_count());
    if constexpr (Archive::is_loading::value) container.rehash(BOOST_VERSION < 108400 ? buckets : count);
  }
  if constexpr (Archive::is_saving::value) {
    for (const auto& entry : container) archive.carry(entry);
  } else {
    [[maybe_unused]] auto hint = container.end();
    const auto insert = [&](auto&&... parts) {
      if constexpr (Hashed<T>) {
        container.emplace(std::forward<decltype(parts)>(parts)...);
      } else {
        hint = container.emplace_hint(hint, std::forward<decltype(parts)>(parts)...);
        if constexpr (InstanceOf<T, std::map, std::multimap>) ++hint;
      }
    };
    for (std::size_t done = 0; done < count; ++done) {
      auto key = load_new<typename T::key_type>(archive);
      if constexpr (requires { typename T::mapped_type; }) {
        insert(std::move(key), load_new<typename T::mapped_type>(archive));
      } else {
        insert(std::move(key));
      }
    }
  }
}

template <class Archive, class T, std::size_t Size>
void carry_standard(Archive& archive, std::array<T, Size>& array) {
  archive.carry_array(array.data(), Size);
}

template <class Archive, InstanceOf<std::pair, std::tuple> T>
void carry_standard(Archive& archive, T& tuple) {
  std::apply([&](auto&... parts) { (archive.carry(parts), ...); }, tuple);
}

template <class Archive, SimplyConstructed T>
void carry_standard(Archive& archive, std::optional<T>& optional) {
  bool present = optional.has_value();
  archive.carry(present);
  if constexpr (Archive::is_saving::value) {
    if (present) archive.carry(*optional);
  } else if (present) {
    optional.emplace(load_new<std::remove_cv_t<T>>(archive));
  } else {
    optional.reset();
  }
}

template <class Archive, SimplyConstructed... T>
void carry_standard(Archive& archive, std::variant<T...>& variant) {
  const std::size_t index = carry_count(archive, variant.index());
  if constexpr (Archive::is_saving::value) {
    std::visit([&](auto& alternative) { archive.carry(alternative); }, variant);
  } else {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      ((Index == index ? void(variant.template emplace<Index>(load_new<std::remove_cv_t<T>>(archive)))
                       : void()),
       ...);
    }(std::index_sequence_for<T...>());
  }
}

template <class T>
concept Standard = Sequence<T> || Keyed<T> || is_std_array<T> ||
                   InstanceOf<T, std::pair, std::tuple, std::optional, std::variant>;

}  // namespace simwarp::detail
