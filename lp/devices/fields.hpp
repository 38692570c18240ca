// How constants, phase variables and records describe themselves to a dump.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string_view>
#include <type_traits>
#include <variant>

namespace simwarp::devices {

class Fields;

/// A record is any type with `void show(Fields&) const`.
template <class T>
concept Record = requires(const T& record, Fields& fields) { record.show(fields); };

class Fields {
 public:
  /// Takes a number, an enum, a text or a record; a list, which is any range of these; or a dynamic record,
  /// which is an optional, a pointer or a variant. A map is a list of pairs.
  template <class T>
  void operator()(std::string_view name, const T& value) {
    key(name);
    put(value);
  }

 protected:
  using Scalar = std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string_view>;

  Fields() = default;
  ~Fields() = default;

 private:
  virtual void key(std::string_view name) = 0;
  virtual void scalar(Scalar value) = 0;
  virtual void open(bool is_list) = 0;
  virtual void close() = 0;

  template <class T>
  void put(const T& value) {
    if constexpr (Record<T>) {
      open(false);
      value.show(*this);
      close();
    } else if constexpr (std::is_same_v<T, std::monostate>) {
      scalar(nullptr);
    } else if constexpr (std::is_same_v<T, bool>) {
      scalar(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      scalar(static_cast<double>(value));
    } else if constexpr (std::is_unsigned_v<T>) {
      scalar(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      scalar(static_cast<std::int64_t>(value));
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      scalar(std::string_view(value));
    } else if constexpr (std::ranges::range<const T>) {
      open(true);
      for (const auto& item : value) put(item);
      close();
    } else if constexpr (requires { value.second; }) {
      open(true);
      put(value.first);
      put(value.second);
      close();
    } else if constexpr (requires { value.valueless_by_exception(); }) {
      std::visit([this](const auto& held) { this->put(held); }, value);
    } else {
      static_assert(
          requires { *value; }, "give this type a member `void show(Fields&) const`");
      value ? put(*value) : scalar(nullptr);
    }
  }
};

}  // namespace simwarp::devices
