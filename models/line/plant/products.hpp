// What a plant makes: products, their routes, mixes and orders.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/line/plant/operation.hpp"

namespace simwarp::line {

/// How a part chooses among the stations of a step.
enum class Send : std::uint8_t { least_loaded, in_turn, by_share };

/// One row of the routes. What it leaves empty is as at its station. A row with a choice of stations is a
/// step for each of them.
struct Step : Operation {
  std::string name;
  std::string station;
  std::uint32_t row = 0;
  std::vector<Term> with;
  Distribution cycle, travel;
  std::string setup_as;
  double visit = 1;
  std::bitset<64> given;  // by the place of the column in their table
  std::string by;
  bool is_alternative = false;  // to the step before it
  Send send = Send::least_loaded;
  double share = 0;
};

/// The steps of one row, as places in their route.
struct StepRow {
  std::size_t size() const { return end - first; }

  std::size_t first, end;
};

struct Product {
  StepRow row_at(std::size_t place) const {
    StepRow row{place, place + 1};
    while (route[row.first].is_alternative) --row.first;
    while (row.end < route.size() && route[row.end].is_alternative) ++row.end;
    return row;
  }
  /// As users count the steps: by row, from 1.
  std::size_t number_of(std::size_t place) const {
    return static_cast<std::size_t>(
        std::ranges::count(std::span(route).first(place + 1), false, &Step::is_alternative));
  }

  std::string name;
  double priority = 0;
  std::vector<Step> route;
};

/// Has `lots`, which repeat, or `shares`, or neither. Products are indices into Plant::products.
struct Mix {
  struct Lot {
    std::uint32_t product, count;
  };
  struct Share {
    std::uint32_t product;
    double share;
  };

  bool empty() const { return lots.empty() && shares.empty(); }

  /// Those that can come, some perhaps several times.
  std::vector<std::uint32_t> products() const {
    std::vector<std::uint32_t> all;
    all.reserve(lots.size() + shares.size());
    for (const Lot& lot : lots) all.push_back(lot.product);
    for (const Share& each : shares) {
      if (each.share > 0) all.push_back(each.product);
    }
    return all;
  }

  std::vector<Lot> lots;
  std::vector<Share> shares;
};

struct Order {
  std::string name;
  std::string step;  // where on its route it begins; empty for the first
  std::uint32_t row = 0;
  std::uint32_t product = 0;
  std::uint32_t quantity = 1;
  Micros release = 0;  // these two are negative for a date before the start
  Micros due = never;
  std::optional<double> priority;  // if not given, its product's
  bool release_is_date = false, due_is_date = false;
};

struct OrderBook {
  std::string file;
  std::vector<Order> orders;  // as in the file
};

}  // namespace simwarp::line
