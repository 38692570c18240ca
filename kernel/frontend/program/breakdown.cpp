#include <simwarp/detail/kernel/frontend/program/breakdown.hpp>

#include <simwarp/detail/kernel/frontend/experiment/job.hpp>

#include <charconv>

namespace simwarp::detail {
namespace {

/// Cuts the mark and its number off the subject, if it ends in them.
std::optional<double> take_mark(std::string& subject, std::string_view mark) {
  const std::size_t place = subject.rfind(mark);
  if (place == std::string::npos) return {};
  double number = 0;
  const char* const end = subject.data() + subject.size();
  if (const auto [rest, error] = std::from_chars(subject.data() + place + mark.size(), end, number);
      error != std::errc() || rest != end)
    return {};
  subject.resize(place);
  return number;
}

}  // namespace

Breakdown::Breakdown(Estimates all) : whole(std::move(all)) {
  if (whole.names.empty()) return;
  std::vector<FigureName> names = std::exchange(whole.names, {});
  const std::vector<Estimate> values = std::exchange(whole.values, {});
  const std::vector<Estimate> differences = std::exchange(whole.differences, {});
  for (std::size_t place = 0; place < names.size(); ++place) {
    Estimates* part = &whole;
    if (const auto until = take_mark(names[place].subject, window_mark)) {
      part = &windows[*until];
    } else if (const auto lp = take_mark(names[place].subject, lp_mark)) {
      part = &lps[*lp];
    }
    part->names.push_back(std::move(names[place]));
    part->values.push_back(values[place]);
    if (!differences.empty()) part->differences.push_back(differences[place]);
  }
}

std::string dotted_name(const FigureName& name) {
  return name.subject.empty() ? name.figure : name.subject + '.' + name.figure;
}

bool is_headline(const Estimates& scenario, std::size_t place) {
  const auto& [subject, figure] = scenario.names[place];
  const bool alone = place + 1 == scenario.names.size() || scenario.names[place + 1].subject != subject;
  return subject.empty() || figure == "mean" || (figure == "count" && alone);
}

}  // namespace simwarp::detail
