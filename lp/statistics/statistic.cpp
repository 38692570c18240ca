#include <simwarp/detail/lp/statistics/statistic.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/message/codec.hpp>

#include <fmt/format.h>

#include <map>
#include <memory>
#include <new>
#include <simwarp/detail/lp/statistics/series.hpp>

namespace simwarp {
namespace detail {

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
  bool has_lost_data = false;
};

class LpStatistics : public LpLocal {
 public:
  ~LpStatistics() override {
    for (auto& [name, group] : groups_) {
      while (group.newest != nullptr) group.newest->unlink();
    }
  }

  StatisticGroup& open(std::string_view name, Summary::Kind kind) {
    if (const auto known = groups_.find(name); known != groups_.end()) return known->second;
    auto& [key, group] = *groups_.try_emplace(std::string(name)).first;
    group.name = &key;
    group.order = static_cast<std::uint32_t>(groups_.size() - 1);
    group.kind = kind;
    return group;
  }

  void reset() {
    for (auto& [name, group] : groups_) {
      if (group.retired) Statistic::clear(*group.retired);
      for (Statistic* live = group.newest; live != nullptr; live = live->previous_) live->reset();
    }
  }

  void finish() override {
    for (auto& [name, group] : groups_) {
      for (const Statistic* live = group.newest; live != nullptr; live = live->previous_)
        live->complete_series();
      group.close_window();
    }
    const OutsideHeap outside;
    LpSummaries report;
    report.summaries.resize(groups_.size());
    for (auto& [name, group] : groups_) {
      if (group.has_lost_data) throw std::bad_alloc();
      group.is_closed = true;
      Summary& total = report.summaries[group.order];
      total = group.retired ? *group.retired : Statistic::blank(name, group.kind, {});
      for (Statistic* live = group.newest; live != nullptr; live = live->previous_) {
        total.merge(live->summary());
      }
    }
    context.lp->emit(Effect::Kind::record, encode(report), type_id<LpSummaries>);
  }

 private:
  std::map<std::string, StatisticGroup, std::less<>> groups_;
};

Statistic::Statistic(std::string_view name, Summary::Kind kind, const std::vector<Summary::Cell>& cells) {
  Lp& lp = running_lp();
  if (name.empty()) return;
  StatisticGroup& group = lp.local<LpStatistics>().open(name, kind);
  if (group.kind != kind || !cells.empty()) {  // merging nothing shows a clash now, while we may throw
    if (!group.retired) group.retired = std::make_unique<Summary>(blank(name, group.kind, cells));
    group.retired->merge(blank(name, kind, cells));
  }
  group_ = &group;
  previous_ = std::exchange(group.newest, this);
  if (previous_ != nullptr) previous_->next_ = this;
}

Statistic& Statistic::operator=(Statistic&& other) noexcept {
  if (this != &other) {
    retire();
    take_place_of(other);
  }
  return *this;
}

std::string_view Statistic::name() const { return group_ == nullptr ? std::string_view() : *group_->name; }

void Statistic::retire() noexcept {
  if (group_ != nullptr && !group_->is_closed) {
    try {
      complete_series();
      if (group_->retired) {
        group_->retired->merge(summary());
      } else {
        group_->retired = std::make_unique<Summary>(summary());
      }
    } catch (const std::bad_alloc&) {
      group_->has_lost_data = true;
    }
  }
  unlink();
}

void Statistic::note_in_series(double value, double weight, Time time) const {
  if (group_ == nullptr || group_->is_closed) return;
  const double number = window_of(time, context.run->series_interval);
  if (!group_->window) {
    group_->window = std::make_unique<StatisticGroup::OpenWindow>();
  } else if (group_->window->number != number) {
    group_->close_window();
  }
  group_->window->number = number;
  group_->window->moments.add(value, weight);
}

void Statistic::note_span_in_series(double value, Time from, Time until) const {
  if (group_ == nullptr || group_->is_closed || until <= from) return;
  const Time interval = context.run->series_interval;
  if (from >= window_of(until, interval) * interval) return note_in_series(value, until - from, until);
  group_->report({*group_->name, group_->kind, 0, {.origin = value}, from, until});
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
  group_ = std::exchange(other.group_, nullptr);
  if (group_ == nullptr) return;
  previous_ = other.previous_;
  next_ = other.next_;
  if (previous_ != nullptr) previous_->next_ = this;
  (next_ != nullptr ? next_->previous_ : group_->newest) = this;
}

void Statistic::unlink() noexcept {
  if (group_ == nullptr) return;
  if (previous_ != nullptr) previous_->next_ = next_;
  (next_ != nullptr ? next_->previous_ : group_->newest) = previous_;
  group_ = nullptr;
}

}  // namespace detail

void reset_statistics() { detail::running_lp().local<detail::LpStatistics>().reset(); }

}  // namespace simwarp
