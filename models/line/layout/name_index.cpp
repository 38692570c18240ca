#include "models/line/layout/name_index.hpp"

#include "models/line/input/error.hpp"
#include "models/line/input/text.hpp"
#include "models/line/units.hpp"

namespace simwarp::line {

std::uint32_t NameIndex::add(std::string_view name) {
  const auto [entry, added] = exact_.emplace(name, static_cast<std::uint32_t>(names_.size()));
  names_.push_back(name);
  return added ? none : entry->second;
}

std::uint32_t NameIndex::look_up(std::string_view name) {
  if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
  if (caseless_.empty()) {
    for (std::uint32_t index = 0; index < names_.size(); ++index) {
      const auto [entry, added] = caseless_.emplace(lower(names_[index]), index);
      if (!added) entry->second = none;
    }
  }
  const auto found = caseless_.find(lower(name));
  return found != caseless_.end() ? found->second : none;
}

std::uint32_t NameIndex::find(std::string_view name, std::string_view what) {
  if (const std::uint32_t found = look_up(name); found != none) return found;
  for (const std::string_view known : names_) {
    if (is_slip_for(name, known)) refuse("{} is not {}; did you mean {}?", quote(name), what, quote(known));
  }
  refuse("{} is not {}; {}", quote(name), what,
         names_.empty() ? "a study (.toml) must define it" : "the plant has " + list_of(names_, 10));
}

}  // namespace simwarp::line
