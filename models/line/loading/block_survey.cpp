#include "models/line/loading/block_survey.hpp"

#include <algorithm>

#include "models/line/layout/advice.hpp"
#include "models/line/layout/checks.hpp"
#include "models/line/layout/cut.hpp"
#include "models/line/layout/flow.hpp"
#include "models/line/plant/plant_times.hpp"
#include "models/tables/error.hpp"
#include "models/tables/measured_times.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

bool takes_from_above(const Station& station, const Station& above) {
  const std::vector<Term>& from = station.details->from;
  return from.empty() || (from.size() == 1 && from[0].count == 1 && from[0].names.size() == 1 &&
                          from[0].names[0] == above.name);
}

// With room to spare, as a search may shorten it.
bool takes_time(const Distribution& cycle) { return cycle.mean() >= 10; }

bool only_passes_parts_on(const Station& station) {
  const auto& details = station.details;
  if (station.machines > 1 && can_fail_while_free(station)) return false;
  return needs_of(station) != Needs::choice && details->rework_at.empty() &&
         (details->travel == 0 || station.buffer_after > 0) && !is_raw(station.name) &&
         !is_summary_label(station.name) && (!station.cycle || takes_time(station.cycle)) &&
         std::ranges::all_of(details->product_cycles, takes_time, &ProductCycle::cycle);
}

bool are_alike(const Station& one, const Station& other) {
  const auto& [a, b] = std::tie(one.details, other.details);
  const bool lack_the_same_times =
      one.cycle ? static_cast<bool>(other.cycle)
                : !other.cycle && std::ranges::equal(a->product_cycles, b->product_cycles, {},
                                                     &ProductCycle::product, &ProductCycle::product);
  return lack_the_same_times && a->shift == b->shift && a->workers == b->workers &&
         a->repair_crew == b->repair_crew;
}

bool is_sound(const Station& station, const Plant& study) {
  try {
    check_station(station, study);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

bool has_lone_carriage_return(std::string_view text) {
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (!text.substr(at).starts_with("\r\n")) return true;
  }
  return false;
}

}  // namespace

std::uint64_t key_of_name(std::string_view name) { return fingerprint_of(lower(name)); }

void add_keys_of(const std::vector<Term>& terms, std::vector<std::uint64_t>& keys) {
  for (const Term& term : terms) std::ranges::transform(term.names, std::back_inserter(keys), key_of_name);
}

BlockSurvey::BlockSurvey(SurveyContext& context, std::int64_t first_byte, std::int64_t end_byte)
    : begin(first_byte), end(end_byte), table_(context.table) {
  try {
    read(context);
  } catch (const InputError&) {
    stations.clear();
  }
}

std::string BlockSurvey::text() const {
  std::string text = table_.file->read(begin, end - begin);
  if (begin == 0) drop_byte_order_mark(text);
  return text;
}

// A row stays if it is the first of its block to name a file or to get a warning. The outline then meets
// those in the order of the whole table.
void BlockSurvey::read(SurveyContext& context) {
  const std::string own_text = text();
  check_utf8(own_text);
  const std::optional<Table::Block> block = Table::read_block(own_text, table_.form.place.separator);
  if (!block) {
    outcome = Outcome::ends_in_quotes;
    return;
  }
  const Table& table = block->table;
  marks = table.marks();
  marks.is_sheet = marks.is_sheet && end == table_.file->size();
  filled_rows = table.size();
  all_rows_ = block->all_rows;

  const Plant& study = context.study;
  const std::string& changes = context.changes;
  const Table head = table_.head_table();
  StationRows rows = table_.rows_under(head, context.files);
  context.files.forget_warnings();
  const auto news = [&] { return context.files.warnings().size() + rows.times().measured().size(); };
  const SeriesAdviser adviser(study);
  const auto awaits_shift = [&](const Distribution& time) {
    return context.files.log_behind(time) != nullptr;
  };
  const bool may_fold = begin > 0 && !has_lone_carriage_return(own_text);
  std::size_t last = table.size();
  while (end == table_.file->size() && last > 0 &&
         (rows.is_no_station(table[last - 1]) || rows.is_summary(table[last - 1])))
    --last;
  Station above;
  stations.reserve(last);
  for (std::size_t index = begin == 0 ? rows.first_row() : 0; index < last; ++index) {
    const Table::Row row = table[index];
    cells += row.size();
    const std::size_t news_before = news();
    const Station before = std::exchange(above, {});
    if (rows.is_no_station(row)) continue;
    Station station = rows.read(row);
    const bool follows_above = takes_from_above(station, before);
    const bool is_plain = may_fold && news() == news_before && follows_above &&
                          only_passes_parts_on(station) && is_sound(station, study) &&
                          !adviser.has_remarks(station) && !has_any_time(station, awaits_shift) &&
                          (changes.empty() || changes.find(lower(station.name)) == std::string::npos);
    if (!follows_above) add_keys_of(station.details->from, names_used);
    if (!station.details->rework_at.empty()) names_used.push_back(key_of_name(station.details->rework_at));
    stations.push_back(
        {key_of_name(station.name), capacity_per_hour(station, longest_cycle(station)),
         station.mtbf ? station.machines * hour / station.mtbf.mean() : 0, block->row_ends[index],
         row.number(), station.machines, station.start_with, station.details->failure_clock, is_plain,
         !before.name.empty() && are_alike(station, before), is_random(station), StationScale(station)});
    above = std::move(station);
  }
  outcome = Outcome::read;
}

Fold BlockSurvey::fold_of(std::span<const Row> rows, std::uint32_t from, std::string_view text) const {
  Fold fold{.count = static_cast<std::uint32_t>(rows.size()),
            .bytes = rows.back().end - from,
            .offset = begin + from,
            .least_capacity = never};
  fold.hash = fingerprint_of(text.substr(from, fold.bytes));
  for (const Row& row : rows) {
    fold.machines += row.machines;
    fold.start_with += row.start_with;
    fold.is_random = fold.is_random || row.is_random;
    fold.passage += row.scale.passage;
    fold.window = std::max<double>(fold.window, row.scale.window);
    fold.least_capacity = std::min(fold.least_capacity, row.capacity);
    fold.failures_per_hour += row.failures_per_hour;
    if (row.failures_per_hour > 0)
      ++(row.clock == FailureClock::working ? fold.working_clocks : fold.calendar_clocks);
  }
  if (fold.machines == fold.count) return fold;
  for (const Row& row : rows) fold.sizes.push_back(static_cast<std::uint8_t>(std::min(row.machines, 255U)));
  return fold;
}

// The ends of a run stay, as their links may be of any kind. So does its second station, to stand for the
// rest.
void BlockSurvey::add_to(Outline::Part& part, const std::vector<std::uint64_t>& named) const {
  constexpr std::size_t shortest_run = 6;
  const std::string own_text = text();
  const auto can_fold = [&](const Row& row) {
    return row.is_plain && !std::ranges::binary_search(named, row.name);
  };
  std::size_t done = 0;
  for (auto first = stations.begin();
       (first = std::find_if(first, stations.end(), can_fold)) != stations.end();) {
    const std::span<const Row> run(first, std::find_if_not(first + 1, stations.end(), [&](const Row& row) {
                                     return row.is_like_above && can_fold(row);
                                   }));
    first += std::ssize(run);
    if (run.size() < shortest_run) continue;
    const Row& stand_in = run[1];
    const std::span<const Row> folded = run.subspan(2, run.size() - 3);
    part.text.append(own_text, done, stand_in.end - done);
    done = folded.back().end;
    part.gaps.push_back({fold_of(folded, stand_in.end, own_text), part.text.size(),
                         part.rows + stand_in.number, folded.back().number - stand_in.number});
  }
  part.text.append(own_text, done);
  part.rows += all_rows_;
}

}  // namespace simwarp::line
