#include "models/line/layout/changeovers.hpp"

#include "models/line/plant/name_index.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

std::vector<std::uint32_t> places_among(const std::vector<std::string>& names,
                                        const std::vector<std::string>& states) {
  NameIndex index;
  for (const std::string& name : names) index.add(name);
  std::vector<std::uint32_t> places;
  for (const std::string& state : states) {
    const std::uint32_t place = index.look_up(state);
    places.push_back(place != none ? place : index.look_up("*"));
  }
  return places;
}

bool has_time_of_zero(const SetupMatrix& matrix) {
  for (std::size_t cell = 0; cell < matrix.times.size(); ++cell) {
    if (matrix.times[cell].mean() > 0) continue;
    const std::string& before = matrix.before[cell / matrix.after.size()];
    if (before == "*" || lower(before) != lower(matrix.after[cell % matrix.after.size()])) return true;
  }
  return false;
}

}  // namespace

Changeovers::Changeovers(const Plant& plant) {
  for (const Product& product : plant.products) {
    caseless_.emplace(lower(product.name), static_cast<std::uint32_t>(states_.size()));
    states_.push_back(product.name);
  }
  if (states_.empty()) states_.emplace_back();  // the only product has no name
}

std::uint32_t Changeovers::state_for(const Step& step, std::uint32_t product) {
  if (step.setup_as.empty()) return product;
  const std::string name = lower(step.setup_as);
  if (name == "none") return none;
  const auto [entry, added] = caseless_.emplace(name, static_cast<std::uint32_t>(states_.size()));
  if (added) states_.push_back(step.setup_as);
  return entry->second;
}

std::uint32_t Changeovers::add(const SharedMatrix& matrix) {
  if (!matrix) return none;
  const auto [entry, added] = known_.emplace(matrix.get(), static_cast<std::uint32_t>(matrices_.size()));
  if (added)
    matrices_.push_back({matrix, places_among(matrix->before, states_), places_among(matrix->after, states_),
                         has_time_of_zero(*matrix)});
  return entry->second;
}

void Changeovers::require_row(std::uint32_t matrix, std::uint32_t state) const {
  if (matrices_[matrix].row[state] != none) return;
  refuse("{} has no row for {}; add one, or a row called any", matrices_[matrix].matrix->file,
         quote(states_[state]));
}

void Changeovers::require_column(std::uint32_t matrix, std::uint32_t state) const {
  if (matrices_[matrix].column[state] != none) return;
  refuse("{} has no column for {}; add one, or a column called any", matrices_[matrix].matrix->file,
         quote(states_[state]));
}

const Distribution& Changeovers::time(std::uint32_t matrix, std::uint32_t before, std::uint32_t after) const {
  const auto& [table, row, column, has_free_changes] = matrices_[matrix];
  return table->times[row[before] * table->after.size() + column[after]];
}

}  // namespace simwarp::line
