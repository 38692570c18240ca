// One LP: a stretch of the plant, whose pieces share an event list and hand parts over by plain calls.
#pragma once

#include <cstdint>
#include <memory>
#include <simwarp/toolkit.hpp>
#include <vector>

#include "models/line/floor/arbiter.hpp"
#include "models/line/floor/machine.hpp"
#include "models/line/floor/note.hpp"
#include "models/line/floor/unfolded_stations.hpp"
#include "models/line/input/all_stations.hpp"
#include "models/line/layout/layout.hpp"

namespace simwarp::line {

class Arrivals;
class Breakdown;
class Buffer;
class Cell;
class CrewCall;
class Kit;
class OrderLedger;
class Pool;
class Inventory;
class Roster;
class Shop;

/// Those that have been collected for one operation.
struct FeederParts {
  std::uint64_t parts = 0;
  std::uint32_t products = 0, pallets = 0;
  std::vector<Part> of_orders;
};

/// What to keep beyond the usual figures.
struct Observation {
  Micros bin_width = 0;  // of the timeline; 0 for none
  Micros gantt_from = 0;
  Micros gantt_to = 0;
  std::vector<bool> in_gantt;  // by position; empty for none
};

/// Handing a part over frees a machine, which takes a part, which frees the machine before it, and so on. So
/// that no piece is re-entered and the stack stays flat, freed machines and notes go on an agenda. Every
/// process works that off with settle() before it suspends.
class Section : public LogicalProcess {
 public:
  Section(const Layout& plant_layout, const AllStations& stations, const Observation& wanted,
          std::uint32_t index);
  ~Section() override;
  void finish() override;

  const Layout& layout;
  const Observation& observation;
  const Micros warmup;

  bool is_here(Address address) const { return address.section == index_; }
  Address address_of(std::uint32_t slot) const { return {index_, slot}; }

  void post(Address to, Note::Kind kind) { deliver(to.section, {kind, to.slot}); }
  template <class Content>
  void post(Address to, Note::Kind kind, const Content& content, std::uint32_t tag = 0) {
    deliver(to.section, Note{kind, to.slot, tag}.carrying(content));
  }
  void send_back(std::uint32_t from, std::uint32_t station, Part rework);
  void set_free(Machine& machine) { freed_.push(machine); }
  void settle();
  Arbiter& arbiter();

  // The pieces in this section. They are null for those that are elsewhere.
  Cell* cell(std::uint32_t station) const { return find(cells_, layout.cells[station]); }
  Cell* cell_at(std::uint32_t position) const { return find(cells_, layout.cells.at(position)); }
  Buffer* buffer_at(std::uint32_t position) const { return find(buffers_, layout.buffers.at(position)); }
  Kit* kit(std::uint32_t station) const { return find(kits_, layout.kits[station]); }
  Buffer* buffer(std::uint32_t supply) const { return find(buffers_, layout.buffers[supply]); }
  Pool* pool(std::uint32_t index) const { return find(pools_, layout.pools[index]); }
  /// Only where a station is picked.
  Shop& shop() const { return *shop_; }

  /// Only where a station is folded.
  const UnfoldedStations& unfolded() const { return *unfolded_; }

  /// Returns the slot for its answers.
  std::uint32_t add_call(CrewCall& call);

  /// Machines that fail only while they work share their Breakdown processes, as few are down at once.
  Breakdown& lend_breakdown();
  void take_back(Breakdown& breakdown) { idle_breakdowns_.push_back(&breakdown); }

  /// Numbers events in the order that they happen, for first come, first served.
  std::uint64_t next_ticket() { return tickets_++; }

  // Every part passes the first of these, and at most one of the others.
  void count_in(Part part);
  void count_out(Part part);
  /// `yield` is the finished products that it would have given.
  void count_scrapped(Part part, double yield);
  /// `joins_main` is for the second part of `2*x` as the main term, whose order is finished with the first.
  void collect_feeder(FeederParts& feeders, Part part, bool joins_main);
  void build_in(FeederParts& feeders);
  void count_copies(Part part, std::uint32_t copies);
  void count_travelling(std::int64_t change) { travelling_ += change; }

  void claim_pallet(Note::Kind answer, std::uint32_t row, std::uint32_t slot);
  void release_pallets(std::uint32_t count);
  void free_carrier(std::uint32_t carrier);

 private:
  template <class Piece>
  using Pieces = std::vector<std::unique_ptr<Piece>>;

  template <class Piece>
  Piece* find(const Pieces<Piece>& pieces, Address address) const {
    return is_here(address) ? pieces[address.slot].get() : nullptr;
  }

  void build(const AllStations& stations);
  void unfold(const AllStations& stations);
  void add_cell(std::uint32_t position, const AllStations& stations);
  void deliver(std::uint32_t section, const Note& note);
  void take(const Note& note);
  bool defers(const Note& note);
  void decide(Stage stage);
  void act_on(const Note& note);
  void remove_products(std::uint32_t count, std::uint32_t pallets);
  void count_lost(Part part);
  void count_for_order(Part part);
  void free_carriers(Part part);

  std::uint32_t index_;
  MachineLine freed_;
  Fifo<Note> notes_;
  std::uint64_t tickets_ = 0;
  std::int64_t travelling_ = 0;
  Balance balance_;
  Gauge wip_;  // what entered here less what left here

  std::unique_ptr<UnfoldedStations> unfolded_;
  Pieces<Cell> cells_;
  Pieces<Machine> machines_;
  Pieces<Kit> kits_;
  Pieces<Buffer> buffers_;
  Pieces<Arrivals> sources_;
  Pieces<Pool> pools_;
  Pieces<Roster> rosters_;
  Pieces<Inventory> inventories_;
  Pieces<Breakdown> breakdowns_;
  std::vector<Breakdown*> idle_breakdowns_;
  std::vector<CrewCall*> calls_;
  std::unique_ptr<Shop> shop_;
  std::unique_ptr<Arbiter> arbiter_;  // made when first needed
  std::unique_ptr<OrderLedger> ledger_;
};

}  // namespace simwarp::line
