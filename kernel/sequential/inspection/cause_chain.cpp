#include <simwarp/detail/kernel/sequential/inspection/cause_chain.hpp>

#include <fmt/format.h>

namespace simwarp::detail {
namespace {

std::uint32_t whole_cell_value(std::string_view cell) { return static_cast<std::uint32_t>(cell_value(cell)); }

std::uint64_t key_of_process(const TraceRow& row, std::string_view process) {
  return std::uint64_t{whole_cell_value(row.lp)} << 32 | ProcessLabel(process).number;
}

}  // namespace

void CauseChain::begin_step(bool is_constructor) {
  is_constructor_ = is_constructor;
  present_ = no_record;
}

CauseChain::Notice& CauseChain::notice_of(const TraceRow& row, std::string_view process) {
  return notices_[key_of_process(row, process)];
}

std::uint64_t CauseChain::add(const TraceRow& row, Act::Kind kind, std::uint64_t cause, std::uint32_t number,
                              std::string_view name) {
  auto known = numbers_of_names_.find(name);
  if (known == numbers_of_names_.end()) {
    known = numbers_of_names_.emplace(name, names_.size()).first;
    names_.emplace_back(known->first);
  }
  return acts_.add({cause, cell_value(row.time), whole_cell_value(row.lp), number, known->second, kind});
}

void CauseChain::note_turn(const TraceRow& row, std::string_view process) {
  Notice& notice = notice_of(row, process);
  const ProcessLabel label(process);
  if (notice.turn == no_record)
    notice.turn = add(row, Act::Kind::turn, notice.cause, label.number, label.name);
  present_ = notice.turn;
}

void CauseChain::note_actor(const TraceRow& row) {
  if (row.action == "receive" || row.action == "drop") {
    std::uint64_t cause = no_record;
    if (const auto sent = pending_.find(std::string(row.id)); sent != pending_.end()) {
      cause = sent->second.cause;
      if (--sent->second.receivers == 0) pending_.erase(sent);
    }
    present_ = add(row, Act::Kind::message, cause, whole_cell_value(row.peer), row.what);
  } else if (!row.by.empty()) {
    note_turn(row, row.by);
  } else if (is_constructor_) {
    if (present_ == no_record) present_ = add(row, Act::Kind::constructor, no_record, 0, {});
  } else if (row.action == "end" && notice_of(row, row.process).due == cell_value(row.time)) {
    note_turn(row, row.process);  // its last, which may have no other row
  }
}

void CauseChain::take(const TraceRow& row) {
  note_actor(row);
  if (present_ != no_record && whole_cell_value(row.lp) == asked_.lp) last_asked_ = present_;
  if (row.action == "send") {
    pending_[std::string(row.id)] = {present_, row.peer == "all" ? lps_ : 1};
  } else if (row.action == "activate" || row.action == "hold") {
    notice_of(row, row.process) = {present_, no_record, cell_value(row.due)};
  } else if (row.action == "passivate" || row.action == "cancel") {
    notice_of(row, row.process) = {};
  } else if (row.action == "end") {
    notices_.erase(key_of_process(row, row.process));
  }
}

std::string CauseChain::line_of(const Act& act, std::uint64_t turns, Time first_turn) const {
  const std::string place = fmt::format("  {}@{:.15g}: ", act.lp, act.time);
  const std::string_view name = names_[act.name];
  if (act.kind == Act::Kind::constructor) return place + "the constructor runs\n";
  if (act.kind == Act::Kind::message) {
    return place + fmt::format("takes the {} from {}\n", name,
                               act.number < lps_ ? fmt::format("LP {}", act.number) : "Model::every");
  }
  return place + fmt::format("#{} {} runs", act.number, name) +
         (turns > 1 ? fmt::format(" ({} turns since time {:.15g})\n", turns, first_turn) : "\n");
}

std::string CauseChain::text() {
  constexpr int most_lines = 30;
  if (last_asked_ == no_record)
    return fmt::format("LP {} did nothing up to time {:.15g}.\n", asked_.lp, asked_.time);
  std::string lines;
  std::uint64_t number = last_asked_;
  for (int count = 0; number != no_record && count < most_lines; ++count) {
    const Act last = acts_.at(number);
    Act first = last;
    std::uint64_t turns = 1;
    for (; last.kind == Act::Kind::turn && first.cause != no_record; ++turns) {
      const Act before = acts_.at(first.cause);
      if (before.kind != last.kind || before.lp != last.lp || before.number != last.number) break;
      first = before;
    }
    lines.insert(0, line_of(last, turns, first.time));
    number = first.cause;
  }
  if (number != no_record) {
    const Act before = acts_.at(number);
    lines.insert(0, fmt::format("  ... (--why {}@{:.15g} goes further back)\n", before.lp, before.time));
  }
  return fmt::format("What led to the last step of LP {} up to time {:.15g}, as LP@TIME:\n", asked_.lp,
                     asked_.time) +
         lines;
}

}  // namespace simwarp::detail
