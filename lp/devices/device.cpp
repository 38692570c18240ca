// Building the tree, its signals and its devices.
#include <simwarp/detail/lp/devices/device.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/devices/stepper.hpp>

#include <fmt/format.h>

namespace simwarp::layer_detail {

InputBase::InputBase(devices::Device& device, std::string name)
    : Part(device, std::move(name)), device_(device) {
  device.inputs_.push_back(this);
}

void InputBase::expect() { DeviceStepper::of(*this).expect(*this); }

OutputBase::OutputBase(devices::Node& owner, std::string name) : Part(owner, std::move(name)) {}

void OutputBase::raise() { DeviceStepper::of(*this).raise(*this); }

}  // namespace simwarp::layer_detail

namespace simwarp::devices {

using layer_detail::ClassArgument;
using layer_detail::Clockwork;
using layer_detail::DeviceStepper;

Node::Node(std::shared_ptr<Clockwork> clockwork, std::string name, ClassArgument of)
    : Part(std::move(clockwork), std::move(name)), class_(of.pointer) {}

Node::Node(Node& parent, std::string name, ClassArgument of)
    : Part(parent, std::move(name)), class_(of.pointer) {
  parent.children_.push_back(this);
}

HeadGroup::HeadGroup(const std::string& name, ClassArgument of_class)
    : Group(Clockwork::make<DeviceStepper, layer_detail::Signals>(name), name, of_class) {}

Device& Element::device() const {
  if (device_ == nullptr) throw Error("this Element names no element yet");
  return *device_;
}

const std::string& Element::name() const { return device().elements_[index_].name; }

Element Element::until(Event event) const {
  clockwork_of(device()).require_unstarted(*device_);
  if (event.device_ != device_) {
    throw Error(fmt::format("element {} of {} needs an event of that device", name(), device_->path()));
  }
  device_->elements_[index_].until.push_back(event.rank_);
  return *this;
}

Element Element::then(Element next) const {
  clockwork_of(device()).require_unstarted(*device_);
  if (next.device_ != device_) {
    throw Error(fmt::format("element {} of {} needs a successor in that device", name(), device_->path()));
  }
  device_->elements_[index_].next = next;
  return *this;
}

Device::Device(Object& object, std::string name, ClassArgument of_class)
    : Node(object, std::move(name), of_class), number_(DeviceStepper::of(object).enrol(*this)) {}

Element Device::define(Definition definition) {
  clockwork_of(*this).require_unstarted(*this);
  elements_.push_back(std::move(definition));
  current_ = {this, 0};
  return {this, static_cast<std::uint32_t>(elements_.size() - 1)};
}

Element Device::lumped(std::string name, Algorithm algorithm) {
  return define({std::move(name), Kind::lumped, {}, std::move(algorithm)});
}

Element Device::distributed(std::string name, std::function<Timer()> timer, Algorithm algorithm) {
  return define({std::move(name), Kind::distributed, std::move(timer), std::move(algorithm)});
}

Element Device::conditional(std::string name, std::function<Timer()> timer, Algorithm algorithm) {
  return define({std::move(name), Kind::conditional, std::move(timer), std::move(algorithm)});
}

Element Device::waiting(std::string name) { return define({std::move(name), Kind::conditional}); }

Event Device::event(std::function<bool()> holds) {
  clockwork_of(*this).require_unstarted(*this);
  events_.push_back(std::move(holds));
  return {this, static_cast<std::uint32_t>(events_.size() - 1)};
}

Event Device::event(const layer_detail::InputBase& input) {
  if (parent_of(input) != this) throw Error(fmt::format("{} is no input of {}", input.path(), path()));
  return event([&input] { return static_cast<bool>(input); });
}

void Device::automaton(std::function<Element(Element, Event)> next) {
  clockwork_of(*this).require_unstarted(*this);
  automaton_ = std::move(next);
}

}  // namespace simwarp::devices
