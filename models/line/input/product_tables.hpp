// Reads routes and order books. Errors name the file, the row and the column.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "models/line/plant/plant.hpp"
#include "models/tables/files.hpp"

namespace simwarp::line {

/// Finds a plant's products by name, and adds those that are new.
class ProductNames {
 public:
  explicit ProductNames(Plant& plant);

  /// Another letter case is the same product.
  std::uint32_t operator[](std::string_view name);
  /// Another letter case is another product, as within one mix.
  std::uint32_t exactly(std::string_view name);

 private:
  Plant& plant_;
  std::unordered_map<std::string, std::uint32_t> exact_, caseless_;
};

/// Replaces the routes of the plant's products.
void read_routes(const std::string& file, Plant& plant, Files& files);

/// Dates count from the plant's start.
OrderBook read_orders(const std::string& file, Plant& plant, Files& files);

}  // namespace simwarp::line
