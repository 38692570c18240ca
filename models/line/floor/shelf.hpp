// Waiting parts in the order in which one taker would choose them. Those that it may have to tell apart lie
// in different lots, and the lots are in the order of their first parts. So a choice seldom looks at more
// than one.
#pragma once

#include <array>
#include <boost/intrusive/set.hpp>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "models/line/floor/part.hpp"

namespace simwarp::line {

class Buffer;

struct Item {
  Waiting waiting;
  Buffer* buffer;  // that counts it; null before a station on the routes
};

/// A value for each criterion of a rule, and in the last place the ticket. The lowest comes first.
using Rank = std::array<double, 5>;

struct Sorting {
  bool is_plain() const { return *this == Sorting(); }
  bool operator==(const Sorting&) const = default;

  std::vector<Pick> rule;          // without same_product, which depends on the machine
  const Recipe* recipe = nullptr;  // whose times the rule goes by, off the routes

  // What the parts of a lot have in common.
  bool by_setup = false;  // off the routes, that is their product
  bool by_step = false;
  bool by_number = false;  // of called parts
};

class Lot {
 public:
  const Item& first() const { return entries_.begin()->item; }
  const Rank& rank() const { return rank_; }
  std::size_t size() const { return entries_.size(); }
  /// Only by step.
  const Recipe& recipe() const { return *recipe_; }

 private:
  friend class Shelf;
  using Hook = boost::intrusive::set_member_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>>;

  struct Entry {
    bool operator<(const Entry& other) const { return rank < other.rank; }

    Rank rank;
    Item item;
  };

  bool is_short() const { return recipe_ != nullptr && size() < recipe_->batch.least; }
  bool can_time_out() const { return is_short() && recipe_->batch_wait != never; }

  std::set<Entry> entries_;
  Rank rank_{};
  const Recipe* recipe_ = nullptr;
  Micros time_out_ = never;  // no part of it has waited its batch_wait before then
  Hook by_rank_, by_time_out_;
};

class Shelf {
 public:
  Shelf(const Layout& layout, Sorting its_sorting) : sorting(std::move(its_sorting)), layout_(layout) {}

  void put(const Item& item);
  Item take_first(Lot& lot);
  void remove(const Item& item);
  Rank rank_of(const Waiting& waiting) const { return rank_of(waiting, recipe_of(waiting.part)); }

  /// That of the parts for a setup, which off the routes is a product, and for a step. Null if it is empty.
  Lot* find(std::uint32_t setup, std::uint32_t step = 0);
  Lot* find_called(std::uint64_t number);

  // These call `visit` with lots until it returns false; the first two in order.
  /// All but those that are too few for a batch.
  template <class Visit>
  void for_each_lot(Visit visit) {
    for (auto lot = full_.begin(); lot != full_.end() && visit(*lot);) ++lot;
  }
  template <class Visit>
  void for_each_short_lot(Visit visit) {
    for (auto lot = short_.begin(); lot != short_.end() && visit(*lot);) ++lot;
  }
  template <class Visit>
  void for_each_lot_of_setup(std::uint32_t setup, Visit visit) {
    for (auto lot = lots_.lower_bound(key_of(setup, 0)); lot != lots_.end() && lot->first >> 32U == setup;
         ++lot) {
      if (lot->second.size() > 0 && !visit(lot->second)) return;
    }
  }

  /// Since when the oldest of the parts that would begin a batch has waited.
  Micros oldest_of(Lot& lot);
  /// No part of a short lot has waited its batch_wait before then.
  Micros first_time_out() const { return time_outs_.empty() ? never : time_outs_.begin()->time_out_; }

  template <class Visit>
  void for_each_item(Visit visit) const {
    for (const auto& [key, lot] : lots_) {
      for (const Lot::Entry& entry : lot.entries_) visit(entry.item);
    }
  }

  const Sorting sorting;

 private:
  struct ByRank {
    bool operator()(const Lot& one, const Lot& other) const { return one.rank_ < other.rank_; }
  };
  struct ByTimeOut {
    bool operator()(const Lot& one, const Lot& other) const { return one.time_out_ < other.time_out_; }
  };
  template <Lot::Hook Lot::*hook, class Order>
  using Index = boost::intrusive::multiset<Lot, boost::intrusive::member_hook<Lot, Lot::Hook, hook>,
                                           boost::intrusive::compare<Order>,
                                           boost::intrusive::constant_time_size<false>>;

  static std::uint64_t key_of(std::uint32_t setup, std::uint32_t step) {
    return std::uint64_t{setup} << 32U | step;
  }
  static constexpr std::uint64_t not_called = UINT64_MAX;  // a key by number
  std::uint64_t key_of(Part part, const Recipe* recipe) const;
  const Recipe* recipe_of(Part part) const;
  Rank rank_of(const Waiting& waiting, const Recipe* recipe) const;
  void erase(Lot& lot, std::set<Lot::Entry>::const_iterator entry);
  void list(Lot& lot);
  void unlist(Lot& lot);

  const Layout& layout_;
  std::map<std::uint64_t, Lot> lots_;
  Index<&Lot::by_rank_, ByRank> full_, short_;
  Index<&Lot::by_time_out_, ByTimeOut> time_outs_;
};

}  // namespace simwarp::line
