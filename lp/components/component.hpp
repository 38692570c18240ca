// Components, and the complexes that wire them together.
#pragma once

#include <simwarp/detail/lp/clockwork/clockwork.hpp>
#include <simwarp/detail/lp/clockwork/wire.hpp>
#include <simwarp/detail/lp/components/characteristic.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

namespace simwarp::layer_detail {

/// The channel of characteristics' values.
struct Values {};

}  // namespace simwarp::layer_detail

namespace simwarp::components {

/// Derive from it, with characteristics and sequences as members.
class Component : public layer_detail::Part {
 public:
  Component(Complex& complex, std::string name);

 private:
  friend class Complex;
  Component(std::shared_ptr<layer_detail::Clockwork> clockwork, std::string name)
      : Part(std::move(clockwork), std::move(name)) {}
};

/// A component that holds others. It may have characteristics and sequences of its own.
class Complex : public Component {
 public:
  Complex(Complex& complex, std::string name) : Component(complex, std::move(name)) {}

  /// Makes `reader` show the value of `source`. Both lie within this complex, at any depth. The source may be
  /// an external characteristic, which is how a complex hands on its own inputs.
  template <class T>
  void connect(Characteristic<T>& source, External<T>& reader) {
    join(source, reader);
  }

  /// Sends the first value, and then the value after each step in which it has changed.
  template <class T>
  void connect(Internal<T>& source, const Wire<T>& wire) {
    using namespace layer_detail;
    require_inside(source);
    source.outlets_.push_back(
        clockwork_of(*this).exchange.add_outlet<Values>(wire, [&source](LpId to, Moment moment, Label label) {
          send(to, moment, Parcel<Values, T>{source.value(), label});
        }));
  }

  /// `reader` shows `before` until the first value has come through the wire's delay. With no delay, the
  /// complex waits for that value before its first step.
  template <class T>
  void connect(const Wire<T>& wire, External<T>& reader, std::type_identity_t<T> before = T()) {
    using namespace layer_detail;
    Clockwork& clockwork = clockwork_of(*this);
    take_from_wire(reader, wire.delay == 0);
    reader.value_.emplace(std::move(before));
    clockwork.exchange.listen<Values, T>();
    clockwork.exchange.add_inlet(wire, reader.path(), [&clockwork, &reader](void* value) {
      clockwork.require_whole();
      reader.next_.emplace(std::move(*static_cast<T*>(value)));
      reader.note_arrived();
    });
  }

 private:
  friend class HeadComplex;
  Complex(std::shared_ptr<layer_detail::Clockwork> clockwork, std::string name)
      : Component(std::move(clockwork), std::move(name)) {}

  void require_inside(const layer_detail::Cell& cell) const;
  void require_free(const layer_detail::Cell& reader, const std::string& source) const;
  void join(layer_detail::Cell& source, layer_detail::Cell& reader) const;
  void take_from_wire(layer_detail::Cell& reader, bool at_once) const;
};

/// The outermost complex; an LP has at most one. It starts by itself at the time at which it is built.
class HeadComplex : public Complex {
 public:
  /// While a lasting element runs, no step is longer than `default_step`.
  explicit HeadComplex(const std::string& name, Time default_step = forever);

  /// Ends the present step if a lasting element is under way, so that all values are those of time(). If an
  /// element is computed on another LP, that is so only once its reply has come, after this call.
  void catch_up() { clockwork_of(*this).catch_up(); }

  /// How often one sequence may switch at one instant before the run stops with an error. The default is
  /// 100,000.
  void limit_pile_up(std::int64_t limit) { clockwork_of(*this).limit_pile_up(limit); }
};

}  // namespace simwarp::components
