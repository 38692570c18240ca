#include "tests/models/line/parser_checks.hpp"

#include <cmath>
#include <stdexcept>

#include "models/line/input/station_table.hpp"
#include "models/line/input/study.hpp"
#include "models/line/loading/load.hpp"
#include "models/line/plant/from.hpp"
#include "models/tables/event_log.hpp"
#include "models/tables/measured_times.hpp"
#include "models/tables/times.hpp"
#include "models/tables/workbook/workbook.hpp"
#include "tests/models/line/workbook_files.hpp"

namespace simwarp::line::testing {
namespace {

void require_sound(bool holds) {
  if (!holds) throw std::logic_error("a parser gave a value that is not sound");
}

void require_duration(Micros span) {
  require_sound(span >= 0 && span <= limits::duration && span == std::floor(span));
}

template <class Parse>
int accepts(const Parse& parse) {
  try {
    parse();
    return 1;
  } catch (const InputError& error) {
    require_sound(std::string_view(error.what()).find('\n') == std::string_view::npos);
    return 0;
  }
}

}  // namespace

int try_every_parser(std::string_view text) {
  // Files that the text names are looked for in a folder that cannot exist.
  if (text.find('/') != std::string_view::npos) return 0;
  const std::string file = "/dev/null/plant";
  Files files;
  Plant table;
  Plant study;
  study.file = file;
  return accepts([&] { require_duration(parse_duration(text)); }) +
         accepts([&] { require_sound(parse_share(text) >= 0 && parse_share(text) <= 1); }) + accepts([&] {
           const double mean = parse_time(text, Plain::fixed, {.trusts_comma = true}, file, files).mean();
           require_sound(mean >= 0 && std::isfinite(mean));
         }) +
         accepts([&] {
           for (const Term& term : parse_from(text))
             require_sound(term.count > 0 && !term.names.at(0).empty());
         }) +
         accepts([&] {
           for (const Micros span : read_time_list(text).times) require_duration(span);
         }) +
         accepts([&] { require_sound(!TimeTable(std::string(text)).column("cycle").times.empty()); }) +
         accepts([&] {
           TimeTable log{std::string(text)};  // whose first line is a title, and the query
           const TimeQuery query = TimeQuery::parse(text.substr(0, text.find('\n')));
           for (const Micros span : durations_in(log, query, second).times) require_duration(span);
         }) +
         accepts([&] {
           table.stations = read_station_table(text, file, files);
           check_plant(table);
         }) +
         accepts([&] {
           read_study(text, study, files);
           check_plant(study);
         });
}

int try_workbook_readers(std::string_view bytes) {
  const auto reads = [](std::string file) {
    return accepts([&] {
      constexpr std::size_t most_bytes = 1 << 20;
      const std::string table = Workbook(std::move(file)).unnamed_sheet("stations").as_table(most_bytes);
      require_sound(table.ends_with(end_of_sheet));
    });
  };
  const std::string format(bytes.substr(0, bytes.find('\n')));
  const std::string rows(bytes.substr(format.size()));
  return reads(std::string(bytes)) + reads(ods_of(std::string(bytes))) +
         reads(xlsx_of({{"stations", rows}}, format));
}

}  // namespace simwarp::line::testing
