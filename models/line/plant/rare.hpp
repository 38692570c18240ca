// A value that takes the room of a pointer until it is first changed.
#pragma once

#include <memory>

namespace simwarp::line {

template <class T>
class Rare {
 public:
  Rare() = default;
  Rare(const Rare& other) : own_(other.own_ ? std::make_unique<T>(*other.own_) : nullptr) {}
  Rare(Rare&&) noexcept = default;
  Rare& operator=(Rare other) noexcept {
    own_ = std::move(other.own_);
    return *this;
  }

  const T& operator*() const { return own_ ? *own_ : usual; }
  const T* operator->() const { return &**this; }

  bool is_usual() const { return !own_; }

  T& edit() {
    if (!own_) own_ = std::make_unique<T>();
    return *own_;
  }

 private:
  static inline const T usual{};

  std::unique_ptr<T> own_;
};

}  // namespace simwarp::line
