#include <simwarp/lp/statistics/statistic.hpp>

#include <simwarp/lp/errors.hpp>
#include <simwarp/lp/message/codec.hpp>

#include <fmt/core.h>

#include <map>
#include <memory>
#include <new>

namespace simwarp {
namespace detail {

/// All the statistics of one name in one LP.
struct Account {
  const std::string* name = nullptr;
  Statistic* newest = nullptr;
  std::unique_ptr<Summary> retired;  // made only when needed, as it would be copied with every snapshot
  std::uint32_t order = 0;
  Summary::Kind kind = Summary::Kind::counter;
  bool is_closed = false;  // it has been reported
  bool has_lost_data = false;
};

class Ledger : public LpLocal {
 public:
  ~Ledger() override {
    for (auto& [name, account] : accounts_) {
      while (account.newest != nullptr) account.newest->unlink();
    }
  }

  Account& open(std::string_view name, Summary::Kind kind) {
    if (const auto known = accounts_.find(name); known != accounts_.end()) return known->second;
    auto& [key, account] = *accounts_.try_emplace(std::string(name)).first;
    account.name = &key;
    account.order = static_cast<std::uint32_t>(accounts_.size() - 1);
    account.kind = kind;
    return account;
  }

  void reset() {
    for (auto& [name, account] : accounts_) {
      if (account.retired) Statistic::clear(*account.retired);
      for (Statistic* live = account.newest; live != nullptr; live = live->previous_) live->reset();
    }
  }

  void finish() override {
    const OutsideHeap outside;
    LpSummaries report;
    report.summaries.resize(accounts_.size());
    for (auto& [name, account] : accounts_) {
      if (account.has_lost_data) throw std::bad_alloc();
      account.is_closed = true;
      Summary& total = report.summaries[account.order];
      total = account.retired ? *account.retired : Statistic::blank(name, account.kind, {});
      for (Statistic* live = account.newest; live != nullptr; live = live->previous_) {
        total.merge(live->summary());
      }
    }
    context.lp->emit(Effect::Kind::record, encode(report), type_id<LpSummaries>);
  }

 private:
  std::map<std::string, Account, std::less<>> accounts_;
};

Statistic::Statistic(std::string_view name, Summary::Kind kind, const std::vector<Summary::Cell>& cells) {
  Lp& lp = running_lp();
  if (name.empty()) return;
  Account& account = lp.local<Ledger>().open(name, kind);
  if (account.kind != kind || !cells.empty()) {  // merging nothing shows a clash now, while we may throw
    if (!account.retired) account.retired = std::make_unique<Summary>(blank(name, account.kind, cells));
    account.retired->merge(blank(name, kind, cells));
  }
  account_ = &account;
  previous_ = std::exchange(account.newest, this);
  if (previous_ != nullptr) previous_->next_ = this;
}

Statistic& Statistic::operator=(Statistic&& other) noexcept {
  if (this != &other) {
    retire();
    take_place_of(other);
  }
  return *this;
}

std::string_view Statistic::name() const {
  return account_ == nullptr ? std::string_view() : *account_->name;
}

void Statistic::retire() noexcept {
  if (account_ != nullptr && !account_->is_closed) {
    try {
      if (account_->retired) {
        account_->retired->merge(summary());
      } else {
        account_->retired = std::make_unique<Summary>(summary());
      }
    } catch (const std::bad_alloc&) {
      account_->has_lost_data = true;
    }
  }
  unlink();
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
  account_ = std::exchange(other.account_, nullptr);
  if (account_ == nullptr) return;
  previous_ = other.previous_;
  next_ = other.next_;
  if (previous_ != nullptr) previous_->next_ = this;
  (next_ != nullptr ? next_->previous_ : account_->newest) = this;
}

void Statistic::unlink() noexcept {
  if (account_ == nullptr) return;
  if (previous_ != nullptr) previous_->next_ = next_;
  (next_ != nullptr ? next_->previous_ : account_->newest) = previous_;
  account_ = nullptr;
}

}  // namespace detail

void reset_statistics() { detail::running_lp().local<detail::Ledger>().reset(); }

}  // namespace simwarp
