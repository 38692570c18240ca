#include <simwarp/kernel/experiment/journal_line.hpp>

#include <simwarp/lp/hash.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <type_traits>

namespace simwarp::detail {
namespace {

constexpr std::size_t checksum_digits = 16;

std::string journal_checksum(std::string_view fields) { return fmt::format("{:016x}", fold_text(0, fields)); }

struct JournalFieldWriter {
  template <class Number>
  void number(const Number& value) {
    fmt::format_to(std::back_inserter(fields), " {}", value);
  }

  void ending(const Ending& value) { number(static_cast<int>(value)); }

  /// After an apostrophe, with %xx for what would end a field or a line.
  void text(const std::string& value) {
    fields += " '";
    for (const char letter : value) {
      const auto byte = static_cast<unsigned char>(letter);
      byte <= ' ' || letter == '%' ? fields += fmt::format("%{:02x}", byte) : fields += letter;
    }
  }

  template <class Item>
  void length(const std::vector<Item>& items) {
    number(items.size());
  }

  std::string fields;
};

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

/// The layout of version 1, for both directions.
template <class Fields, class Entry>
void journal_fields(Fields& fields, Entry& entry) {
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

std::string sealed_journal_line(std::string_view fields) { return journal_checksum(fields).append(fields); }

std::string to_journal_line(const JournalEntry& entry) {
  JournalFieldWriter writer;
  journal_fields(writer, entry);
  return sealed_journal_line(writer.fields);
}

std::optional<JournalEntry> from_journal_line(std::string_view line) {
  JournalFieldReader reader{line.substr(std::min(line.size(), checksum_digits))};
  if (!line.starts_with(journal_checksum(reader.rest))) return {};
  JournalEntry entry;
  journal_fields(reader, entry);
  const auto& [values, names] = entry.result.figures;
  if (!reader.sound || !reader.rest.empty() || (!names.empty() && names.size() != values.size())) return {};
  if (!entry.result.fault.text.empty()) entry.result.fault.kind = Fault::Kind::deadlock;
  entry.result.resumed = true;
  return entry;
}

}  // namespace simwarp::detail
