// A chain that keeps higher ranks first. Once it is long and mixed it indexes its ranks, so that an insertion
// never walks far.
#pragma once

#include <simwarp/detail/lp/process/chain.hpp>

#include <functional>
#include <iterator>
#include <map>
#include <memory>

namespace simwarp::detail {

template <class T>
class RankedChain : private Chain<T> {
 public:
  using Chain<T>::after;
  using Chain<T>::before;
  using Chain<T>::empty;
  using Chain<T>::first;
  using Chain<T>::last;

  /// Behind those of its rank, or ahead of them.
  void insert(T& added, bool ahead_of_equals = false) {
    if (last_of_rank_ || ahead_of_equals || (!empty() && last()->rank < added.rank)) [[unlikely]]
      return insert_by_rank(added, ahead_of_equals);
    this->push_back(added);
  }

  void remove(T& member) noexcept {
    if (last_of_rank_) [[unlikely]]
      unindex(member);
    member.unlink();
  }

 private:
  using Index = std::map<int, T*, std::greater<>>;

  [[gnu::noinline]] void insert_by_rank(T& added, bool ahead_of_equals) {
    this->insert_after(last_to_stay_ahead(added.rank, ahead_of_equals), added);
    if (!last_of_rank_) return;
    T*& last_equal = (*last_of_rank_)[added.rank];
    if (last_equal == nullptr || !ahead_of_equals) last_equal = &added;
  }

  [[gnu::noinline]] void unindex(const T& member) noexcept {
    if (const auto entry = last_of_rank_->find(member.rank); entry->second == &member) {
      entry->second = before(member);
      if (entry->second == nullptr || entry->second->rank != member.rank) last_of_rank_->erase(entry);
    }
    if (last_of_rank_->empty()) last_of_rank_.reset();
  }

  T* last_to_stay_ahead(int rank, bool ahead_of_equals) {
    if (!last_of_rank_) {
      constexpr int longest_walk = 16;
      T* place = last();
      for (int walked = 0; walked < longest_walk; ++walked, place = before(*place)) {
        if (place == nullptr || place->rank > rank || (place->rank == rank && !ahead_of_equals)) return place;
      }
      last_of_rank_ = std::make_unique<Index>();
      for (T* member = first(); member != nullptr; member = after(*member))
        (*last_of_rank_)[member->rank] = member;
    }
    const auto behind = ahead_of_equals ? last_of_rank_->lower_bound(rank) : last_of_rank_->upper_bound(rank);
    return behind == last_of_rank_->begin() ? nullptr : std::prev(behind)->second;
  }

  std::unique_ptr<Index> last_of_rank_;
};

}  // namespace simwarp::detail
