// Waiting parts among which machines choose. They are sorted by kind, which is their step or else their
// product, and within a kind by each taker's rule. So a choice looks only at the first of each kind.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <vector>

#include "models/line/floor/section.hpp"

namespace simwarp::line {

class Picker;

struct Waiting {
  Part part;
  Micros since;
  std::uint64_t ticket = 0;
};

/// Whether it tells apart two parts of one kind.
inline bool goes_by_part(Pick pick) {
  return pick.by == Pick::By::priority || pick.by == Pick::By::due || pick.by == Pick::By::fifo;
}

class Bay {
 public:
  struct Entry {
    bool operator<(const Entry& other) const {
      if (kind != other.kind) return kind < other.kind;
      if (urgency != other.urgency) return urgency < other.urgency;
      return is_newest_first ? other.waiting.ticket < waiting.ticket : waiting.ticket < other.waiting.ticket;
    }

    std::uint32_t kind;
    bool is_newest_first;
    std::array<double, 2> urgency;
    Waiting waiting;
  };
  using Place = std::set<Entry>::const_iterator;

  /// `buffer` counts the parts, and is null before a station on the routes. `leaving` may be null.
  Bay(Section& section, Buffer* buffer, const ProductSet* leaving)
      : section_(section), buffer_(buffer), leaving_(leaving) {}

  /// Before any part comes: no choice here depends on a part's step, so all are of one kind.
  void ignore_kinds() { has_kinds_ = false; }

  /// Before any part comes. Returns the taker's view.
  std::uint32_t join(Picker& taker, const std::vector<Pick>& rule);

  void put(Part part, std::uint64_t ticket);
  void put(Part part) { put(part, section_.next_ticket()); }
  Waiting take(std::uint32_t view, Place place);

  /// By `priority` or `due`, which must be in the view's rule. The lowest is the most urgent, whichever way
  /// the rule goes.
  double urgency(std::uint32_t view, Place place, Pick::By by) const {
    const std::size_t index = views_[view].order[0].by == by ? 0 : 1;
    return views_[view].order[index].is_reversed ? -place->urgency[index] : place->urgency[index];
  }

  std::size_t size() const { return views_.front().entries.size(); }
  const Buffer* buffer() const { return buffer_; }

  template <class Visit>
  void for_first_of_each_kind(std::uint32_t view, Visit visit) const {
    const std::set<Entry>& entries = views_[view].entries;
    for (auto place = entries.begin(); place != entries.end();) {
      visit(place);
      if (!has_kinds_) return;
      const std::uint32_t kind = place->kind;
      if (++place != entries.end() && place->kind == kind)
        place = entries.lower_bound({kind + 1, false, {-never, -never}, {}});
    }
  }

  struct Lot {
    std::uint32_t parts = 0;
    Micros oldest = never;
  };
  /// Up to `most` parts of one kind, from its first on.
  Lot lot_at(std::uint32_t view, Place first, std::uint32_t most) const;

  template <class Visit>
  void for_each_part(Visit visit) const {
    for (const Entry& entry : views_.front().entries) visit(entry.waiting.part);
  }

 private:
  struct View {
    std::vector<Pick> order;  // of priority, due and a reversed fifo, as far as they matter
    std::set<Entry> entries;
  };

  Entry entry_for(const View& view, const Waiting& waiting) const;

  Section& section_;
  Buffer* buffer_;
  const ProductSet* leaving_;
  std::vector<View> views_;
  std::vector<Picker*> takers_;
  bool has_kinds_ = true;
};

}  // namespace simwarp::line
