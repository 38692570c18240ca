// A process of a component: its elements, and the events that lead from one to the next.
#pragma once

#include <simwarp/detail/lp/clockwork/clockwork.hpp>
#include <simwarp/detail/lp/components/characteristic.hpp>
#include <simwarp/detail/lp/components/remote.hpp>

#include <cstdint>
#include <functional>
#include <list>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace simwarp::layer_detail {

struct Transition {
  components::Sequence* sequence;
  std::uint32_t to;
  std::function<Time()> predict;
  std::vector<Cell*> inputs;

  std::uint32_t number = 0;  // within the head complex
  Time moment = forever;     // as last predicted
  bool armed = false;        // its element is current and, if instant, has run
  bool stale = false;        // it is to be predicted again
};

}  // namespace simwarp::layer_detail

namespace simwarp::components {

/// Names one of a sequence's elements.
class Element {
 public:
  Element() = default;
  friend bool operator==(Element, Element) = default;

  const std::string& name() const;

 private:
  friend class Sequence;
  Element(const Sequence* sequence, std::uint32_t index) : sequence_(sequence), index_(index) {}

  const Sequence* sequence_ = nullptr;
  std::uint32_t index_ = 0;
};

/// An event for a condition: now if it holds, and otherwise not in sight.
constexpr Time now_if(bool holds) { return holds ? 0 : forever; }

/// One of a component's parallel processes. It begins with the element that was declared first.
class Sequence final : public layer_detail::Part {
 public:
  Sequence(Component& component, std::string name);

  /// `function(inputs...)` runs once each time the element is entered, and takes no time.
  template <class Function, class... In, class... Out>
  Element instant(std::string name, Function function, Reads<In...> inputs, Writes<Out...> outputs) {
    return define<false>(std::move(name), std::move(function), inputs, outputs);
  }

  /// `function(length, inputs...)` runs for each step that has a length, and gives the values at its end.
  template <class Function, class... In, class... Out>
  Element lasting(std::string name, Function function, Reads<In...> inputs, Writes<Out...> outputs) {
    return define<true>(std::move(name), std::move(function), inputs, outputs);
  }

  /// Lasts, computes nothing and costs nothing.
  Element waiting(std::string name);

  /// `event(inputs...)` predicts the time until the transition: 0 or less for now, `forever` for not in
  /// sight. It is asked when `from` is entered and whenever an input has changed; until then its word stands.
  template <class Function, class... In>
  void transition(Element from, Element to, Function event, Reads<In...> inputs) {
    using layer_detail::Commutation;
    static_assert(!std::is_same_v<std::remove_cvref_t<decltype(Commutation::call(event, inputs))>, bool>,
                  "an event returns the time until it happens: wrap a condition in now_if()");
    add_transition(from, to, Commutation::list(inputs.cells), [event = std::move(event), inputs]() mutable {
      return static_cast<Time>(Commutation::call(event, inputs));
    });
  }

  /// A transition that is due a fixed time after `from` is entered.
  void transition(Element from, Element to, Time duration = 0);

  Element current_element() const { return {this, current_}; }

 private:
  friend class Element;
  friend class layer_detail::ComponentStepper;

  struct Definition {
    std::string name;
    bool is_lasting;
    std::function<void(Time)> run;
    std::list<layer_detail::Transition> exits;
  };

  template <bool is_lasting, class Function, class... In, class... Out>
  Element define(std::string&& name, Function function, Reads<In...> inputs, Writes<Out...> outputs) {
    using layer_detail::Commutation;
    const Element element = add_element(std::move(name), is_lasting, Commutation::list(inputs.cells),
                                        Commutation::list(outputs.cells));
    elements_.back().run = [method = bind(std::move(function), outputs), inputs](Time length) mutable {
      if constexpr (is_lasting) {
        Commutation::call(method, inputs, length);
      } else {
        Commutation::call(method, inputs);
      }
    };
    return element;
  }

  template <class Function, class... Out>
  static auto bind(Function function, Writes<Out...> outputs) {
    return [function = std::move(function), outputs](const auto&... values) mutable {
      static_assert(std::invocable<Function&, decltype(values)...>,
                    "the function must take what reads() lists, after the step's length if it is lasting");
      layer_detail::Commutation::store(outputs, [&] { return function(values...); });
    };
  }

  template <class Result, class... Parameters, class... Out>
  auto bind(const Remote<Result(Parameters...)>& remote, Writes<Out...> outputs) {
    using namespace layer_detail;
    using Arguments = Pack<std::remove_cvref_t<Parameters>...>;
    using Packed = typename Answer<Result>::Packed;
    reply_listener().listen<Replies, Packed>();
    const std::uint32_t call =
        add_call(remote.name, remote.lp, typeid(Result(Parameters...)).name(), [outputs](void* reply) {
          Commutation::store(outputs, [&] { return Answer<Result>::unpack(*static_cast<Packed*>(reply)); });
        });
    return [this, call, lp = remote.lp](const std::remove_cvref_t<Parameters>&... values) {
      send(lp, Parcel<Requests, Arguments>{Arguments::of(values...), {call}});
      await_reply(call);
    };
  }

  using Cells = std::vector<layer_detail::Cell*>;
  Element add_element(std::string name, bool is_lasting, const Cells& inputs, const Cells& outputs);
  void add_transition(Element from, Element to, Cells inputs, std::function<Time()> predict);
  void require_in_component(const Cells& cells, const std::string& element) const;

  layer_detail::Listener& reply_listener();
  std::uint32_t add_call(const std::string& function, LpId lp, const char* type,
                         std::function<void(void*)> take);
  void await_reply(std::uint32_t call);

  std::vector<Definition> elements_;
  std::uint32_t number_;
  std::uint32_t current_ = 0;
  layer_detail::PileUp pile_up_;
};

}  // namespace simwarp::components
