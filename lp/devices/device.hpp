// A device: its elements, their timers, its ranked events and its automaton function.
#pragma once

#include <simwarp/detail/lp/devices/signal.hpp>
#include <simwarp/detail/lp/devices/tree.hpp>
#include <simwarp/detail/lp/process/when.hpp>

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace simwarp::devices {

/// What an element's timer answers, with at(t) or delay(d). A moment in the past counts as now.
class Timer {
 public:
  /// The algorithm runs at `moment`, and the element goes on. The timer is asked again at every step.
  static Timer interrupt(Moment moment) { return {Kind::interrupt, moment}; }

  /// The element ends at `moment`, unless the timer names another when it is asked at a later step.
  static Timer end(Moment moment) { return {Kind::end, moment}; }

  /// The element ends at `moment`, and the timer is not asked again.
  static Timer lock(Moment moment) { return {Kind::lock, moment}; }

  /// No moment for now. The timer is asked again at every step.
  static Timer never() { return end(at(forever)); }

 private:
  friend class layer_detail::DeviceStepper;
  enum class Kind : std::uint8_t { interrupt, end, lock };

  Timer(Kind kind, Moment moment) : kind_(kind), moment_(moment) {}

  Kind kind_;
  Moment moment_;
};

/// A function of nothing, or of the time since it last ran or its element began. It runs at the end of that
/// time, and sees the signals of the step that is ending.
class Algorithm {
 public:
  Algorithm() = default;
  template <std::invocable<Time> Function>
  Algorithm(Function function) : run_(std::move(function)) {}
  template <std::invocable Function>
  Algorithm(Function function) : run_([function = std::move(function)](Time) mutable { function(); }) {}

 private:
  friend class layer_detail::DeviceStepper;
  std::function<void(Time)> run_;
};

/// Names one of a device's events. Event() is what the automaton function gets when none holds.
class Event {
 public:
  Event() = default;
  friend bool operator==(Event, Event) = default;

 private:
  friend class Device;
  friend class Element;
  friend class layer_detail::DeviceStepper;
  Event(const Device* device, std::uint32_t rank) : device_(device), rank_(rank) {}

  const Device* device_ = nullptr;
  std::uint32_t rank_ = 0;
};

/// Names one of a device's elements.
class Element {
 public:
  Element() = default;
  friend bool operator==(Element, Element) = default;

  /// The element also ends, whatever its timer says, when signals reach the device and `event` then holds.
  /// The automaton function and the next element's first step see those signals.
  Element until(Event event) const;

  /// `next` always follows this element; the automaton function is not asked.
  Element then(Element next) const;

  const std::string& name() const;

 private:
  friend class Device;
  friend class layer_detail::DeviceStepper;
  Element(Device* device, std::uint32_t index) : device_(device), index_(index) {}
  Device& device() const;

  Device* device_ = nullptr;
  std::uint32_t index_ = 0;
};

/// One of the parallel processes of an object. It begins with the element that was declared first.
class Device : public Node {
 public:
  Device(Object& object, std::string name, layer_detail::ClassArgument of_class = {});

  /// Takes no time.
  Element lumped(std::string name, Algorithm algorithm);

  /// The algorithm runs on every step of the complex that the element spans.
  Element distributed(std::string name, std::function<Timer()> timer, Algorithm algorithm);

  /// Conditionally distributed: the algorithm runs only at the moments that the timer names.
  Element conditional(std::string name, std::function<Timer()> timer, Algorithm algorithm = {});

  /// Does nothing and costs nothing, for ever or until() an event.
  Element waiting(std::string name);

  /// A combination of this device's input signals. Events rank in the order of declaration, highest first.
  Event event(std::function<bool()> holds);
  Event event(const layer_detail::InputBase& input);

  /// Picks the next element from the finished one and the highest-ranked event that holds.
  void automaton(std::function<Element(Element finished, Event event)> next);

  Element current_element() const { return current_; }

  /// When the current element began.
  Time element_began() const { return began_; }

 private:
  friend class Element;
  friend class layer_detail::DeviceStepper;
  friend class layer_detail::InputBase;
  friend class layer_detail::TreeDump;

  enum class Kind : std::uint8_t { lumped, distributed, conditional };

  struct Definition {
    std::string name;
    Kind kind;
    std::function<Timer()> timer;
    Algorithm algorithm;
    std::vector<std::uint32_t> until;
    Element next;
  };

  Element define(Definition definition);
  const Definition& definition() const { return elements_[current_.index_]; }

  std::vector<Definition> elements_;
  std::vector<std::function<bool()>> events_;
  std::vector<const layer_detail::InputBase*> inputs_;
  std::function<Element(Element, Event)> automaton_;
  std::uint32_t number_;

  Element current_;
  Time began_ = 0;
  Time last_run_ = 0;
  Time moment_ = forever;  // that the timer named last
  bool ends_ = false;      // at that moment
  bool locked_ = false;
  layer_detail::PileUp pile_up_;
};

}  // namespace simwarp::devices
