// Works out from the rows of a whole trace what led to an LP's last act.
//
// An act is the taking of a message, whose cause is the act that sent it, or a turn of a process, whose cause
// is the act that gave the process its notice.
#pragma once

#include <simwarp/detail/kernel/sequential/inspection/ancestry.hpp>
#include <simwarp/detail/kernel/substrate/model/model.hpp>
#include <simwarp/detail/lp/process/trace_row.hpp>

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace simwarp::detail {

class CauseChain {
 public:
  CauseChain(Options::Point asked, LpId lps) : asked_(asked), lps_(lps) {}

  void begin_step(bool is_constructor);
  void take(const TraceRow& row);

  /// The last few dozen acts, in whole lines.
  std::string text();

 private:
  struct Act {
    enum class Kind : std::uint8_t { constructor, message, turn };

    std::uint64_t cause;
    Time time;  // as the trace shows it
    std::uint32_t lp;
    std::uint32_t number;  // of the process, or the sender
    std::uint32_t name;    // of the process, or the message's type
    Kind kind;
  };

  struct Notice {
    std::uint64_t cause = no_record;
    std::uint64_t turn = no_record;  // once the process has begun to run
    Time due = -1;
  };

  struct Pending {
    std::uint64_t cause;
    LpId receivers;
  };

  Notice& notice_of(const TraceRow& row, std::string_view process);
  std::uint64_t add(const TraceRow& row, Act::Kind kind, std::uint64_t cause, std::uint32_t number,
                    std::string_view name);
  void note_actor(const TraceRow& row);
  void note_turn(const TraceRow& row, std::string_view process);
  std::string line_of(const Act& act, std::uint64_t turns, Time first_turn) const;

  Options::Point asked_;
  LpId lps_;
  Ancestry<Act> acts_;
  std::map<std::string, std::uint32_t, std::less<>> numbers_of_names_;
  std::vector<std::string_view> names_;
  std::unordered_map<std::uint64_t, Notice> notices_;  // by LP and number
  std::unordered_map<std::string, Pending> pending_;   // by id
  bool is_constructor_ = false;
  std::uint64_t present_ = no_record;  // in this step
  std::uint64_t last_asked_ = no_record;
};

}  // namespace simwarp::detail
