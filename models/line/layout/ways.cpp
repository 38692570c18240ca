#include "models/line/layout/ways.hpp"

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {

Ways::Ways(const WayTimes& times) : time_(times.time.law()), matrix_(times.matrix.get()) {
  if (matrix_ == nullptr) return;
  for (std::uint32_t row = 0; const std::string& name : matrix_->before) rows_.emplace(lower(name), row++);
  for (std::uint32_t column = 0; const std::string& name : matrix_->after)
    columns_.emplace(lower(name), column++);
}

void Ways::add_place(std::uint32_t place, std::string_view name) {
  if (matrix_ == nullptr || places_.contains(place)) return;
  const auto find = [&](const auto& indices) {
    auto found = indices.find(lower(name));
    if (found == indices.end()) found = indices.find("*");
    return found == indices.end() ? none : found->second;
  };
  const Place added{find(rows_), find(columns_), std::string(name)};
  if (added.row == none && added.column == none)
    refuse("{} has no place {}; add a row and a column for it", printable(matrix_->file), quote(name));
  if (places_.size() == limits::columns)
    refuse("it has more than {} places, which is the limit with a matrix", limits::columns);
  places_.emplace(place, added);
}

void Ways::require(std::uint32_t from, std::uint32_t to) const {
  if (matrix_ == nullptr || from == to || between(from, to) != nullptr) return;
  refuse("{} has no time from {} to {}, nor back; fill in that cell, with 0 if it takes no time",
         printable(matrix_->file), quote(places_.at(from).name), quote(places_.at(to).name));
}

const Distribution::Law* Ways::cell(const Place& from, const Place& to) const {
  if (from.row == none || to.column == none) return nullptr;
  return matrix_->times[from.row * matrix_->after.size() + to.column].law();
}

const Distribution::Law* Ways::between(std::uint32_t from, std::uint32_t to) const {
  if (from == to) return nullptr;
  if (matrix_ == nullptr) return time_;
  const Place& start = places_.at(from);
  const Place& goal = places_.at(to);
  const Distribution::Law* there = cell(start, goal);
  return there != nullptr ? there : cell(goal, start);
}

}  // namespace simwarp::line
