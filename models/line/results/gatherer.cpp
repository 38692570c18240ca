#include "models/line/results/gatherer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "models/line/input/all_stations.hpp"
#include "models/line/results/order_cycle.hpp"
#include "models/line/results/scheduled_time.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

constexpr double least_growth = 5;  // in parts

template <class Sum>
Sum& grown_to(std::vector<Sum>& sums, std::size_t bin) {
  if (bin >= sums.size()) sums.resize(bin + 1);
  return sums[bin];
}

}  // namespace

template <class... Records>
void Gatherer::sign_up(Model& model) {
  (model.on_record<Records>([this](const Records& record) {
    if (stations_.rows() == 0) prepare();
    take(record);
  }),
   ...);
}

Gatherer::Gatherer(const Layout& layout, const RunSettings& settings, Micros bin_width, Model& model)
    : layout_(layout), plant_(layout.plant), settings_(settings), bin_width_(bin_width), flow_(layout.flow) {
  sign_up<ProductLeft, StateInterval, CellRecord, BufferRecord, PalletAwaited, LevelChange, OperationDone,
          NeedMet, SourceRecord, CrewWait, PoolRecord, InventoryRecord, SectionRecord, BinRecord, QueueRecord,
          PaceStop, Wait, CarrierHeld, NeedDeclined, UnfilledBatch, PalletWait, CopiesChanged, StepRecord,
          PaceRecord, CrewShiftRecord, OrderPartUsed, StockStop, FleetRecord, Halt, PartWanted, PartHeld>(
      model);
}

void Gatherer::prepare() {
  stations_ = {flow_.stations(), StationRow().size()};
  machines_ = Spool<std::uint32_t>(flow_.stations());
  last_.stations.resize(flow_.stations());
  last_.last_waits = Spool<Micros>(flow_.stations());
  last_.supplies.resize(flow_.supplies());
  last_.needs_met.resize(flow_.need_count());
  last_.needs_declined.resize(flow_.need_count());
  last_.first_claims.resize(plant_.crews.size() + 1 + plant_.carriers.size());
  last_.awaiting_vehicles.resize(plant_.fleets.size());
  topics_.emplace(layout_);
  product_lead_times_.resize(plant_.products.size());

  arrivals_.resize(plant_.sources.size());
}

void Gatherer::keep(std::uint32_t position, const StationFigures& station) {
  std::ranges::copy(std::bit_cast<StationRow>(station), stations_.edit_row(position).begin());
}

void Gatherer::take(const ProductLeft& record) {
  topics_->take(record);
  last_left_ = record.left;
  if (bin_width_ > 0 && record.left > 0)
    ++grown_to(left_in_bin_, static_cast<std::size_t>((record.left - 1) / bin_width_));
  if (record.left <= plant_.warmup) return;
  const Part part = record.part;
  lead_times_.add(record.left - part.entered());
  if (!product_lead_times_.empty()) product_lead_times_[part.product].add(record.left - part.entered());
  if (settings_.on_product) {
    const PartName name = name_of(layout_, part);
    settings_.on_product({name.number, name.product, name.order, part.entered(), record.left});
  }
}

void Gatherer::take(const StateInterval& record) {
  if (figures_.gantt.size() < most_charted) figures_.gantt.push_back(record);
}

void Gatherer::take(const LevelChange& record) {
  const bool is_before = record.time * second <= settings_.gantt_from;
  const auto [known, is_new] =
      opening_levels_.try_emplace({record.station, record.is_queue}, figures_.levels.size());
  if (is_before && !is_new) {
    figures_.levels[known->second] = record;
  } else if (is_new || figures_.levels.size() < most_charted) {
    figures_.levels.push_back(record);
  }
}

void Gatherer::take(const OperationDone& record) {
  if (record.end > plant_.warmup)
    settings_.on_operation({name_of(layout_, record.part), record.station, record.machine, record.step,
                            record.start, record.end});
}

void Gatherer::take(const CellRecord& record) {
  const auto time_in = [&](State state) { return record.time_in[static_cast<std::size_t>(state)]; };
  StationFigures station = station_in(stations_, record.position);
  station.busy = time_in(State::busy);
  station.starved = time_in(State::starved);
  station.blocked = time_in(State::blocked);
  station.down = time_in(State::down);
  station.setup = time_in(State::setup);
  station.no_worker = time_in(State::no_worker);
  station.service = time_in(State::service);
  station.quality =
      1 - static_cast<double>(record.scrapped + record.reworked) / static_cast<double>(record.worked);
  station.operations = static_cast<double>(record.operations);
  station.scrapped = static_cast<double>(record.scrapped);
  machines_.set(record.position, record.machines);
  keep(record.position, station);
  const Standing& standing = record.standing;
  last_.stations[record.position] = {standing.working, standing.blocked, standing.collecting,
                                     standing.holds_products};
  last_.last_waits.set(record.position, standing.last_wait);
}

void Gatherer::take(const BufferRecord& record) {
  last_.supplies[record.position].has_parts = record.parts > 0;
  last_.supplies[record.position].holds_products = record.holds_products;
  if (record.is_endless && record.parts > least_growth) endless_buffers_.push_back(record);
  if (flow_.is_source(record.position)) return;
  StationFigures station = station_in(stations_, record.position);
  station.buffer_mean = record.area;
  station.buffer_max = record.peak;
  keep(record.position, station);
}

void Gatherer::take(const QueueRecord& record) {
  StationFigures station = station_in(stations_, record.station);
  station.queue_mean = record.area;
  station.queue_max = record.peak;
  keep(record.station, station);
  queues_.push_back(record);
}

void Gatherer::take(const PaceStop& record) {
  StationFigures station = station_in(stations_, record.station);
  station.stopped_pace = record.stopped;
  keep(record.station, station);
  topics_->take(record);
}

void Gatherer::take(const FleetRecord& record) {
  last_.awaiting_vehicles[record.fleet] = record.waiting_parts;
  fleets_[record.fleet] = record;
  topics_->take(record);
}

void Gatherer::take(const NeedMet& record) { last_.needs_met[record.need] = true; }

void Gatherer::take(const SourceRecord& record) {
  last_.supplies[record.supply].awaits_pallet = record.awaiting_pallets > 0;
  arrivals_[record.supply - layout_.flow.stations()] = record.arrivals;
}

void Gatherer::take(const CrewWait& record) { last_.crew_waits.push_back(record); }

void Gatherer::take(const PoolRecord& record) {
  last_.first_claims[record.pool] = record.first_claim;
  topics_->take(record);
  if (record.pool <= layout_.pallet_provider()) pools_.push_back(record);
}

void Gatherer::take(const InventoryRecord& record) {
  inventories_.push_back(record);
  topics_->take(record);
}

void Gatherer::take(const SectionRecord& record) {
  wip_area_ += record.wip_area;
  Balance& balance = figures_.balance;
  balance.in += record.balance.in;
  balance.out += record.balance.out;
  balance.scrapped += record.balance.scrapped;
  balance.built_in += record.balance.built_in;
  balance.inside += record.balance.inside + static_cast<std::uint64_t>(record.travelling);
  last_.travelling += record.travelling;
}

void Gatherer::take(const BinRecord& record) {
  grown_to(bin_areas_[record.stock], record.bin) += record.area;
}

Figures Gatherer::figures(Micros end, bool was_interrupted) && {
  if (stations_.rows() == 0) return {};
  window_ = std::max(0.0, end - plant_.warmup);
  figures_.measured = window_ / second;
  figures_.completed = static_cast<double>(lead_times_.count());
  figures_.throughput_per_hour = figures_.completed * hour / window_;
  figures_.throughput_per_scheduled_hour =
      figures_.completed * hour / scheduled_time(layout_, end - window_, end);
  figures_.last_left = last_left_ / second;
  figures_.wip = static_cast<double>(wip_area_) / window_;
  figures_.lead_time = lead_time_of(lead_times_);
  figures_.histogram = histogram_of(lead_times_, settings_.histogram_bins);
  for (const Percentiles& times : product_lead_times_) {
    figures_.products.push_back({static_cast<double>(times.count()), lead_time_of(times)});
  }
  std::move(*topics_).close(figures_, end, plant_.runs_to_last_order() && !was_interrupted);
  close_stations(end);
  close_resources();
  close_timeline(end);
  close_gantt();
  warn_of_window();
  warn_of_unfilled_batches(end);
  std::ranges::stable_sort(last_.crew_waits, {}, &CrewWait::position);
  figures_.deadlock = find_deadlock(layout_, last_);
  if (plant_.tabulates_stations) figures_.station_table = stations_;
  return std::move(figures_);
}

void Gatherer::close_stations(Micros end) {
  for (std::uint32_t position = 0; position < stations_.rows(); ++position) {
    StationFigures station = station_in(stations_, position);
    const double machine_time = machines_.get(position) * window_;
    for (double* share : {&station.busy, &station.starved, &station.blocked, &station.down, &station.setup,
                          &station.no_worker, &station.service}) {
      *share /= machine_time;
    }
    station.buffer_mean /= window_;
    station.queue_mean /= window_;
    station.stopped_pace /= window_;
    const double running = station.busy + station.starved + station.blocked;
    station.availability =
        running / (running + station.down + station.service + station.setup + station.no_worker);
    station.performance = station.busy / running;
    station.oee = station.busy == 0 ? 0 : station.availability * station.performance * station.quality;
    if (const std::uint32_t shift = flow_.node(position).shift; shift != none) {
      const Micros on = plant_.shifts[shift].on_before(end) - plant_.shifts[shift].on_before(end - window_);
      station.off_shift = (window_ - on) / window_;
    }
    keep(position, station);
    if (!plant_.tabulates_stations) figures_.stations.push_back(station);
  }
  std::ranges::sort(endless_buffers_, {}, &BufferRecord::position);
  const AllStations described(plant_);
  for (const BufferRecord& buffer : endless_buffers_) {
    if (flow_.is_source(buffer.position)) {
      const std::uint32_t source = buffer.position - flow_.stations();
      warn_of_growth("the queue of " + quote(plant_.sources[source].name), buffer.parts, buffer.area,
                     static_cast<double>(arrivals_[source]), buffer.last_empty);
    } else {
      warn_of_growth("the buffer after " + quote(described[buffer.position].name), buffer.parts, buffer.area,
                     station_in(stations_, buffer.position).operations, buffer.last_empty);
    }
  }
  std::ranges::sort(queues_, {}, &QueueRecord::station);
  for (const QueueRecord& queue : queues_) {
    warn_of_growth("the queue before " + quote(described[queue.station].name), queue.parts, queue.area,
                   queue.arrivals, queue.last_empty);
  }
}

void Gatherer::warn_of_window() {
  const Micros period = layout_.period;
  if (period == 0 || plant_.runs_to_last_order() || std::fmod(window_, period) == 0) return;
  figures_.warnings.push_back(fmt::format(
      "the window of {} is no whole number of periods of the shifts ({}), so rates and shares depend on "
      "where it "
      "is cut; use such as --length {:g}h",
      format_duration(window_), format_duration(period), std::ceil(window_ / period) * period / hour));
}

void Gatherer::warn_of_unfilled_batches(Micros end) {
  const auto is_released = [&](const PlannedOrder& order) { return order.release <= end; };
  const bool has_run_out =
      std::ranges::all_of(plant_.sources,
                          [](const Source& source) { return source.book || !source.called_by.empty(); }) &&
      plant_.has_orders() && std::ranges::all_of(layout_.orders.all(), is_released);
  if (unfilled_batches_.empty() || !has_run_out || last_.travelling > 0 ||
      std::ranges::any_of(last_.stations, [](LastState::Machines machines) { return machines.working; }))
    return;
  figures_.warnings.push_back(
      fmt::format("the last parts of the orders are too few for a batch at {}, and so are never finished; "
                  "give it a batch_wait",
                  quote(AllStations(plant_)[std::ranges::min(unfilled_batches_)].name)));
}

void Gatherer::close_resources() {
  figures_.crews.resize(plant_.crews.size());
  for (const PoolRecord& pool : pools_) {
    if (pool.pool != layout_.pallet_provider()) {
      const std::uint32_t size = plant_.crews[pool.pool].size;
      figures_.crews[pool.pool] = {
          size > 0 ? pool.held_area / window_ / size : pool.held_area / pool.present_area,
          pool.waiting_area / window_};
    } else if (!plant_.sources.empty()) {
      warn_of_growth("the queue for pallets", pool.waiting, pool.waiting_area,
                     static_cast<double>(pool.claims), pool.last_empty);
    }
  }
  for (const auto& [index, fleet] : fleets_)
    warn_of_growth("the queue for " + quote(plant_.fleets[index].name), fleet.waiting_parts,
                   fleet.waiting_area, fleet.calls, fleet.last_empty);
  figures_.stocks.resize(plant_.stocks.size());
  std::sort(inventories_.begin(), inventories_.end(),
            [](const InventoryRecord& a, const InventoryRecord& b) { return a.stock < b.stock; });
  for (const InventoryRecord& inventory : inventories_) {
    const Stock& stock = plant_.stocks[inventory.stock];
    StockFigures& figures = figures_.stocks[inventory.stock];
    figures.on_hand = inventory.on_hand_area / window_;
    figures.backlog = inventory.backlog_area / window_;
    figures.orders = static_cast<double>(inventory.orders);
    figures.cost_per_hour = stock.holding_cost * figures.on_hand + stock.backlog_cost * figures.backlog +
                            stock.order_cost * figures.orders * hour / window_;
    figures.long_run_cost =
        figures.cost_per_hour + cost_put_off(stock, inventory, window_ / hour) * hour / window_;
    if (inventory.ran_dry) {
      figures_.warnings.push_back(fmt::format(
          "the stock {} has run out, and what machines wait for is not on order", quote(stock.name)));
    }
  }
}

// A queue that grows steadily ends well above its mean. One that only wanders stays within about the square
// root of the parts that passed, even at a load of 100%.
void Gatherer::warn_of_growth(const std::string& queue, double at_end, double area, double passed,
                              Micros last_empty) {
  constexpr std::size_t most_warnings = 20;
  if (std::ranges::all_of(
          plant_.sources,
          [](const Source& each) { return each.book || each.is_endless || !each.called_by.empty(); }) &&
      (plant_.has_orders() || std::ranges::any_of(plant_.sources, &Source::is_endless)))
    return;  // an order book has an end
  if (layout_.period > 0 && last_empty + layout_.period >= plant_.warmup + window_)
    return;  // it drains every period
  const double mean = area / window_;
  if (at_end - mean > std::max(least_growth, 1.5 * std::sqrt(passed)) &&
      figures_.warnings.size() < most_warnings) {
    figures_.warnings.push_back(fmt::format(
        "{} grows without end ({:.0f} at the end, {:.0f} on average), as more comes than is taken; its "
        "level and the lead times depend on the length of the run",
        queue, at_end, mean));
  }
}

void Gatherer::close_timeline(Micros end) {
  if (bin_width_ == 0) return;
  Timeline& timeline = figures_.timeline;
  timeline.width = bin_width_ / second;
  const auto per_time = [&](const auto& sums, double scale) {
    std::vector<double> means;
    for (Micros start = 0; start < end; start += bin_width_) {
      const double sum = means.size() >= sums.size() ? 0 : static_cast<double>(sums[means.size()]);
      means.push_back(sum * scale / std::min(bin_width_, end - start));
    }
    return means;
  };
  timeline.throughput_per_hour = per_time(left_in_bin_, hour);
  timeline.wip = per_time(bin_areas_[none], 1);
  for (std::uint32_t stock = 0; stock < plant_.stocks.size(); ++stock) {
    timeline.on_hand.push_back(per_time(bin_areas_[stock], 1));
  }
}

void Gatherer::close_gantt() {
  std::vector<StateInterval> intervals = std::exchange(figures_.gantt, {});
  std::sort(intervals.begin(), intervals.end(), [](const StateInterval& a, const StateInterval& b) {
    return std::tie(a.station, a.machine, a.start) < std::tie(b.station, b.machine, b.start);
  });
  for (const StateInterval& next : intervals) {
    StateInterval* last = figures_.gantt.empty() ? nullptr : &figures_.gantt.back();
    if (last != nullptr &&
        std::tie(last->station, last->machine, last->state, last->part, last->awaited, last->end) ==
            std::tie(next.station, next.machine, next.state, next.part, next.awaited, next.start)) {
      last->end = next.end;
      last->whole_end = next.whole_end;
    } else {
      figures_.gantt.push_back(next);
    }
  }
}

}  // namespace simwarp::line
