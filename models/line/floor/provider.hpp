// What stations call for, wherever they are: crews, pallets, carriers, stocks and vehicles.
#pragma once

#include <cstdint>

#include "models/line/floor/note.hpp"

namespace simwarp::line {

/// The end of an instant has these stages, in the order in which an operation needs them. So all its rivals'
/// calls are in when it is served.
enum class Stage : std::uint8_t { parts, supplies, people };

/// Acts once the notes of its stage are in, if it has asked the agenda for that.
class Reviewer {
 public:
  explicit Reviewer(Stage its_stage) : stage(its_stage) {}
  virtual ~Reviewer() = default;
  Reviewer(const Reviewer&) = delete;
  Reviewer& operator=(const Reviewer&) = delete;

  virtual void review() {}

  const Stage stage;
  bool awaits_review = false;
};

class Provider : public Reviewer {
 public:
  using Reviewer::Reviewer;

  /// It gets those of one instant at its end, in the order of the rows.
  virtual void request(const Request& request, std::uint32_t call) = 0;
  virtual void release(const Request& /*request*/) {}
  /// Whether anybody could gain by a release. It then comes at the end of the instant too.
  virtual bool is_awaited() const { return true; }

  /// Records its figures, and what its first claimant waits for.
  virtual void report() = 0;
};

/// Gets the answers to its requests.
class Claimant {
 public:
  virtual void answer(const Note& note) = 0;

  /// Its station, if the answers to that station's machines must take effect together and in their order.
  std::uint32_t answered_in_turn_at = none;

 protected:
  ~Claimant() = default;
};

}  // namespace simwarp::line
