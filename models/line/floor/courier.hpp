// Brings a note at a later time. A section has as many as it has ever had notes under way.
#pragma once

#include <simwarp/toolkit.hpp>
#include <string>

#include "models/line/floor/note.hpp"

namespace simwarp::line {

class Section;

class Courier : public MethodProcess {
 public:
  explicit Courier(Section& section) : section_(section) {}

  /// `place` is where the note will be of use, for fetching ahead; it may be null.
  void bring(const Note& note, Micros span, const void* place) {
    note_ = note;
    place_ = place;
    schedule(this, delay(span));
  }

  Courier* next_idle = nullptr;

 private:
  Switch turn() override;
  void prefetch() const noexcept override;
  std::string name() const override { return "courier"; }

  Section& section_;
  Note note_;
  const void* place_ = nullptr;
};

}  // namespace simwarp::line
