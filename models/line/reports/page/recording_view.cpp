#include "models/line/reports/page/recording_view.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "models/line/reports/logs.hpp"

namespace simwarp::line {
namespace {

/// Whole ticks, each as the difference from the one before.
class TickWriter {
 public:
  TickWriter(JsonWriter& json, double ticks_in_second) : json_(json), ticks_in_second_(ticks_in_second) {}

  void write(double seconds) {
    const std::int64_t ticks = std::llround(seconds * ticks_in_second_);
    json_.value(ticks - std::exchange(last_, ticks));
  }

 private:
  JsonWriter& json_;
  double ticks_in_second_;
  std::int64_t last_ = 0;
};

/// Milliseconds will do, unless the stretch is full of spans that are hardly longer.
double ticks_in_second_for(const Recording& recording) {
  const auto is_brief = [](const StateInterval& span) { return span.whole_end - span.whole_start < 0.05; };
  return 10 * std::ranges::count_if(recording.spans, is_brief) > std::ssize(recording.spans) ? 1e6 : 1e3;
}

/// Numbers the combinations of product, order and what is awaited, which many spans share.
class SpanLabels {
 public:
  std::size_t number_of(const StateInterval& span) {
    const bool has_part =
        span.part.number != 0 && (span.state != State::starved || span.awaited != Awaited());
    const Label label{has_part ? span.part.product : none, has_part ? span.part.order : none,
                      span.awaited.kind, span.awaited.index};
    const auto [place, is_new] = numbers_.try_emplace(label, labels_.size());
    if (is_new) labels_.push_back(label);
    return place->second;
  }

  void write(JsonWriter& json, const Plant& plant) const {
    const std::vector<std::string_view> orders = names_of_orders(plant);
    json.begin_array();
    for (const auto& [product, order, kind, awaited] : labels_) {
      json.begin_object();
      if (product < plant.products.size()) json.member("product", plant.products[product].name);
      if (order < orders.size()) json.member("order", orders[order]);
      if (kind == Awaited::Kind::stock) json.member("stock", plant.stocks[awaited].name);
      if (kind == Awaited::Kind::carrier) json.member("carrier", plant.carriers[awaited].name);
      if (kind == Awaited::Kind::station) json.member("station", awaited);
      json.end_object();
    }
    json.end_array();
  }

 private:
  using Label = std::tuple<std::uint32_t, std::uint32_t, Awaited::Kind, std::uint32_t>;

  std::map<Label, std::size_t> numbers_;
  std::vector<Label> labels_;
};

/// Calls `visit` with each run of neighbours that have one key.
template <class Item, class Key, class Visit>
void for_each_run(std::span<const Item> items, const Key& key_of, const Visit& visit) {
  while (!items.empty()) {
    const auto end =
        std::ranges::find_if(items, [&](const Item& each) { return key_of(each) != key_of(items[0]); });
    const auto count = static_cast<std::size_t>(end - items.begin());
    visit(items.first(count));
    items = items.subspan(count);
  }
}

/// Each is [row, start, code, end, code, end, ...], where a code is the state plus 8 times the label. Only
/// work and setups are told apart by their parts.
void write_machines(JsonWriter& json, const Recording& recording, double ticks_in_second,
                    SpanLabels& labels) {
  const auto goes_on = [](const StateInterval& span, const StateInterval& next) {
    return span.state == next.state && span.awaited == next.awaited && span.state != State::busy &&
           span.state != State::setup;
  };
  json.begin_array();
  for_each_run<StateInterval>(
      recording.spans, [](const StateInterval& span) { return std::pair(span.station, span.machine); },
      [&](std::span<const StateInterval> spans) {
        TickWriter ticks(json.begin_array().value(spans[0].station), ticks_in_second);
        ticks.write(spans[0].whole_start);
        for (std::size_t index = 0; index < spans.size(); ++index) {
          const StateInterval& span = spans[index];
          if (index + 1 < spans.size() && goes_on(span, spans[index + 1])) continue;
          json.value(static_cast<std::size_t>(span.state) + state_count * labels.number_of(span));
          ticks.write(span.whole_end);
        }
        json.end_array();
      });
  json.end_array();
}

/// Each is [row, whether it is a queue, time, parts, time, parts, ...].
void write_levels(JsonWriter& json, std::vector<LevelChange> levels, double ticks_in_second) {
  const auto buffer_of = [](const LevelChange& change) { return std::pair(change.station, change.is_queue); };
  std::ranges::stable_sort(levels, {}, buffer_of);
  json.begin_array();
  for_each_run<LevelChange>(levels, buffer_of, [&](std::span<const LevelChange> changes) {
    TickWriter ticks(json.begin_array().value(changes[0].station).value(changes[0].is_queue),
                     ticks_in_second);
    std::uint32_t parts = 0;
    for (std::size_t index = 0; index < changes.size(); ++index) {
      const LevelChange& change = changes[index];
      if (change.parts == parts || (index + 1 < changes.size() && changes[index + 1].time == change.time))
        continue;
      ticks.write(change.time);
      json.value(parts = change.parts);
    }
    json.end_array();
  });
  json.end_array();
}

}  // namespace

void write_recording(JsonWriter& json, const Plant& plant, const Recording& recording) {
  const auto [from, to] = recording.stretch;
  const double ticks_in_second = ticks_in_second_for(recording);
  json.begin_object().member("from", from / second).member("to", to / second);
  json.member("view_from", recording.view.from / second)
      .member("view_to", std::min(recording.view.to, to) / second);
  json.member("followed_to", recording.followed_to / second).member("ticks_in_second", ticks_in_second);
  json.member("is_whole", from == 0 && to == recording.end_of_run)
      .member("cut_short", to < recording.wanted_to);
  json.member("pallets_ran_out", recording.pallets_ran_out);
  SpanLabels labels;
  write_machines(json.key("machines"), recording, ticks_in_second, labels);
  labels.write(json.key("labels"), plant);
  write_levels(json.key("levels"), recording.levels, ticks_in_second);
  json.end_object();
}

}  // namespace simwarp::line
