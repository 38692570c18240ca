#include "models/formalisms/plant.hpp"

#include "models/formalisms/examples.hpp"

#include <cmath>
#include <list>
#include <optional>

namespace simwarp::formalisms::plant {
namespace {

using namespace devices;

struct Pallet {
  std::int64_t number = 0;
  std::int64_t operations = 0;

  void show(Fields& fields) const {
    fields("number", number);
    fields("operations", operations);
  }
};

struct SpindleData {
  Time cycle;
  double spread;
  double power;

  void show(Fields& fields) const {
    fields("cycle", cycle);
    fields("spread", spread);
    fields("power", power);
  }
};

/// Signals live for one step, so a device that is never busy takes the pallets in.
struct Intake : Device {
  Input<Pallet> arriving{*this, "arriving"};
  Output<> stocked{*this, "stocked"};

  Intake(Object& machine, std::list<Pallet>& queue) : Device(machine, "intake") {
    const Event arrival = event(arriving);
    const Element idle = waiting("idle").until(arrival);
    const Element taking = lumped("taking", [this, &queue] {
      queue.insert(queue.end(), arriving.message().begin(), arriving.message().end());
      stocked.send();
    });
    automaton([=](Element, Event highest) { return highest == arrival ? taking : idle; });
  }
};

struct Spindle : Device {
  Input<> stocked{*this, "stocked"};
  Output<Pallet> done{*this, "done"};
  Output<double> load{*this, "load"};
  std::optional<Pallet> clamped;
  Random random = named_stream(path());

  Spindle(Object& machine, const Class<SpindleData>& data, std::list<Pallet>& queue, Counter& operations)
      : Device(machine, "spindle", data) {
    const Element clamping = lumped("clamping", [this, &data, &queue] {
      clamped = queue.front();
      queue.pop_front();
      load.send(data->power);
    });
    const auto cycle = [this, &data] {
      return Timer::lock(delay(data->cycle * (1 + data->spread * random.uniform(-1, 1))));
    };
    const Element cutting = conditional("cutting", cycle, [this, &data, &operations] {
      operations.add();
      ++clamped->operations;
      done.send(*std::exchange(clamped, std::nullopt));
      load.send(-data->power);
    });
    const Element idle = waiting("idle").until(event(stocked));
    clamping.then(cutting);
    automaton([=, &queue](Element, Event) { return queue.empty() ? idle : clamping; });
  }

  void show(Fields& fields) const override { fields("clamped", clamped); }
};

struct Machine : Object {
  std::list<Pallet> queue;
  Intake intake{*this, queue};
  Spindle spindle;

  Machine(Group& cell, const Class<SpindleData>& data, Counter& operations)
      : Object(cell, "machine"), spindle(*this, data, queue, operations) {
    connect(intake.stocked, spindle.stocked);
  }

  void show(Fields& fields) const override { fields("queue", queue); }
};

struct Cell : Group {
  Machine machine;

  Cell(Group& hall, int number, const Class<SpindleData>& data, Counter& operations)
      : Group(hall, "cell " + std::to_string(number)), machine(*this, data, operations) {}
};

struct Meter : Device {
  Input<double> load{*this, "load"};
  double power = 0;
  double energy = 0;

  explicit Meter(Object& supply) : Device(supply, "meter") {
    const auto without_end = [] { return Timer::lock(at(forever)); };
    const Element metering = distributed("metering", without_end, [this](Time length) {
      for (const double change : load.message()) power += change;
      energy += power * length;
    });
    metering.then(metering);
  }

  void show(Fields& fields) const override { fields("energy", energy); }
};

struct Hall : LogicalProcess {
  Counter operations{"operations"};
  Tally energy{"energy"};
  HeadGroup hall{"hall " + std::to_string(id())};
  Object supply{hall, "supply"};
  Meter meter{supply};
  std::list<Cell> cells;

  Hall(const Settings& settings, const Class<SpindleData>& spindles) {
    std::int64_t pallet = id() * settings.cells * settings.pallets;
    Machine* previous = nullptr;
    for (int number = 0; number < settings.cells; ++number) {
      Machine& machine = cells.emplace_back(hall, number, spindles, operations).machine;
      for (int i = 0; i < settings.pallets; ++i) machine.queue.push_back({pallet++});
      hall.connect(machine.spindle.load, meter.load);
      if (previous != nullptr) hall.connect(previous->spindle.done, machine.intake.arriving);
      previous = &machine;
    }
    const auto road_from = [&](LpId from) {
      return Wire<Pallet>{"road", from % lp_count(), (from + 1) % lp_count(), settings.travel};
    };
    hall.connect(cells.back().machine.spindle.done, road_from(id()));
    hall.connect(road_from(id() + lp_count() - 1), cells.front().machine.intake.arriving);
    if (settings.dump_at < forever) hall.dump_at(settings.dump_at, settings.dump_format);
  }

  void finish() override {
    hall.catch_up();
    energy.add(meter.energy);
  }
};

}  // namespace

Model model(const Settings& settings) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw InputError(rule);
  };
  require(std::min<LpId>({settings.halls, settings.cells, settings.pallets}) >= 1,
          "--halls, --cells and --pallets must be 1 or more");
  require(static_cast<double>(settings.halls) * settings.cells * settings.pallets <= 1e8,
          "--halls, --cells and --pallets must give at most 1e8 pallets in all");
  require(settings.cycle >= 1e-6 && settings.cycle < forever, "--cycle must be finite, and 1e-6 or more");
  require(settings.spread >= 0 && settings.spread <= 1, "--spread must be a share from 0 to 1");
  require(settings.travel >= 0 && settings.travel < forever, "--travel must be finite, and 0 or more");
  require(settings.dump_at >= 0, "--dump-at must be 0 or more");
  const Class<SpindleData> spindles("spindle", {settings.cycle, settings.spread, settings.power});
  Model built = model_of<Hall>(settings.halls, settings, spindles);
  built.end = settings.dump_at < forever ? std::max(1000.0, settings.dump_at) : 1000;
  return built;
}

}  // namespace simwarp::formalisms::plant

int simwarp::formalisms::plant_main(int argc, char** argv) {
  plant::Settings settings;
  bool dump_json = false;
  Program program{"Pallets go round a ring of cells, as a tree of device automata in each of several halls."};
  program.flags.add("--halls", settings.halls, "Halls, an LP each");
  program.flags.add("--cells", settings.cells, "Cells in each hall");
  program.flags.add("--pallets", settings.pallets, "Pallets at each cell at the start");
  program.flags.add("--cycle", settings.cycle, "Mean time of an operation");
  program.flags.add("--spread", settings.spread, "Cycles are uniform within this share of their mean");
  program.flags.add("--travel", settings.travel, "Time from one hall to the next");
  program.flags.add("--dump-at", settings.dump_at, "Print each hall's tree with its data at this time");
  program.flags.add("--dump-json", dump_json, "Print it as JSON, a line for each hall");
  program.model = [&] {
    if (dump_json && settings.dump_at == forever) throw InputError("--dump-json needs --dump-at");
    settings.dump_format = dump_json ? devices::Format::json : devices::Format::text;
    return plant::model(settings);
  };
  return run(argc, argv, program);
}
