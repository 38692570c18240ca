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

  /// Keeps higher priorities first, and puts `added` behind its equals or ahead of them. It searches from
  /// both ends, so that neither the urgent nor the rest pay for a long queue.
  void insert_by_priority(T& added, bool ahead_of_equals = false) {
    const auto outranks = [&](Hook* other) {
      return ahead_of_equals ? added.rank >= item(other)->rank : added.rank > item(other)->rank;
    };
    for (Hook *front = ends_.next, *back = ends_.previous;; front = front->next, back = back->previous) {
      if (back == &ends_ || !outranks(back)) return link_before(*back->next, added);
      if (outranks(front)) return link_before(*front, added);
    }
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
