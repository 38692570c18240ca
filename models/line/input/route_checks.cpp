#include "models/line/input/route_checks.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <charconv>
#include <set>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

/// Of "20", "020", "20.0" or "OP 20".
std::optional<double> number_of_step(std::string_view name) {
  const std::size_t digits = name.find_first_of("0123456789");
  if (digits == std::string_view::npos) return std::nullopt;
  std::string word = lower(name.substr(0, digits));
  std::erase_if(word, [](char c) { return c == ' ' || c == '.' || c == '-' || c == '_' || c == '#'; });
  if (!word.empty() && word != "op" && word != "operation" && word != "step") return std::nullopt;
  if (name.ends_with(".0")) name.remove_suffix(2);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(name.data() + digits, name.data() + name.size(), number);
  if (error != std::errc() || end != name.data() + name.size()) return std::nullopt;
  return static_cast<double>(number);
}

/// East Asian keyboards have a second form of each ASCII character, from U+FF01 on.
std::string in_half_width(std::string_view name) {
  namespace utf = boost::locale::utf;
  constexpr utf::code_point offset = 0xFF01 - '!';
  std::string text;
  for (const char *next = name.data(), *end = next + name.size(); next != end;) {
    const char* start = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, end);
    code - offset >= '!' && code - offset <= '~' ? text.append(1, static_cast<char>(code - offset))
                                                 : text.append(start, next);
  }
  return text;
}

/// Its letters and digits. A plus stays, as "A+" is another grade than "A".
std::string without_punctuation(std::string_view name) {
  std::string plain = key_of(in_half_width(name));
  for (const std::string_view mark : {"–", "—", "‐", "‑", "−", "‘", "’", "“", "”", "´", "·", "…", "。"}) {
    for (std::size_t at = plain.find(mark); at != std::string::npos; at = plain.find(mark, at))
      plain.erase(at, mark.size());
  }
  std::erase_if(plain, [](unsigned char c) { return c != '+' && c < 0x80 && std::isalnum(c) == 0; });
  return plain;
}

/// As "Gear" and "GearB" are, or "M10" and "M100".
bool are_of_one_family(std::string a, std::string b) {
  if (a.starts_with(b) || b.starts_with(a)) return true;
  std::erase_if(a, is_digit);
  std::erase_if(b, is_digit);
  return a == b;
}

std::set<std::uint32_t> products_asked_for(const Plant& plant) {
  const std::vector<std::uint32_t> mixed = plant.mix.products();
  std::set<std::uint32_t> asked(mixed.begin(), mixed.end());
  for (const Source& source : plant.sources) {
    for (const std::uint32_t product : source.mix.products()) asked.insert(product);
    for (const Order& order : source.book ? std::span(source.book->orders) : std::span<const Order>())
      asked.insert(order.product);
  }
  return asked;
}

void check_stray_step(const Plant& plant, const Product& stray, const Product& meant, Files& files) {
  const std::uint32_t row = stray.route.front().row;
  const std::uint32_t first = meant.route.front().row;
  const std::uint32_t last = meant.route.back().row;
  if (row + 1 < first || row > last + 1) return;
  const std::string typed = lower(stray.name);
  const std::string known = lower(meant.name);
  if (!is_slip_for(typed, known)) return;
  const auto is_neighbour = [&](std::uint32_t other) {
    return std::ranges::count(meant.route, other, &Step::row) > 0;
  };
  const bool is_enclosed = is_neighbour(row - 1) && is_neighbour(row + 1);
  if (!is_enclosed && are_of_one_family(typed, known)) return;
  const std::string text = fmt::format(
      "{}: row {}: {} has only this step, and nobody asks for it; if it is a step of {}, mend the name, and "
      "otherwise move the row away from those",
      printable(plant.route_file), row, quote(stray.name), quote(meant.name));
  // One other letter is how variants are named too, as in "LH door" and "RH door".
  if (is_enclosed || typed.size() != known.size() || std::ranges::is_permutation(typed, known))
    refuse("{}", text);
  files.warn(text);
}

}  // namespace

void StepOrder::add(const std::string& product, const Step& step, std::string_view hint) {
  const std::string_view name = step.name.empty() ? hint : step.name;
  const std::optional<double> number = number_of_step(name);
  if (step.name.empty() && !number) return;
  Route& route = routes_[product];
  const auto [earlier, is_new] =
      route.rows.emplace(number ? fmt::format("{}", *number) : lower(name), step.row);
  if (!is_new) {
    refuse(
        "row {}: {} has the step {} in row {} already. Rows are done one after another, so give each its own "
        "name; for a choice of machines keep one row, and write its station as m1 | m2",
        step.row, quote(product), quote(name), earlier->second);
  }
  if (!number) return;
  if (number < route.last_number) {
    refuse(
        "row {}: step {} of {} comes after step {} in row {}; rows are done from the top, so sort them by "
        "step",
        step.row, quote(name), quote(product), route.last_number.value_or(0), route.last_row);
  }
  route.last_number = number;
  route.last_row = step.row;
}

void check_route_names(const Plant& plant) {
  std::map<std::string, const Product*> by_letters;
  for (const Product& product : plant.products) {
    if (product.route.empty()) continue;
    const auto [entry, is_new] = by_letters.emplace(without_punctuation(product.name), &product);
    const Product& other = *entry->second;
    if (is_new || lower(other.name) == lower(product.name)) continue;
    refuse(
        "{} in row {} and {} in row {} differ only by punctuation or spaces, and would be two routes; spell "
        "them alike, or give them names that differ more",
        quote(other.name), other.route.front().row, quote(product.name), product.route.front().row);
  }
}

void check_stray_steps(const Plant& plant, Files& files) {
  if (!plant.has_routes()) return;
  const std::set<std::uint32_t> asked = products_asked_for(plant);
  for (std::uint32_t stray = 0; stray < plant.products.size(); ++stray) {
    if (asked.contains(stray) || plant.products[stray].route.size() != 1) continue;
    for (const std::uint32_t meant : asked) {
      if (!plant.products[meant].route.empty())
        check_stray_step(plant, plant.products[stray], plant.products[meant], files);
    }
  }
}

}  // namespace simwarp::line
