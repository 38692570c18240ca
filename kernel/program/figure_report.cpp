#include <simwarp/kernel/program/figure_report.hpp>

#include <map>
#include <ostream>
#include <utility>

namespace simwarp::detail {
namespace {

/// The places of each subject's figures, in order of first mention. Those without a subject come first.
std::vector<std::vector<std::size_t>> by_subject(const std::vector<FigureName>& names) {
  std::vector<std::vector<std::size_t>> groups(1);
  std::map<std::string_view, std::size_t> group_of{{"", 0}};
  for (std::size_t place = 0; place < names.size(); ++place) {
    const auto [group, is_new] = group_of.try_emplace(names[place].subject, groups.size());
    if (is_new) groups.emplace_back();
    groups[group->second].push_back(place);
  }
  return groups;
}

}  // namespace

void write_figures(JsonWriter& json, const std::vector<FigureName>& names,
                   const std::vector<Estimate>& estimates) {
  const auto groups = by_subject(names);
  json.begin_object();
  for (const std::size_t place : groups[0]) json.member(names[place].figure, estimates[place]);
  json.key("statistics").begin_array();
  for (const auto& group : std::span(groups).subspan(1)) {
    json.begin_object().member("name", names[group[0]].subject);
    for (const std::size_t place : group) json.member(names[place].figure, estimates[place]);
    json.end_object();
  }
  json.end_array().end_object();
}

void write_figures(std::ostream& text, const Estimates& summary) {
  const auto groups = by_subject(summary.names);
  std::vector<std::vector<std::string>> rows;
  const auto end_table = [&] {
    if (rows.empty()) return;
    write_table(text, std::exchange(rows, {}));
    text << '\n';
  };
  for (const std::size_t place : groups[0]) {
    rows.push_back({summary.names[place].figure, to_text(summary.values[place])});
  }
  // Neighbours of one kind share a table.
  for (const auto& group : std::span(groups).subspan(1)) {
    if (constexpr std::size_t widest = 13; group.size() > widest) {
      end_table();
      for (const std::size_t place : group) {
        const FigureName& name = summary.names[place];
        rows.push_back({rows.empty() ? name.subject : "", name.figure, to_text(summary.values[place])});
      }
      end_table();
      continue;
    }
    std::vector<std::string> header{""};
    std::vector row{summary.names[group[0]].subject};
    for (const std::size_t place : group) {
      header.push_back(summary.names[place].figure);
      row.push_back(to_text(summary.values[place]));
    }
    if (rows.empty() || rows[0] != header) {
      end_table();
      rows.push_back(std::move(header));
    }
    rows.push_back(std::move(row));
  }
  end_table();
}

}  // namespace simwarp::detail
