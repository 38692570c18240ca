#include <simwarp/detail/lp/statistics/statistic.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/message/codec.hpp>
#include <simwarp/detail/lp/statistics/statistics.hpp>

#include <fmt/format.h>

#include <map>
#include <memory>
#include <new>
#include <simwarp/detail/lp/statistics/series.hpp>

namespace simwarp {
namespace detail {

// In the hash of a name these give way to a 1, and above it the kind.
constexpr std::uint64_t tag_bits = 15;

/// All the statistics of one name in one LP.
struct StatisticGroup {
  struct OpenWindow {
    double number = 0;
    Moments moments;
  };

  void report(const SeriesPart& part) const {
    context.lp->emit(Effect::Kind::record, encode(part), type_id<SeriesPart>);
  }

  void close_window() {
    if (window) report({*name, kind, window->number, std::exchange(window->moments, {})});
  }

  const std::string* name = nullptr;
  Statistic* newest = nullptr;
  std::unique_ptr<Summary> retired;    // made only when needed, as it would be copied with every snapshot
  std::unique_ptr<OpenWindow> window;  // of the series
  std::uint32_t order = 0;
  Summary::Kind kind = Summary::Kind::counter;
  bool is_closed = false;  // it has been reported
};

/// Most LPs make their statistics in their constructors and keep them. Those are simply chained, and are put
/// in groups only for the report.
class LpStatistics : public LpLocal {
 public:
  ~LpStatistics() override {
    for (; newest != nullptr; newest = newest->previous_) newest->home_ = 0;
    if (groups_) unlink_all(*groups_);
  }

  static LpStatistics& here() { return running_lp().local<LpStatistics>(); }

  void add(Statistic& added, std::string_view name, Summary::Kind kind,
           const std::vector<Summary::Cell>& cells) {
    if (!groups_ && cells.empty() && context.heaps->constructing) {
      if (const std::uint64_t hash = fold_text(0, name) | tag_bits; share(hash, name, kind))
        return link(added, hash - 2 * static_cast<std::uint64_t>(kind), newest);
    }
    StatisticGroup& group = open(groups(), name, kind);
    if (group.kind != kind || !cells.empty()) {  // merging nothing shows a clash now, while we may throw
      if (!group.retired)
        group.retired = std::make_unique<Summary>(Statistic::blank(name, group.kind, cells));
      group.retired->merge(Statistic::blank(name, kind, cells));
    }
    link(added, reinterpret_cast<std::uintptr_t>(&group), group.newest);
  }

  void form_groups() { groups(); }

  void reset() {
    for (Statistic* live = newest; live != nullptr; live = live->previous_) live->reset();
    if (!groups_) return;
    for (auto& [name, group] : *groups_) {
      if (group.retired) Statistic::clear(*group.retired);
      for (Statistic* live = group.newest; live != nullptr; live = live->previous_) live->reset();
    }
  }

  void finish() override {
    if (has_lost_data) throw std::bad_alloc();
    if (context.run->series_interval > 0) {
      for (auto& [name, group] : groups()) {
        for (const Statistic* live = group.newest; live != nullptr; live = live->previous_)
          live->complete_series();
        group.close_window();
      }
    }
    const OutsideHeap outside;
    if (groups_) return report(*groups_);
    Groups for_report;
    move_into(for_report);
    report(for_report);
    unlink_all(for_report);
  }

  // It merges in the order of report(), so that a reading at the end rounds as the results do.
  std::vector<Reading> read() const {
    std::vector<Reading> all;
    const auto add_to = [](Reading& reading, const Statistic& live) {
      reading.summary.merge(live.summary());
      if (const auto* const level = dynamic_cast<const Level*>(&live)) reading.level += level->value();
    };
    if (groups_) {
      all.resize(groups_->size());
      for (const auto& [name, group] : *groups_) {
        Reading& reading = all[group.order];
        reading.summary = group.retired ? *group.retired : Statistic::blank(name, group.kind, {});
        for (const Statistic* live = group.newest; live != nullptr; live = live->previous_)
          add_to(reading, *live);
      }
    }
    std::map<std::string_view, std::size_t> places;
    for (const Statistic* live = oldest(); live != nullptr; live = live->next_) {
      if (places.try_emplace(live->name(), all.size()).second)
        all.push_back({Statistic::blank(live->name(), kind_of(*live), {})});
    }
    for (const Statistic* live = newest; live != nullptr; live = live->previous_)
      add_to(all[places.at(live->name())], *live);
    return all;
  }

  Statistic* newest = nullptr;  // of those that are in no group
  bool has_lost_data = false;

 private:
  using Groups = std::map<std::string, StatisticGroup, std::less<>>;

  static Summary::Kind kind_of(const Statistic& live) {
    return static_cast<Summary::Kind>((~live.home_ & tag_bits) / 2);
  }

  /// Returns false for a clash, which is left to the groups.
  static bool share(std::uint64_t hash, std::string_view name, Summary::Kind kind) {
    const OutsideHeap outside;
    const auto [entry, is_new] = context.run->statistic_names.try_emplace(hash);
    SharedName& shared = entry->second;
    if (is_new) shared.text = name;
    const bool differs =
        !is_new && shared.lp == context.lp->id() && shared.kind != static_cast<std::uint8_t>(kind);
    if (differs || shared.text != name) return false;
    shared.lp = context.lp->id();
    shared.kind = static_cast<std::uint8_t>(kind);
    return true;
  }

  static void link(Statistic& added, std::uintptr_t home, Statistic*& last) {
    added.home_ = home;
    added.previous_ = std::exchange(last, &added);
    added.next_ = nullptr;
    if (added.previous_ != nullptr) added.previous_->next_ = &added;
  }

  static StatisticGroup& open(Groups& groups, std::string_view name, Summary::Kind kind) {
    if (const auto known = groups.find(name); known != groups.end()) return known->second;
    auto& [key, group] = *groups.try_emplace(std::string(name)).first;
    group.name = &key;
    group.order = static_cast<std::uint32_t>(groups.size() - 1);
    group.kind = kind;
    return group;
  }

  Groups& groups() {
    if (!groups_) {
      auto formed = std::make_unique<Groups>();
      move_into(*formed);
      groups_ = std::move(formed);
    }
    return *groups_;
  }

  Statistic* oldest() const {
    Statistic* live = newest;
    while (live != nullptr && live->previous_ != nullptr) live = live->previous_;
    return live;
  }

  void move_into(Groups& groups) {
    Statistic* next = oldest();
    // All that can fail comes first.
    for (const Statistic* live = next; live != nullptr; live = live->next_)
      open(groups, live->name(), kind_of(*live));
    for (newest = nullptr; next != nullptr;) {
      Statistic& live = *std::exchange(next, next->next_);
      StatisticGroup& group = groups.find(live.name())->second;
      link(live, reinterpret_cast<std::uintptr_t>(&group), group.newest);
    }
  }

  static void unlink_all(Groups& groups) {
    for (auto& [name, group] : groups) {
      while (group.newest != nullptr) group.newest->unlink();
    }
  }

  static void report(Groups& groups) {
    LpSummaries all;
    all.summaries.resize(groups.size());
    for (auto& [name, group] : groups) {
      group.is_closed = true;
      Summary& total = all.summaries[group.order];
      total = group.retired ? *group.retired : Statistic::blank(name, group.kind, {});
      for (Statistic* live = group.newest; live != nullptr; live = live->previous_)
        total.merge(live->summary());
    }
    context.lp->emit(Effect::Kind::record, encode(all), type_id<LpSummaries>);
  }

  std::unique_ptr<Groups> groups_;
};

std::vector<Reading> read_statistics() {
  const auto* const statistics = running_lp().find_local<LpStatistics>();
  return statistics != nullptr ? statistics->read() : std::vector<Reading>();
}

Statistic::Statistic(std::string_view name, Summary::Kind kind, const std::vector<Summary::Cell>& cells) {
  running_lp();
  if (!name.empty()) LpStatistics::here().add(*this, name, kind, cells);
}

Statistic& Statistic::operator=(Statistic&& other) noexcept {
  if (this != &other) {
    retire();
    take_place_of(other);
  }
  return *this;
}

std::string_view Statistic::name() const {
  if (home_ % 2 == 1) return context.run->statistic_names.at(home_ | tag_bits).text;
  return home_ == 0 ? std::string_view() : *group()->name;
}

StatisticGroup* Statistic::group() const {
  if (home_ % 2 == 1) LpStatistics::here().form_groups();
  return reinterpret_cast<StatisticGroup*>(home_);
}

Statistic*& Statistic::newest() const {
  return home_ % 2 == 1 ? LpStatistics::here().newest : group()->newest;
}

void Statistic::retire() noexcept {
  try {
    if (StatisticGroup* const own = group(); own != nullptr && !own->is_closed) {
      complete_series();
      if (own->retired) {
        own->retired->merge(summary());
      } else {
        own->retired = std::make_unique<Summary>(summary());
      }
    }
  } catch (const std::bad_alloc&) {
    LpStatistics::here().has_lost_data = true;
  }
  unlink();
}

void Statistic::note_in_series(double value, double weight, Time time) const {
  StatisticGroup* const own = group();
  if (own == nullptr || own->is_closed) return;
  const double number = window_of(time, context.run->series_interval);
  if (!own->window) {
    own->window = std::make_unique<StatisticGroup::OpenWindow>();
  } else if (own->window->number != number) {
    own->close_window();
  }
  own->window->number = number;
  own->window->moments.add(value, weight);
}

void Statistic::note_span_in_series(double value, Time from, Time until) const {
  const StatisticGroup* const own = group();
  if (own == nullptr || own->is_closed || until <= from) return;
  const Time interval = context.run->series_interval;
  if (from >= window_of(until, interval) * interval) return note_in_series(value, until - from, until);
  own->report({*own->name, own->kind, 0, {.origin = value}, from, until});
}

void Statistic::refuse(const char* need, double value) const {
  throw Error(fmt::format("the statistic '{}' needs {}, not {}", name(), need, value));
}

Summary Statistic::summarise(Summary::Kind kind, const Moments& moments, std::vector<Summary::Cell> cells,
                             Sketch sketch) const {
  Summary summary = blank(name(), kind, std::move(cells));
  summary.moments_ = moments;
  summary.sketch_ = std::move(sketch);
  return summary;
}

Summary Statistic::blank(std::string_view name, Summary::Kind kind, std::vector<Summary::Cell> cells) {
  Summary summary;
  summary.name_ = name;
  summary.kind_ = kind;
  summary.cells_ = std::move(cells);
  return summary;
}

void Statistic::clear(Summary& summary) {
  summary.moments_ = {};
  summary.sketch_ = {};
  for (Summary::Cell& cell : summary.cells_) cell.weight = 0;
}

void Statistic::take_place_of(Statistic& other) noexcept {
  home_ = std::exchange(other.home_, 0);
  if (home_ == 0) return;
  previous_ = other.previous_;
  next_ = other.next_;
  if (previous_ != nullptr) previous_->next_ = this;
  (next_ != nullptr ? next_->previous_ : newest()) = this;
}

void Statistic::unlink() noexcept {
  if (home_ == 0) return;
  if (previous_ != nullptr) previous_->next_ = next_;
  (next_ != nullptr ? next_->previous_ : newest()) = previous_;
  home_ = 0;
}

}  // namespace detail

void reset_statistics() { detail::LpStatistics::here().reset(); }

}  // namespace simwarp
