// One LP: a stretch of the plant, whose pieces share an event list and hand parts over by plain calls.
#pragma once

#include <cstdint>
#include <memory>
#include <simwarp/toolkit.hpp>
#include <vector>

#include "models/line/floor/agenda.hpp"
#include "models/line/floor/census.hpp"
#include "models/line/floor/descriptions.hpp"
#include "models/line/floor/note.hpp"
#include "models/line/layout/layout.hpp"

namespace simwarp::line {

class Arrivals;
class Breakdown;
class Buffer;
class Cell;
class Courier;
class Dispatcher;
class OrderLedger;
class PacedLine;

/// Describes stations while a section is built.
class StationSource {
 public:
  /// Valid until two more have been asked for.
  virtual const Station& at(std::uint32_t station) const = 0;
  /// The products that start in the buffers of the rows above.
  virtual std::uint32_t starting_before(std::uint32_t station) const = 0;

 protected:
  ~StationSource() = default;
};

/// What to keep beyond the usual figures.
struct Observation {
  Micros bin_width = 0;  // of the timeline; 0 for none
  Micros gantt_from = 0;
  Micros gantt_to = 0;
  std::vector<bool> in_gantt;  // by station; empty for none
  bool has_operations = false;

  bool charts(std::uint32_t station) const { return station < in_gantt.size() && in_gantt[station]; }
};

class Section : public LogicalProcess {
 public:
  Section(const Layout& plant_layout, const StationSource& stations, const Observation& wanted,
          std::uint32_t index);
  ~Section() override;
  void finish() override;

  bool is_here(Address address) const { return address.section == index_; }
  Address address_of(std::uint32_t slot) const { return {index_, slot}; }

  void post(Address to, Note::Kind kind) { post(to.section, Note(kind, to.slot)); }
  template <class Content>
  void post(Address to, Note::Kind kind, const Content& content, std::uint32_t tag = 0) {
    post(to.section, Note(kind, to.slot, tag).carrying(content));
  }
  void post(std::uint32_t section, const Note& note);
  /// `span` must be above 0.
  void post_after(Micros span, std::uint32_t section, const Note& note);
  /// To the dispatcher there.
  void consign(std::uint32_t section, const Consignment& consignment);
  /// Puts a note for this section on the agenda, which later has it acted on.
  void take(const Note& note);
  void act_on(const Note& note);

  // The pieces in this section. They are null for those that are elsewhere.
  Cell* cell(Address address) const { return find(cells_, address); }
  Cell* cell(std::uint32_t station) const { return cell(layout.cells[station]); }
  Buffer* buffer(std::uint32_t supply) const { return find(buffers_, layout.buffers[supply]); }
  Provider* provider(std::uint32_t index) const { return find(providers_, layout.providers[index]); }

  /// Returns the address for its answers.
  Address enrol(Claimant& claimant);

  /// Machines that fail only while they work share their Breakdown processes, as few are down at once.
  Breakdown& lend_breakdown();
  void take_back(Breakdown& breakdown) { idle_breakdowns_.push_back(&breakdown); }

  void take_back(Courier& courier);

  /// Numbers events in the order that they happen, for first come, first served.
  std::uint64_t next_ticket() { return tickets_++; }

  const Layout& layout;
  const Micros warmup;
  Agenda agenda;
  Census census;
  const Observation& observation;
  Descriptions descriptions;

 private:
  template <class Piece>
  using Pieces = std::vector<std::unique_ptr<Piece>>;

  /// It is sent so that it comes just before its time. All that a secluded section does is then in its own
  /// event list.
  struct Announced {
    Note note;
  };

  template <class Piece>
  Piece* find(const Pieces<Piece>& pieces, Address address) const {
    return is_here(address) ? pieces[address.slot].get() : nullptr;
  }

  void build(const StationSource& stations);
  void connect(const StationSource& stations);
  std::unique_ptr<Provider> make_provider(std::uint32_t index);
  void take_after(Micros span, const Note& note);

  std::uint32_t index_;
  std::uint64_t tickets_ = 0;
  Pieces<Cell> cells_;
  Pieces<Provider> providers_;
  std::vector<Claimant*> claimants_;
  Courier* idle_couriers_ = nullptr;
  Pieces<Courier> couriers_;
  Pieces<Machine> machines_;
  Pieces<Buffer> buffers_;
  Pieces<Arrivals> sources_;
  Pieces<PacedLine> lines_;
  Pieces<Breakdown> breakdowns_;
  std::vector<Breakdown*> idle_breakdowns_;
  std::unique_ptr<OrderLedger> ledger_;
  std::unique_ptr<Dispatcher> dispatcher_;
};

}  // namespace simwarp::line
