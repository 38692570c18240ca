// A two-way list of objects that live elsewhere, for the library's own queues. Unlike a SIMSET set, it counts
// no references and needs no virtual functions.
#pragma once

namespace simwarp::detail {

/// Its owner must unlink it before copying or destroying it.
struct Hook {
  bool is_linked() const { return next != nullptr; }

  void unlink() {
    if (next == nullptr) return;
    next->previous = previous;
    previous->next = next;
    next = previous = nullptr;
  }

  Hook* next = nullptr;
  Hook* previous = nullptr;
};

template <class T>
class Chain {
 public:
  Chain() { ends_.next = ends_.previous = &ends_; }
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;
  ~Chain() {
    while (!empty()) ends_.next->unlink();
  }

  bool empty() const { return ends_.next == &ends_; }

  // These give null past either end.
  T* first() const { return item(ends_.next); }
  T* last() const { return item(ends_.previous); }
  T* after(const Hook& place) const { return item(place.next); }
  T* before(const Hook& place) const { return item(place.previous); }

  void push_back(Hook& added) { link_before(ends_, added); }

  /// At the front if `place` is null.
  void insert_after(Hook* place, Hook& added) {
    link_before(*(place != nullptr ? place : &ends_)->next, added);
  }

 private:
  T* item(Hook* hook) const { return hook == &ends_ ? nullptr : static_cast<T*>(hook); }

  static void link_before(Hook& place, Hook& added) {
    added.next = &place;
    added.previous = place.previous;
    place.previous->next = &added;
    place.previous = &added;
  }

  Hook ends_;
};

}  // namespace simwarp::detail
