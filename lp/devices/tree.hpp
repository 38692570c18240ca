// The tree of a complex of device automata: groups hold groups and objects, and objects hold devices.
#pragma once

#include <simwarp/detail/lp/clockwork/clockwork.hpp>
#include <simwarp/detail/lp/clockwork/wire.hpp>
#include <simwarp/detail/lp/devices/fields.hpp>
#include <simwarp/detail/lp/devices/signal.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace simwarp::layer_detail {

class ClassBase {
 public:
  explicit ClassBase(std::string name) : name_(std::move(name)) {}
  ClassBase(const ClassBase&) = default;
  ClassBase& operator=(const ClassBase&) = delete;
  virtual ~ClassBase() = default;

  const std::string& name() const { return name_; }

 private:
  friend class TreeDump;
  virtual void show(devices::Fields& fields) const = 0;

  std::string name_;
};

/// Lets a constructor take a class or none, but no temporary.
struct ClassArgument {
  ClassArgument() = default;
  ClassArgument(const ClassBase& given) : pointer(&given) {}
  ClassArgument(const ClassBase&&) = delete;

  const ClassBase* pointer = nullptr;
};

}  // namespace simwarp::layer_detail

namespace simwarp::devices {

/// A class of groups, objects or devices, with the constants that its instances share. It must outlive them;
/// as an argument of the model it is held once for all LPs, and is no part of their snapshots.
template <Record Constants>
class Class final : public layer_detail::ClassBase {
 public:
  Class(std::string name, Constants constants)
      : ClassBase(std::move(name)), constants_(std::move(constants)) {}

  const Constants& operator*() const { return constants_; }
  const Constants* operator->() const { return &constants_; }

 private:
  void show(Fields& fields) const override { constants_.show(fields); }

  Constants constants_;
};

/// A group, an object or a device. Its phase variables are the members of the class that you derive.
class Node : public layer_detail::Part {
 public:
  /// Names the phase variables for a dump.
  virtual void show(Fields& /*fields*/) const {}

  /// An output may lead to many inputs and wires, and an input may have many sources.
  template <class T>
  void connect(Output<T>& output, Input<T>& input) {
    clockwork_of(*this).require_own(output);
    clockwork_of(*this).require_own(input);
    output.inputs_.push_back(&input);
  }

  template <class T>
  void connect(Output<T>& output, const Wire<T>& wire) {
    layer_detail::Clockwork& clockwork = clockwork_of(*this);
    clockwork.require_own(output);
    output.outlets_.push_back(clockwork.exchange.add_outlet<layer_detail::Signals>(
        wire,
        [&output](LpId to, Moment moment, layer_detail::Label label) { output.ship(to, moment, label); }));
  }

  template <class T>
  void connect(const Wire<T>& wire, Input<T>& input) {
    using namespace layer_detail;
    Clockwork& clockwork = clockwork_of(*this);
    clockwork.require_own(input);
    clockwork.exchange.listen<Signals, Signals>();
    clockwork.exchange.listen<Signals, RecordOf<T>>();
    clockwork.exchange.add_inlet(wire, input.path(), [&clockwork, &input](void* record) {
      clockwork.require_whole();
      input.expect();
      if (record != nullptr) input.gathered_.push_back(std::move(*static_cast<RecordOf<T>*>(record)));
    });
  }

 private:
  friend class Group;
  friend class Object;
  friend class Device;
  friend class layer_detail::TreeDump;

  Node(std::shared_ptr<layer_detail::Clockwork> clockwork, std::string name, layer_detail::ClassArgument of);
  Node(Node& parent, std::string name, layer_detail::ClassArgument of);

  const layer_detail::ClassBase* class_;
  std::vector<const Node*> children_;
};

class Group : public Node {
 public:
  Group(Group& parent, std::string name, layer_detail::ClassArgument of_class = {})
      : Node(parent, std::move(name), of_class) {}

 private:
  friend class HeadGroup;
  Group(std::shared_ptr<layer_detail::Clockwork> clockwork, std::string name, layer_detail::ClassArgument of)
      : Node(std::move(clockwork), std::move(name), of) {}
};

class Object : public Node {
 public:
  Object(Group& group, std::string name, layer_detail::ClassArgument of_class = {})
      : Node(group, std::move(name), of_class) {}
};

enum class Format : std::uint8_t { text, json };

/// The root of the tree; an LP has at most one. It starts by itself at the time at which it is built.
class HeadGroup : public Group {
 public:
  explicit HeadGroup(const std::string& name, layer_detail::ClassArgument of_class = {});

  /// Ends the present step if a distributed element is under way, so that all data is that of time().
  void catch_up() { clockwork_of(*this).catch_up(); }

  /// The tree with its data at time(), after catch_up(). JSON comes on one line.
  std::string dump(Format format = Format::text);

  /// Prints dump() at the given model time.
  void dump_at(Time when, Format format = Format::text);

  /// How often one device may act at one instant before the run stops with an error. The default is 100,000.
  void limit_pile_up(std::int64_t limit) { clockwork_of(*this).limit_pile_up(limit); }
};

}  // namespace simwarp::devices
