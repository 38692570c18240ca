#include "models/line/input/product_tables.hpp"

#include <algorithm>
#include <array>

#include "models/line/input/route_checks.hpp"
#include "models/line/input/step_choices.hpp"
#include "models/line/plant/columns.hpp"
#include "models/tables/error.hpp"
#include "models/tables/keyed_table.hpp"
#include "models/tables/text.hpp"
#include "models/tables/timestamps.hpp"

namespace simwarp::line {
namespace {

using KeyedCells = std::vector<KeyedTable::Cell>;

template <class Read>
void read_cells(std::uint32_t row, const KeyedCells& cells, const Read& read) {
  for (const KeyedTable::Cell& cell : cells)
    at_place([&] { return fmt::format("row {}, {}", row, cell.key); }, [&] { read(cell); });
}

void add_steps(const std::string& file, Plant& plant, Files& files) {
  static constexpr auto required = std::to_array<std::string_view>({"product", "station"});
  const KeyedTable table(file,
                         {step_keys(), required, required, limits::all_steps, "product,station,cycle",
                          "routes", holds_of, "step"},
                         files, plant.route_headers);
  TimeReader times(file, files);
  ProductNames products(plant);
  std::uint32_t product = none;  // a row that names none goes on with the one above, as under a merged cell
  StepOrder order;
  std::size_t steps = 0;
  table.for_each_row([&](std::uint32_t row, const KeyedCells& cells) {
    std::vector<Step> choice{{.row = row}};
    std::string_view hint;
    KeyedCells station_first = cells;
    std::ranges::stable_partition(station_first, [](const auto& cell) { return cell.key == "station"; });
    read_cells(row, station_first, [&](const KeyedTable::Cell& cell) {
      if (cell.key == "product") {
        product = products[cell.value];
      } else if (cell.key == KeyedTable::hint_key) {
        hint = cell.value;
      } else {
        set_in_row(choice, {0, choice.size()}, cell.key, {cell.value, cell.notation, times});
      }
    });
    if (product == none) refuse("row {}: product is empty; write whose route this is", row);
    if (choice[0].station.empty()) refuse("row {}: station is empty; write where the step is done", row);
    std::vector<Step>& route = plant.products[product].route;
    order.add(plant.products[product].name, choice[0], hint);
    std::ranges::move(choice, std::back_inserter(route));
    steps += choice.size();
    if (steps > limits::all_steps) refuse("it has more than {} steps, which is the limit", limits::all_steps);
    if (route.size() > limits::route_steps)
      refuse("row {}: the route has more than {} steps, which is the limit", row, limits::route_steps);
  });
  if (product == none) refuse("it has no steps; add a row such as A,saw,2min");
  check_route_names(plant);
}

class OrderReader {
 public:
  OrderReader(const std::string& file, Plant& plant, Files& files)
      : plant_(plant),
        files_(files),
        products_(plant),
        table_(file,
               {keys,
                {},
                std::span(keys).first(6),
                limits::orders,
                "order,product,quantity,release,due",
                "orders",
                [](std::string_view key) {
                  return key == "release" || key == "due" ? Holds::moment : Holds::other;
                }},
               files, plant.order_headers),
        book_{file, {}} {}

  OrderBook read() && {
    std::vector<std::string> dates;
    table_.for_each_row([&](std::uint32_t /*row*/, const KeyedCells& cells) {
      for (const KeyedTable::Cell& cell : cells) {
        if ((cell.key == "release" || cell.key == "due") && looks_like_date(cell.value))
          dates.push_back(cell.value);
      }
    });
    date_order_ = date_order_of({dates.begin(), dates.end()});
    table_.for_each_row([&](std::uint32_t row, const KeyedCells& cells) { add(row, cells); });
    if (book_.orders.empty()) refuse("it has no orders; add a row such as WO-1,A,400,0,8h");
    if (has_quantities_ && first_without_quantity_ > 0)
      files_.warn(fmt::format("{}: row {}: quantity is empty, and is taken as 1", book_.file,
                              first_without_quantity_));
    return std::move(book_);
  }

 private:
  static constexpr auto keys =
      std::to_array<std::string_view>({"order", "product", "quantity", "release", "due", "priority", "step"});

  void add(std::uint32_t row, const KeyedCells& cells) {
    if (is_summary_label(cells.front().value)) {
      files_.warn(fmt::format("{}: row {} is left out as a row of totals", book_.file, row));
      return;
    }
    if (book_.orders.size() == limits::orders)
      refuse("it has more than {} orders, which is the limit", limits::orders);
    Order order{.name = fmt::format("row {}", row), .row = row, .product = none};
    read_cells(row, cells, [&](const KeyedTable::Cell& cell) { set(order, cell); });
    if (order.product == none && plant_.products.size() > 1)
      refuse("row {}: product is empty; write which one the order is for", row);
    if (order.product == none) order.product = 0;
    const bool has_quantity = std::ranges::count(cells, "quantity", &KeyedTable::Cell::key) > 0;
    has_quantities_ = has_quantities_ || has_quantity;
    if (!has_quantity && first_without_quantity_ == 0) first_without_quantity_ = row;
    book_.orders.push_back(std::move(order));
  }

  void set(Order& order, const KeyedTable::Cell& cell) {
    const auto& [key, value, notation] = cell;
    if (key == "order") order.name = parse_name(value);
    if (key == "product") order.product = products_[value];
    if (key == "quantity")
      order.quantity = static_cast<std::uint32_t>(parse_count(value, 1, limits::starting_parts, notation));
    if (key == "priority") order.priority = parse_number(value, notation);
    if (key == "step") order.step = parse_name(value);
    if (key == "release") order.release = moment(cell, order.release_is_date);
    if (key == "due") order.due = moment(cell, order.due_is_date);
    // What is due on a day is on time until that day ends.
    if (key == "due" && order.due_is_date && value.find(':') == std::string::npos) order.due += day;
  }

  /// A spreadsheet shows a date that has lost its format as the days since 1900.
  void refuse_day_number(const KeyedTable::Cell& cell) const {
    constexpr double days_before_1970 = 25569;
    if (!plant_.start || cell.notation.unit != second ||
        cell.value.find_first_not_of("0123456789.,") != std::string::npos)
      return;
    const double days_from_start =
        parse_number(cell.value, cell.notation) - days_before_1970 - *plant_.start / day;
    if (days_from_start > -366 && days_from_start < 3 * 366)
      refuse("{0} may be a date that has lost its format; write the date, or {1}s for seconds",
             quote(cell.value), cell.value);
  }

  Micros moment(const KeyedTable::Cell& cell, bool& is_date) const {
    is_date = looks_like_date(cell.value);
    if (!is_date) {
      refuse_day_number(cell);
      return parse_duration(cell.value, cell.notation);
    }
    if (!plant_.start) {
      refuse(
          "{} is a date, and the plant has no start; write such as start = 2026-03-02T06:00:00 under [line]",
          quote(cell.value));
    }
    return read_timestamp(cell.value, date_order_).since({*plant_.start, plant_.start_zone});
  }

  Plant& plant_;
  Files& files_;
  ProductNames products_;
  KeyedTable table_;
  OrderBook book_;
  DateOrder date_order_ = DateOrder::unknown;
  bool has_quantities_ = false;
  std::uint32_t first_without_quantity_ = 0;
};

}  // namespace

ProductNames::ProductNames(Plant& plant) : plant_(plant) {
  for (std::uint32_t index = 0; index < plant.products.size(); ++index) {
    exact_.emplace(plant.products[index].name, index);
    caseless_.emplace(lower(plant.products[index].name), index);
  }
}

std::uint32_t ProductNames::operator[](std::string_view name) {
  if (const auto found = exact_.find(std::string(name)); found != exact_.end()) return found->second;
  const auto found = caseless_.find(lower(name));
  return found != caseless_.end() ? found->second : exactly(name);
}

std::uint32_t ProductNames::exactly(std::string_view name) {
  const auto [entry, added] =
      exact_.emplace(parse_name(name), static_cast<std::uint32_t>(plant_.products.size()));
  if (!added) return entry->second;
  if (plant_.products.size() == limits::products)
    refuse("there are more than {} products, which is the limit", limits::products);
  plant_.products.push_back({.name = entry->first});
  caseless_.emplace(lower(name), entry->second);
  return entry->second;
}

void read_routes(const std::string& file, Plant& plant, Files& files) {
  plant.route_file = file;
  for (Product& product : plant.products) product.route.clear();
  at_place([&] { return printable(file); }, [&] { add_steps(file, plant, files); });
}

OrderBook read_orders(const std::string& file, Plant& plant, Files& files) {
  return at_place([&] { return printable(file); }, [&] { return OrderReader(file, plant, files).read(); });
}

}  // namespace simwarp::line
