#include "models/line/plant/time_reader.hpp"

#include "models/line/plant/setup_matrix.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {

Distribution TimeReader::time(std::string_view value, Plain plain, const Notation& notation) {
  constexpr std::size_t most_remembered = 10'000;
  if (times_.size() > most_remembered) times_.clear();
  key_.assign(reinterpret_cast<const char*>(&notation.unit), sizeof notation.unit);
  key_.append({static_cast<char>(plain), static_cast<char>(notation.naming)}).append(value);
  Distribution& known = times_[key_];
  if (known) return known;
  const auto found = known_->find(key_);
  known = found != known_->end() ? found->second : parse_time(value, plain, notation, file_, files_);
  if (known.law()->values) measured_.emplace(key_, known);
  return known;
}

SharedMatrix TimeReader::matrix_named(std::string_view name, Micros unit) {
  const std::string key = fmt::format("{} {}", unit, name);
  const auto& named = (first_ != nullptr ? first_ : this)->matrices_by_name_;
  if (const auto found = named.find(key); found != named.end()) return found->second;
  const std::string path = path_beside(file_, name);
  SharedMatrix& known = matrices_[fmt::format("{} {}", unit, path)];
  if (!known) known = std::make_shared<const SetupMatrix>(read_setup_matrix(path, unit, files_));
  return matrices_by_name_[key] = known;
}

SharedMatrix TimeReader::matrix(std::string_view value, Micros unit) {
  const std::size_t open = value.find('(');
  if (open == std::string_view::npos || key_of(value.substr(0, open)) != "matrix") return nullptr;
  if (!value.ends_with(')')) refuse("{} must end with ')', as in matrix(file)", quote(value));
  std::string_view name = trim(value.substr(open + 1, value.size() - open - 2));
  if (name.size() > 1 && (name.front() == '"' || name.front() == '\''))
    name = name.substr(1, name.size() - 2);
  return matrix_named(name, unit);
}

}  // namespace simwarp::line
