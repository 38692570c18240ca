// A station of the two-machine line, as an object of three devices.
#include <simwarp/devices.hpp>

#include "models/formalisms/two_machines.hpp"

#include <algorithm>

namespace simwarp::formalisms::two_machines {
namespace with_devices {

using namespace devices;

struct Machine : Object {
  StationData data;
  Time life = data.draw_life();
  bool down = false;

  Machine(Group& group, const Line& given) : Object(group, "machine"), data(given) {}
};

/// Keeps count of the permits, and passes one on when the tool asks.
struct Gate : Device {
  Input<> permit{*this, "permit"};
  Input<> request{*this, "request"};
  Output<> grant{*this, "grant"};
  std::int64_t permits;
  bool wanted = false;

  explicit Gate(Machine& machine) : Device(machine, "gate"), permits(machine.data.first_permits()) {
    const Event news = event([this] { return permit || request; });
    const Element idle = waiting("idle").until(news);
    const Element counting = lumped("counting", [this] {
      if (permit) ++permits;
      if (request) wanted = true;
      if (!wanted || permits == 0) return;
      --permits;
      wanted = false;
      grant.send();
    });
    automaton([=](Element, Event highest) { return highest == news ? counting : idle; });
  }
};

struct Tool : Device {
  Input<> grant{*this, "grant"};
  Input<> repaired{*this, "repaired"};
  Output<> request{*this, "request"};
  Output<> permit{*this, "permit"};
  Output<> failed{*this, "failed"};
  Machine& machine;
  Time left = 0;

  explicit Tool(Machine& owner) : Device(owner, "tool"), machine(owner) {
    const Element asking = lumped("asking", [this] { request.send(); });
    const Element empty = waiting("empty").until(event(grant));
    const Element loading = lumped("loading", [this] {
      left = machine.data.draw_cycle();
      if (!StationData::is_first()) permit.send();
    });
    const Element working = conditional(
        "working", [this] { return Timer::lock(delay(std::min(left, machine.life))); },
        [this](Time length) { account_for(length); });
    const Element stopped = waiting("stopped").until(event(repaired));
    asking.then(empty);
    empty.then(loading);
    automaton([=, this](Element finished, Event) {
      if (finished == working && left == 0) return asking;
      return machine.down ? stopped : working;
    });
  }

  void account_for(Time length) {
    left -= length;
    machine.life -= length;
    if (machine.life == 0) {
      machine.down = true;
      failed.send();
    }
    if (left > 0) return;
    if (StationData::is_first()) {
      permit.send();
    } else {
      machine.data.count_exit();
    }
  }
};

struct Fitter : Device {
  Input<> failed{*this, "failed"};
  Output<> repaired{*this, "repaired"};

  explicit Fitter(Machine& machine) : Device(machine, "fitter") {
    const Element idle = waiting("idle").until(event(failed));
    const Element repairing = conditional(
        "repairing", [&machine] { return Timer::lock(delay(machine.data.draw_repair())); },
        [this, &machine] {
          machine.life = machine.data.draw_life();
          machine.down = false;
          repaired.send();
        });
    idle.then(repairing);
    repairing.then(idle);
  }
};

struct Station : LogicalProcess {
  HeadGroup station{"station"};
  Machine machine;
  Gate gate{machine};
  Tool tool{machine};
  Fitter fitter{machine};

  explicit Station(const Line& given) : machine(station, given) {
    machine.connect(tool.request, gate.request);
    machine.connect(gate.grant, tool.grant);
    machine.connect(tool.failed, fitter.failed);
    machine.connect(fitter.repaired, tool.repaired);
    station.connect(tool.permit, Wire<>{"permit", id(), StationData::other()});
    station.connect(Wire<>{"permit", StationData::other(), id()}, gate.permit);
  }
};

}  // namespace with_devices

std::unique_ptr<LogicalProcess> as_devices(const Line& given) {
  return std::make_unique<with_devices::Station>(given);
}

}  // namespace simwarp::formalisms::two_machines
