// SIMSET: two-way lists, and the counted references that stand in for Simula's garbage collector.
#pragma once

#include <simwarp/detail/lp/memory/context.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <new>
#include <typeinfo>
#include <utility>

namespace simwarp {
namespace detail {
class Scheduler;
class SpawnedTask;
}  // namespace detail

class Link;
template <class T>
class Head;

/// Simula's `ref`. An object made by create() lives while a Ref, a set or its unfinished life as a process
/// holds it. A Ref to any other object is a plain pointer.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  Ref(T* object);
  Ref(const Ref& other) : object_(other.object_), counted_(other.counted_) { retain(); }
  template <std::derived_from<T> U>
  Ref(const Ref<U>& other) : object_(other.object_), counted_(other.counted_) {
    retain();
  }
  Ref(Ref&& other) noexcept
      : object_(std::exchange(other.object_, nullptr)), counted_(std::exchange(other.counted_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    std::swap(counted_, other.counted_);
    return *this;
  }
  ~Ref();

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }
  friend bool operator==(const Ref& a, const Ref& b) { return a.object_ == b.object_; }

 private:
  template <class U>
  friend class Ref;
  friend class detail::SpawnedTask;

  /// Takes over a holder that has been counted already.
  static Ref adopt(T& object) {
    Ref made;
    made.counted_ = made.object_ = &object;
    return made;
  }

  void retain();

  T* object_ = nullptr;
  Link* counted_ = nullptr;  // null if the object is not ours to delete, and so may be gone before this Ref
};

/// What heads and links have in common: a place in a ring.
class Linkage {
 public:
  Linkage(const Linkage&) = delete;
  Linkage& operator=(const Linkage&) = delete;

  /// The next or previous member; none in place of the head, for a non-member, or if it is no T.
  template <class T = Link>
  Ref<T> suc() const {
    return dynamic_cast<T*>(member(next_));
  }
  template <class T = Link>
  Ref<T> pred() const {
    return dynamic_cast<T*>(member(previous_));
  }

  /// Like pred, but it does give the head.
  Linkage* prev() const { return previous_; }

 protected:
  explicit Linkage(std::uint32_t state) : state_(state) {}
  ~Linkage() = default;

 private:
  friend class Link;
  template <class T>
  friend class Head;
  template <class T>
  friend class Ref;

  // Two flags, and above them the count of holders. In one word, they leave a process room for its own.
  static constexpr std::uint32_t is_head = 1, is_created = 2, one_holder = 4;

  static Link* member(Linkage* place);

  Linkage* next_ = nullptr;
  Linkage* previous_ = nullptr;
  std::uint32_t state_;
};

/// Something that can be in one set at a time. It leaves its set when it is destroyed.
class Link : public Linkage {
 public:
  Link() : Link(detail::context.being_created == this) {}
  virtual ~Link() { unlink(); }

  void out() {
    if (unlink()) release();
  }

  /// Goes last in `set`, also if it was a member already.
  template <class T>
  void into(Head<T>& set) {
    precede(set);
  }

  /// Both leave the present set first, and join only next to a head or a member.
  void follow(Linkage* place) { move_beside(place, true); }
  void precede(Linkage* place) { move_beside(place, false); }
  void follow(Linkage& place) { follow(&place); }
  void precede(Linkage& place) { precede(&place); }
  template <class T>
  void follow(const Ref<T>& place) {
    follow(place.get());
  }
  template <class T>
  void precede(const Ref<T>& place) {
    precede(place.get());
  }

  bool in_set() const { return next_ != nullptr; }

 private:
  template <class T>
  friend class Ref;
  template <std::derived_from<Link> T, class... Arguments>
  friend Ref<T> create(Arguments&&... arguments);
  friend class Process;
  friend class detail::Scheduler;

  /// One that is counted begins with one holder.
  explicit Link(bool is_counted) : Linkage(is_counted ? is_created + one_holder : 0) {}

  bool has_one_holder() const { return state_ == is_created + one_holder; }
  void retain() { state_ += one_holder; }
  void release() {
    state_ -= one_holder;
    if (state_ == is_created) dispose();
  }
  void dispose();

  bool unlink() {
    if (next_ == nullptr) return false;
    next_->previous_ = previous_;
    previous_->next_ = next_;
    next_ = previous_ = nullptr;
    return true;
  }

  void move_beside(Linkage* place, bool behind) {
    const bool was_member = unlink();
    if (place == nullptr || place->next_ == nullptr) {
      if (was_member) release();
      return;
    }
    previous_ = behind ? place : place->previous_;
    next_ = previous_->next_;
    previous_->next_ = next_->previous_ = this;
    if (!was_member) retain();
  }
};

/// A set of Ts. A range-for over it may take the member in hand out of the set.
template <class T = Link>
class Head : public Linkage {
 public:
  class Iterator {
   public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(Linkage* place) { move_to(place); }
    T& operator*() const { return *checked(member_.get()); }
    Iterator& operator++() {
      move_to(following_.get());
      return *this;
    }
    Iterator operator++(int) { return std::exchange(*this, Iterator(following_.get())); }
    friend bool operator==(const Iterator& a, const Iterator& b) { return a.member_ == b.member_; }

   private:
    void move_to(Linkage* place) {
      member_ = member(place);
      following_ = member_ ? member(member_->next_) : nullptr;
    }

    Ref<Link> member_;
    Ref<Link> following_;
  };

  Head() : Linkage(is_head) { next_ = previous_ = this; }
  ~Head() { clear(); }

  Ref<T> first() const { return checked(member(next_)); }
  Ref<T> last() const { return checked(member(previous_)); }
  bool empty() const { return next_ == this; }

  /// Counts the members one by one, as Simula does.
  std::size_t cardinal() const {
    std::size_t count = 0;
    for (const Linkage* place = next_; place != this; place = place->next_) ++count;
    return count;
  }

  void clear() {
    while (!empty()) member(next_)->out();
  }

  Iterator begin() const { return Iterator(next_); }
  Iterator end() const { return {}; }

 private:
  static T* checked(Link* link) {
    // Most members are of the very type, which spares the slow cast.
    return link == nullptr || typeid(*link) == typeid(T) ? static_cast<T*>(link) : &dynamic_cast<T&>(*link);
  }
};

/// Simula's `new`, for processes and other links.
template <std::derived_from<Link> T, class... Arguments>
[[nodiscard]] Ref<T> create(Arguments&&... arguments) {
  static_assert(alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
  // The link learns that it is counted before T's constructor runs, which may already hand out Refs.
  struct Birth {
    void* memory = ::operator new(sizeof(T));
    const Link* outer = detail::context.being_created;
    ~Birth() {
      detail::context.being_created = outer;
      ::operator delete(memory);
    }
  } birth;
  detail::context.being_created = static_cast<T*>(birth.memory);
  Ref<T> object = new (birth.memory) T(std::forward<Arguments>(arguments)...);
  birth.memory = nullptr;
  static_cast<Link&>(*object).release();
  return object;
}

inline Link* Linkage::member(Linkage* place) {
  return place == nullptr || (place->state_ & is_head) != 0 ? nullptr : static_cast<Link*>(place);
}

template <class T>
Ref<T>::Ref(T* object) : object_(object) {
  if (Link* link = object; link != nullptr && (link->state_ & Link::is_created) != 0) counted_ = link;
  retain();
}

template <class T>
Ref<T>::~Ref() {
  if (counted_ != nullptr) counted_->release();
}

template <class T>
void Ref<T>::retain() {
  if (counted_ != nullptr) counted_->retain();
}

}  // namespace simwarp
