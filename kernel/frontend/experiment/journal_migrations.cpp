#include <simwarp/detail/kernel/frontend/experiment/journal_migrations.hpp>

#include <charconv>

namespace simwarp::detail {
namespace {

/// Each field of version 1 has a space before it. Text follows an apostrophe, and escapes bytes as %xx.
struct JournalFieldReader {
  template <class Number>
  void number(Number& value) {
    parse(next(), value);
  }

  void ending(Ending& value) {
    unsigned code = 0;
    number(code);
    sound = sound && code < static_cast<unsigned>(Ending::interrupted);
    value = static_cast<Ending>(code);
  }

  void text(std::string& value) {
    const std::string_view field = next();
    sound = sound && field.starts_with('\'');
    for (std::size_t place = 1; place < field.size(); ++place) {
      auto byte = static_cast<unsigned char>(field[place]);
      if (byte == '%') {
        parse(field.substr(place + 1, 2), byte, 16);
        place += 2;
      }
      value += static_cast<char>(byte);
    }
  }

  template <class Item>
  void length(std::vector<Item>& items) {
    std::size_t count = 0;
    number(count);
    sound = sound && count <= rest.size() / 2;
    if (sound) items.resize(count);
  }

  template <class Number, class... Base>
  void parse(std::string_view field, Number& value, Base... base) {
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value, base...);
    sound = sound && error == std::errc() && end == field.data() + field.size();
  }

  std::string_view next() {
    sound = sound && rest.starts_with(' ');
    if (!sound) return "";
    const std::string_view field = rest.substr(1, rest.find(' ', 1) - 1);
    rest.remove_prefix(field.size() + 1);
    return field;
  }

  std::string_view rest;
  bool sound = true;
};

void read_fields(JournalFieldReader& fields, JournalEntry& entry) {
  auto& results = entry.result.results;
  auto& figures = entry.result.figures;
  fields.text(entry.scenario);
  fields.number(entry.replication);
  fields.ending(results.ending);
  fields.number(results.end_time);
  fields.number(results.digest);
  fields.number(results.events_committed);
  fields.number(results.dropped_messages);
  fields.number(results.lps);
  fields.length(results.waiting_mains);
  for (auto& lp : results.waiting_mains) fields.number(lp);
  fields.length(figures.values);
  for (auto& value : figures.values) fields.number(value);
  fields.length(figures.names);
  for (auto& name : figures.names) {
    fields.text(name.subject);
    fields.text(name.figure);
  }
  fields.text(entry.result.output);
  fields.text(entry.result.fault.text);  // of a deadlock
}

}  // namespace

bool is_heading_of_version_1(std::string_view heading) { return heading.starts_with("simwarp journal 1\n"); }

std::optional<JournalEntry> from_version_1_fields(std::string_view fields) {
  JournalFieldReader reader{fields};
  JournalEntry entry;
  read_fields(reader, entry);
  if (!reader.sound || !reader.rest.empty()) return {};
  return entry;
}

// In the input, each flag has a line that starts with its name.
std::vector<std::string> spellings_of_input(const Plan& plan) {
  std::vector<std::string> spellings{plan.input + "\nseed " + std::to_string(plan.options.seed)};
  for (const std::string& flag : plan.former_defaults) {
    for (std::size_t index = 0, known = spellings.size(); index < known; ++index) {
      std::string text = spellings[index];
      const std::size_t line = text.find('\n' + flag + ' ');
      if (line != std::string::npos) spellings.push_back(text.erase(line, text.find('\n', line + 1) - line));
    }
  }
  return spellings;
}

void move_figures_to_table(const Scenario& scenario, JobResult& result) {
  if (scenario.upgrade && result.is_measured && !result.fault && result.table.rows() == 0)
    result.table = scenario.upgrade(result.figures);
}

}  // namespace simwarp::detail
