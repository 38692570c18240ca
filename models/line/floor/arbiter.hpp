// Notes whose order would decide who gets a part, a pallet, stock or a worker. They wait until their instant
// is otherwise over in the whole plant, and are then acted on in the order of the stations' rows. So no
// result depends on the cut into sections.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <simwarp/toolkit.hpp>
#include <utility>
#include <vector>

#include "models/line/floor/note.hpp"

namespace simwarp::line {

/// In the order in which an operation needs them, so that all its rivals' calls are in when it is served.
enum class Stage : std::uint8_t { parts, supplies, people };

/// The order within a stage, before that of the rows.
enum class Turn : std::uint8_t { returning, arriving, calling, review };

class Arbiter {
 public:
  /// The section will get a note `decide` for the stage.
  void ask_for(Stage stage) {
    const auto number = static_cast<std::uint32_t>(stage);
    if (!std::exchange(is_asked_for_.at(number), true))
      send_at_end_of_instant(Note{Note::Kind::decide, number}, number);
  }

  /// `place` orders the notes of one row.
  void add(Stage stage, Turn turn, std::uint32_t row, const Note& note, std::uint32_t place = 0) {
    const std::uint64_t order =
        std::uint64_t{static_cast<std::uint8_t>(turn)} << 60U | std::uint64_t{row} << 32U | place;
    waiting_.at(static_cast<std::size_t>(stage)).push_back({order, note});
    ask_for(stage);
  }

  /// Calls `act` with each note of the stage, and then `conclude`. Neither may add one to that stage.
  template <class Act, class Conclude>
  void decide(Stage stage, Act act, Conclude conclude) {
    std::vector<Entry>& entries = waiting_.at(static_cast<std::size_t>(stage));
    if (!std::ranges::is_sorted(entries, {}, &Entry::order))
      std::ranges::stable_sort(entries, {}, &Entry::order);
    for (const Entry& entry : entries) act(entry.note);
    entries.clear();
    conclude();
    is_asked_for_.at(static_cast<std::size_t>(stage)) = false;
  }

 private:
  struct Entry {
    std::uint64_t order;
    Note note;
  };

  std::array<std::vector<Entry>, 3> waiting_;
  std::array<bool, 3> is_asked_for_{};
};

}  // namespace simwarp::line
