// Waiting parts, and the stations that may take them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <simwarp/toolkit.hpp>
#include <vector>

#include "models/line/floor/agenda.hpp"
#include "models/line/floor/shelf.hpp"

namespace simwarp::line {

class Bay {
 public:
  explicit Bay(const Layout& layout) : layout_(layout) {}

  /// Before any part comes. Takers that sort alike share a shelf. It is null for those that do not sort.
  Shelf* join(Intake& taker, const Sorting& sorting, bool looks_up);
  /// One that a taker has joined with.
  Shelf& shelf_for(const Sorting& sorting);
  /// Theirs, if others do sort. Otherwise the parts just stand in one line.
  Shelf* plain_shelf() const { return plain_shelf_; }

  void put(const Item& item);
  const Item& first_in_line() const { return line_[0]; }
  /// The first of a lot, or without one the first in line.
  Waiting take(Shelf* shelf, Lot* lot);
  std::size_t size() const { return size_; }
  /// Whether its parts stand in the line, and not on shelves.
  bool is_in_line() const { return !line_.empty(); }

  // Where several take from it, a part is offered to those that wait, one after another.
  bool is_shared() const { return is_shared_; }
  void enlist(const Turn& turn) { waiting_.insert(turn); }
  void delist(const Turn& turn) { waiting_.erase(waiting_.find(turn)); }
  void offer_to_next_after(const Turn& turn) const;

  template <class Visit>
  void for_each_item(Visit visit) const {
    for (std::uint32_t place = 0; place < line_.size(); ++place) visit(line_[place]);
    if (!shelves_.empty()) shelves_.front()->for_each_item(visit);
  }
  template <class Visit>
  void report_once(Visit visit) {
    if (!std::exchange(is_reported_, true)) for_each_item(visit);
  }

 private:
  void shelve(const Item& item);

  std::size_t size_ = 0;
  Fifo<Item> line_;
  Intake* first_taker_ = nullptr;
  bool is_shared_ = false;
  bool has_plain_taker_ = false;
  bool shelves_lone_part_ = false;  // as a taker may have to look it up
  bool is_reported_ = false;
  std::vector<std::unique_ptr<Shelf>> shelves_;
  Shelf* plain_shelf_ = nullptr;
  const Layout& layout_;
  std::multiset<Turn> waiting_;
};

/// Supplies that have the same takers share a bay, so that a choice among many is as quick as among few.
class SharedBays {
 public:
  Bay& of(Section& section, std::uint32_t supply);

 private:
  std::map<std::vector<std::uint32_t>, std::shared_ptr<Bay>> by_needs_;
};

}  // namespace simwarp::line
