// What a function of Model::every sees of all LPs at one instant, and what it may do to the run.
#pragma once

#include <simwarp/detail/lp/message/codec.hpp>
#include <simwarp/detail/lp/message/holds_pointer.hpp>
#include <simwarp/detail/lp/process/when.hpp>
#include <simwarp/detail/lp/statistics/statistic.hpp>

#include <cstdint>
#include <functional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp::detail {

/// What the functions of one instant have decided.
struct CensusOrders {
  struct Broadcast {
    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive& time& type& payload;
    }

    Time time = 0;
    std::uint16_t type = 0;
    std::string payload;
  };

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& stops& broadcasts;
  }

  bool stops = false;
  std::vector<Broadcast> broadcasts;
};

class Census {
 public:
  Census(Time time, double time_scale, const std::vector<Reading>& readings, std::ostream& output,
         CensusOrders& orders)
      : time_(time), time_scale_(time_scale), readings_(readings), output_(output), orders_(orders) {}

  Time time() const { return time_; }

  /// Whether any LP has made a statistic of that name so far.
  bool has(std::string_view name) const;

  /// Pooled over the LPs, as in the results of a run that ends now. Throws ModelError if there is none.
  const Summary& statistic(std::string_view name) const { return reading(name).summary; }

  /// The sum of the present values of all Levels of that name. Throws ModelError if there is none.
  double level(std::string_view name) const;

  /// Writes a line to the run's output.
  template <class... Values>
  void print(const Values&... values) {
    std::ostringstream line;
    ((line << values), ...);
    write_line(line.view());
  }

  /// Ends the run when this instant is over.
  void stop() { orders_.stops = true; }

  /// Sends a copy to every LP. Throws ModelError for a time that is past or not finite.
  template <Transferable Message>
  void broadcast(Moment moment, const Message& message) {
    refuse_pointers<Message>();
    post(moment, type_id<Message>, encode(message));
  }
  template <Transferable Message>
  void broadcast(const Message& message) {
    broadcast(delay(0), message);
  }

 private:
  const Reading& reading(std::string_view name) const;
  [[noreturn]] void refuse(std::string_view fault) const;
  void write_line(std::string_view line);
  void post(Moment moment, std::uint16_t type, std::string payload);

  Time time_;
  double time_scale_;
  const std::vector<Reading>& readings_;
  std::ostream& output_;
  CensusOrders& orders_;
};

struct CensusFunction {
  /// The first multiple of the period that is later than `time`.
  Time next_after(Time time) const;
  bool is_due_at(Time time) const;

  Time period;
  std::function<void(Census&)> call;
};

}  // namespace simwarp::detail
