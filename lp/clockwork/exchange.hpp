// The ends of a complex's wires. A wire is announced once by name, and its parcels then go by number.
#pragma once

#include <simwarp/detail/lp/clockwork/wire.hpp>
#include <simwarp/detail/lp/message/send.hpp>
#include <simwarp/detail/lp/process/procedure.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <typeindex>
#include <utility>
#include <vector>

namespace simwarp::layer_detail {

/// The first time at which every message of `instant` has been taken.
inline Time just_after(Time instant) {
  return std::max(std::nextafter(instant, forever), std::numeric_limits<Time>::min());
}

/// `Channel` is a tag that keeps apart the users of these messages within one LP.
template <class Channel>
struct Greeting {
  std::string name;
  std::string type;
  std::uint32_t number = 0;
  Time delay = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& name& type& number& delay;
  }
};

struct Label {
  std::uint32_t number = 0;
  std::uint32_t more = 0;  // nonzero if the next parcel belongs to the same step
};

template <class Channel, class T>
struct Parcel {
  T value;
  Label label;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& value& label.number& label.more;
  }
};

/// Hands the parcels of one channel, of any type, to one function. A parcel of the tag itself has no value.
class Listener {
 public:
  using Take = std::function<void(void* value, Label label, LpId sender)>;
  explicit Listener(Take take) : take_(std::move(take)) {}

  template <class Channel, class T>
  void listen() {
    if (!types_.emplace(typeid(T)).second) return;
    on<Parcel<Channel, T>>([this](Parcel<Channel, T> parcel, LpId sender) {
      take_(std::is_same_v<T, Channel> ? nullptr : &parcel.value, parcel.label, sender);
    });
  }

 private:
  Take take_;
  std::set<std::type_index> types_;
};

class Exchange {
 public:
  using Ship = std::function<void(LpId to, Moment moment, Label label)>;
  using Take = std::function<void(void* value)>;

  /// `on_arrival` runs when all that another complex sent here in one step has been taken.
  explicit Exchange(std::function<void()> on_arrival);

  /// Returns the number that mark() takes.
  template <class Channel, class T>
  std::uint32_t add_outlet(const Wire<T>& wire, Ship ship) {
    const std::uint32_t number = add_outlet(untyped(wire), std::move(ship));
    send(wire.to, delay(wire.delay), Greeting<Channel>{wire.name, typeid(T).name(), number, wire.delay});
    return number;
  }

  /// `reader` is the path of what the wire leads to.
  template <class T>
  void add_inlet(const Wire<T>& wire, std::string reader, Take take) {
    add_inlet(untyped(wire), {typeid(T).name(), std::move(reader), wire.delay, std::move(take)});
  }

  template <class Channel, class T>
  void listen() {
    listener_.listen<Channel, T>();
  }

  /// To be called once, when all inlets are there.
  void expect_greetings();
  void greet(LpId sender, const std::string& name, const std::string& type, std::uint32_t number, Time lag);

  /// Has the outlet's Ship called by the next flush().
  void mark(std::uint32_t outlet);
  void flush();

 private:
  struct Outlet {
    LpId to;
    Time delay;
    Ship ship;
    bool marked = false;
  };
  struct Inlet {
    std::string type;
    std::string reader;
    Time delay;
    Take take;
    bool greeted = false;
  };

  /// Stops the run if a greeting is overdue, since nothing else would show a wire with no other end.
  struct Watch : Process {
    explicit Watch(Exchange& owner) : exchange(owner) {}
    std::string name() const override { return "wiring"; }
    Task body() override;
    Exchange& exchange;
  };

  template <class T>
  static Wire<> untyped(const Wire<T>& wire) {
    return {wire.name, wire.from, wire.to, wire.delay};
  }
  std::uint32_t add_outlet(const Wire<>& wire, Ship ship);
  void add_inlet(const Wire<>& wire, Inlet&& inlet);

  std::vector<Outlet> outlets_;
  std::vector<std::uint32_t> marked_;
  std::map<std::pair<LpId, std::string>, Inlet> inlets_;
  std::map<std::pair<LpId, std::uint32_t>, Inlet*> routes_;
  Listener listener_;
  Watch watch_{*this};
};

}  // namespace simwarp::layer_detail
