#include "models/line/plant/from.hpp"

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/values.hpp"

namespace simwarp::line {
namespace {

class FromParser {
 public:
  explicit FromParser(std::string_view text) : rest_(text) {}

  std::vector<Term> terms() {
    std::vector<Term> terms;
    do {
      terms.push_back(term());
    } while (take('+'));
    if (!rest_.empty()) refuse("{} is out of place", quote(rest_));
    return terms;
  }

 private:
  Term term() {
    Term term;
    const bool counted = take_count(term);
    const bool bracketed = take('(');
    do {
      term.names.emplace_back(name());
    } while (take('|'));
    if (bracketed && !take(')'))
      refuse("brackets hold one choice, as in 2*(left | right), and must be closed");
    if (take('*') || (counted && !bracketed && term.names.size() > 1)) {
      refuse(
          "a count goes in front of one name or of a choice in brackets, as in 4*wheel or 2*(left | right)");
    }
    return term;
  }

  bool take_count(Term& term) {
    const std::size_t star = rest_.find_first_not_of("0123456789.,- \t");
    if (star == std::string_view::npos || rest_[star] != '*') return false;
    term.count = static_cast<std::uint32_t>(parse_count(trim(rest_.substr(0, star)), 1, 1'000'000));
    rest_.remove_prefix(star + 1);
    return true;
  }

  std::string_view name() {
    if (++names_ > limits::supplies)
      refuse("it has more than {} names, which is the limit", limits::supplies);
    const std::string_view found = take('\'') ? quoted_name() : bare_name();
    if (found.empty()) refuse("a name is missing; write such as frame + 4*wheel, or left | right");
    return found;
  }

  std::string_view quoted_name() {
    const std::size_t end = rest_.find('\'');
    if (end == std::string_view::npos) refuse("a quote (') is never closed");
    const std::string_view found = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return trim(found);
  }

  /// Brackets inside a name, as in "weld (left)", belong to it.
  std::string_view bare_name() {
    if (rest_.starts_with('('))
      refuse("brackets do not nest, and go around a whole choice: 2*(left | right)");
    std::size_t end = 0;
    for (int depth = 0; end < rest_.size(); ++end) {
      const char c = rest_[end];
      if (depth == 0 && (c == '+' || c == '|' || c == '*' || c == ')')) break;
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    }
    const std::string_view found = rest_.substr(0, end);
    rest_.remove_prefix(end);
    return trim(found);
  }

  bool take(char symbol) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view rest_;
  std::size_t names_ = 0;
};

}  // namespace

std::vector<Term> parse_from(std::string_view text) {
  return at_place([&] { return quote(text); }, [&] { return FromParser(trim(text)).terms(); });
}

CrewDemand parse_crew_demand(std::string_view text) {
  std::vector<Term> terms = parse_from(text);
  if (terms.size() > 1) {
    refuse("{} asks for several crews at once; write one, such as 2*welders, or a choice, such as a | b",
           quote(text));
  }
  const std::vector<std::string>& names = terms[0].names;
  return {names[0], terms[0].count, {names.begin() + 1, names.end()}};
}

}  // namespace simwarp::line
