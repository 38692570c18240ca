// The signals of device automata, and the messages that go with them.
#pragma once

#include <simwarp/detail/lp/clockwork/clockwork.hpp>
#include <simwarp/detail/lp/devices/fields.hpp>

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace simwarp::devices {
class Device;
class Node;
}  // namespace simwarp::devices

namespace simwarp::layer_detail {

class DeviceStepper;
class TreeDump;

/// The channel of signals, and the content of a parcel that brings a signal without a record.
struct Signals {};

template <class T>
using RecordOf = std::conditional_t<std::is_void_v<T>, Signals, T>;

class InputBase : public Part {
 public:
  /// Whether the signal arrived at the start of the present step.
  explicit operator bool() const { return present_; }

 protected:
  InputBase(devices::Device& device, std::string name);
  void expect();

 private:
  friend class DeviceStepper;
  friend class TreeDump;

  /// Drops the present message, and puts the one that has been gathered in its place.
  virtual void replace_message() = 0;
  virtual void show_message(devices::Fields& fields) const = 0;

  devices::Device& device_;
  bool present_ = false;
  bool expected_ = false;
};

class OutputBase : public Part {
 protected:
  OutputBase(devices::Node& owner, std::string name);
  void raise();

 private:
  friend class DeviceStepper;
  friend class devices::Node;

  virtual void deliver() = 0;
  virtual void drop_message() = 0;

  std::vector<std::uint32_t> outlets_;
  bool raised_ = false;
};

}  // namespace simwarp::layer_detail

namespace simwarp::devices {

/// A signal as a device receives it. T is the type of its message's records; Input<> has no message.
template <class T = void>
class Input final : public layer_detail::InputBase {
  using Item = layer_detail::RecordOf<T>;

 public:
  Input(Device& device, std::string name) : InputBase(device, std::move(name)) {}

  /// The records of all who sent the signal in the last step. They are gone after the present one.
  const std::vector<Item>& message() const
    requires(!std::is_void_v<T>)
  {
    return message_;
  }

 private:
  friend class Node;
  template <class>
  friend class Output;

  void replace_message() override {
    message_.clear();
    message_.swap(gathered_);
  }

  void show_message(Fields& fields) const override {
    if constexpr (Record<Item> || std::is_arithmetic_v<Item> || std::is_same_v<Item, std::string>) {
      fields(name(), message_);
    } else {
      fields(name(), std::vector<std::monostate>(message_.size()));
    }
  }

  std::vector<Item> message_;
  std::vector<Item> gathered_;
};

/// A signal as it is sent. From an algorithm it arrives when the step ends. From a Simula process or a
/// handler it ends the step. A timer, an event and an automaton function may not send.
template <class T = void>
class Output final : public layer_detail::OutputBase {
  using Item = layer_detail::RecordOf<T>;

 public:
  Output(Node& owner, std::string name) : OutputBase(owner, std::move(name)) {}

  /// Sends the signal alone.
  void send() { raise(); }

  /// Sends the signal, and adds to its message.
  void send(Item record)
    requires(!std::is_void_v<T>)
  {
    raise();
    message_.push_back(std::move(record));
  }
  void send_all(const std::vector<Item>& records)
    requires(!std::is_void_v<T>)
  {
    raise();
    message_.insert(message_.end(), records.begin(), records.end());
  }

 private:
  friend class Node;

  void deliver() override {
    for (Input<T>* input : inputs_) {
      input->expect();
      for (const auto& record : message_) input->gathered_.push_back(record);
    }
  }
  void drop_message() override { message_.clear(); }

  // A parcel for each record, so that records need only be fit for a message of their own.
  void ship(LpId to, Moment moment, layer_detail::Label label) const {
    using namespace layer_detail;
    if (message_.empty()) simwarp::send(to, moment, Parcel<Signals, Signals>{{}, label});
    for (std::size_t i = 0; i < message_.size(); ++i) {
      const std::uint32_t more = i + 1 < message_.size() ? 1 : label.more;
      simwarp::send(to, moment, Parcel<Signals, Item>{message_[i], {label.number, more}});
    }
  }

  std::vector<Input<T>*> inputs_;
  std::vector<Item> message_;
};

}  // namespace simwarp::devices
