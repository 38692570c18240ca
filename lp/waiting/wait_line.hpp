// The queue of requests that every facility has, with its statistics.
#pragma once

#include <simwarp/detail/lp/waiting/ranked_chain.hpp>
#include <simwarp/detail/lp/waiting/waitable.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace simwarp::detail {

class WaitLine;

/// One process's place in one line. It lies in the frame of the process.
class Request : public Hook {
 public:
  Wait* wait = nullptr;
  WaitLine* line = nullptr;  // null unless it is in one
  Time since = 0;
  double amount = 1;
  double bundle = 0;  // the amount, with those that the same wait has asked of this line before
  int rank = 0;
  bool is_met = false;  // what it asks for has been set aside
  bool may_preempt = false;
};

/// "Store belt", or "a Store" if the line is gone or has no name. A line that `is_part` of its facility is
/// named like "belt.get".
std::string facility_of(const WaitLine* line, std::string_view kind, bool is_part = false);

/// "3 of Bin tank", for the `relation` "of".
std::string amount_of(const Request& request, std::string_view relation, std::string_view kind, bool is_part);

/// A waitable that is a single request.
template <class Self, class Place = Request>
class RequestNode : public Waitable<Self> {
 public:
  /// Higher numbers are served first, and equals in order of arrival. The default is 0.
  Self priority(int rank) && {
    request_.rank = rank;
    return std::move(this->self());
  }

  bool ready() const { return request_.is_met; }
  bool narrow(const Request& request) const { return &request == &request_; }

 protected:
  Place request_;
};

/// "name.part", or nothing for a facility that has no name and so keeps no statistics.
std::string statistic_name(std::string_view name, std::string_view part);

class WaitLine {
 public:
  /// With a name, it reports NAME.queue, NAME.wait and NAME.withdrawn.
  explicit WaitLine(std::string_view name);
  WaitLine(const WaitLine&) = delete;
  WaitLine& operator=(const WaitLine&) = delete;

  /// The waits of those still in line fail.
  ~WaitLine();

  std::string_view name() const;
  std::size_t waiting() const { return waiting_; }

  void enqueue(Request& request, Wait& wait);
  void grant(Request& request) noexcept;

  /// Takes a grant back. The request goes ahead of its equals.
  void revoke(Request& request) noexcept;

  /// The request has been taken, perhaps without having been in line.
  void finish(Request& request) noexcept {
    if (request.line != nullptr || statistics_) leave(request, true);
  }
  void withdraw(Request& request) noexcept { leave(request, false); }

  RankedChain<Request> queue;
  Chain<Request> granted;

 private:
  struct Statistics;

  void leave(Request& request, bool was_served) noexcept;
  void set_waiting(std::size_t waiting) noexcept;

  std::size_t waiting_ = 0;
  std::unique_ptr<Statistics> statistics_;
};

}  // namespace simwarp::detail
