#include <simwarp/detail/lp/components/sequence.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/components/component.hpp>
#include <simwarp/detail/lp/components/stepper.hpp>
#include <simwarp/detail/lp/process/logical_process.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace simwarp::components {

using layer_detail::Cell;
using layer_detail::ComponentStepper;

const std::string& Element::name() const {
  if (sequence_ == nullptr) throw Error("this Element names no element yet");
  return sequence_->elements_[index_].name;
}

Sequence::Sequence(Component& component, std::string name)
    : Part(component, std::move(name)), number_(ComponentStepper::of(component).enrol(*this)) {}

Element Sequence::waiting(std::string name) { return add_element(std::move(name), true, {}, {}); }

void Sequence::transition(Element from, Element to, Time duration) {
  add_transition(from, to, {}, [duration] { return duration; });
}

void Sequence::require_in_component(const Cells& cells, const std::string& element) const {
  for (const Cell* cell : cells) {
    if (parent_of(*cell) == parent_of(*this)) continue;
    throw Error(
        fmt::format("element {} of {} is bound to {}, of another component: connect an External to it",
                    element, path(), cell->path()));
  }
}

Element Sequence::add_element(std::string name, bool is_lasting, const Cells& inputs, const Cells& outputs) {
  clockwork_of(*this).require_unstarted(*this);
  require_in_component(inputs, name);
  require_in_component(outputs, name);
  const auto index = static_cast<std::uint32_t>(elements_.size());
  for (Cell* cell : outputs) {
    const auto writer = [&] { return fmt::format("element {} of {}", name, path()); };
    if (cell->is_external_)
      throw Error(fmt::format("{} writes {}, which is external", writer(), cell->path()));
    if (std::count(outputs.begin(), outputs.end(), cell) > 1) {
      throw Error(fmt::format("{} has two writers: two outputs of {}", cell->path(), writer()));
    }
    if (cell->writer_ != nullptr && cell->writer_ != this) {
      throw Error(fmt::format("{} has two writers: element {} of {}, and {}", cell->path(),
                              cell->writer_->elements_[cell->writing_element_].name, cell->writer_->path(),
                              writer()));
    }
  }
  for (Cell* cell : outputs) {
    cell->writer_ = this;
    cell->writing_element_ = index;
  }
  elements_.push_back({std::move(name), is_lasting});
  return {this, index};
}

void Sequence::add_transition(Element from, Element to, Cells inputs, std::function<Time()> predict) {
  clockwork_of(*this).require_unstarted(*this);
  if (from.sequence_ != this || to.sequence_ != this) {
    throw Error(fmt::format("a transition of {} must join two of its own elements", path()));
  }
  require_in_component(inputs, from.name());
  elements_[from.index_].exits.push_back({this, to.index_, std::move(predict), std::move(inputs)});
}

layer_detail::Listener& Sequence::reply_listener() { return ComponentStepper::of(*this).replies; }

std::uint32_t Sequence::add_call(const std::string& function, LpId lp, const char* type,
                                 std::function<void(void*)> take) {
  const std::string description = fmt::format("element {} of {}, computed by '{}' on LP {},",
                                              elements_.back().name, path(), function, lp);
  if (lp < 0 || lp >= lp_count()) throw Error(description + " names an LP that does not exist");
  const std::uint32_t call = ComponentStepper::of(*this).enrol({description, std::move(take)});
  send(lp, layer_detail::Greeting<layer_detail::Requests>{function, type, call});
  return call;
}

void Sequence::await_reply(std::uint32_t call) { ComponentStepper::of(*this).await_reply(call); }

}  // namespace simwarp::components
