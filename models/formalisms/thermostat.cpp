// Components: a thermostat keeps a room between two temperatures.
#include <simwarp/components.hpp>

#include "models/formalisms/examples.hpp"

#include <cmath>
#include <tuple>

namespace simwarp::formalisms {
namespace heating {

using namespace components;

struct Settings {
  double low = 19;
  double high = 21;
  double outside = 5;
  double heated = 30;
  Time time_constant = 3600;
  int cycles = 10;
  bool remote = false;

  double goal(bool heater_on) const { return heater_on ? heated : outside; }

  /// Newton's law of cooling, over one step.
  double drift(Time length, double temperature, bool heater_on) const {
    return temperature - (goal(heater_on) - temperature) * std::expm1(-length / time_constant);
  }
};

Remote<double(Time, double, bool)> remote_drift() { return {"drift", 1}; }

auto local_drift(const Settings& settings) {
  return
      [&settings](Time length, double now, bool heater_on) { return settings.drift(length, now, heater_on); };
}

struct Room : Component {
  Internal<double> temperature;
  External<bool> heater_on{*this, "heater on"};
  Sequence air{*this, "air"};

  Room(Complex& house, const Settings& settings)
      : Component(house, "room"), temperature(*this, "temperature", settings.low) {
    if (settings.remote) {
      air.lasting("drifting", remote_drift(), reads(temperature, heater_on), writes(temperature));
    } else {
      air.lasting("drifting", local_drift(settings), reads(temperature, heater_on), writes(temperature));
    }
  }
};

struct Thermostat : Component {
  Internal<bool> heater_on{*this, "heater on", true};
  Internal<int> switches{*this, "switches", 0};
  External<double> temperature{*this, "temperature"};
  Sequence control{*this, "control"};
  Tally heating_time{"heating"};
  Tally cooling_time{"cooling"};
  Time switched_at = 0;

  Thermostat(Complex& house, const Settings& settings) : Component(house, "thermostat") {
    // It goes by the present slope and so always falls short; the steps close in on the threshold.
    const auto time_to_threshold = [&settings](double now, bool on) {
      return ((on ? settings.high : settings.low) - now) / (settings.goal(on) - now) * settings.time_constant;
    };
    const auto flip = [this](bool on, int count) {
      (on ? heating_time : cooling_time).add(time() - std::exchange(switched_at, time()));
      return std::tuple(!on, count + 1);
    };
    const Element watching = control.waiting("watching");
    const Element switching =
        control.instant("switching", flip, reads(heater_on, switches), writes(heater_on, switches));
    control.transition(watching, switching, time_to_threshold, reads(temperature, heater_on));
    control.transition(
        switching, watching, [&settings](int count) { return now_if(count < 2 * settings.cycles); },
        reads(switches));
  }
};

struct House : LogicalProcess {
  HeadComplex house{"house"};
  Room room;
  Thermostat thermostat;

  explicit House(const Settings& settings) : room(house, settings), thermostat(house, settings) {
    house.connect(room.temperature, thermostat.temperature);
    house.connect(thermostat.heater_on, room.heater_on);
  }

  void finish() override {
    report("period", thermostat.heating_time.summary().figure("mean") +
                         thermostat.cooling_time.summary().figure("mean"));
  }
};

struct Physics : LogicalProcess {
  Server server;
  explicit Physics(const Settings& settings) { server.serve(remote_drift(), local_drift(settings)); }
};

void check(const Settings& settings) {
  const bool rising =
      settings.outside < settings.low && settings.low < settings.high && settings.high < settings.heated;
  if (!rising || !std::isfinite(settings.heated - settings.outside)) {
    throw InputError("--outside, --low, --high and --heated must be finite and rise in this order");
  }
  if (settings.time_constant < 1e-100 || settings.time_constant > 1e100) {
    throw InputError("--time-constant must be from 1e-100 to 1e100");
  }
  if (settings.cycles < 1 || settings.cycles > 100'000'000)
    throw InputError("--cycles must be from 1 to 1e8");
}

}  // namespace heating

int thermostat_main(int argc, char** argv) {
  heating::Settings settings;
  Program program{"A thermostat keeps a room between two temperatures, as components."};
  program.flags.add("--low", settings.low, "Temperature at which the heater goes on");
  program.flags.add("--high", settings.high, "Temperature at which it goes off");
  program.flags.add("--outside", settings.outside, "Where the room would settle with the heater off");
  program.flags.add("--heated", settings.heated, "Where it would settle with the heater on");
  program.flags.add("--time-constant", settings.time_constant, "Of the room's heating and cooling");
  program.flags.add("--cycles", settings.cycles, "Periods to simulate");
  program.flags.add("--remote", settings.remote, "Compute the room's temperature on a second LP");
  program.model = [&] {
    heating::check(settings);
    Model model;
    model.lps = settings.remote ? 2 : 1;
    model.make = [settings](LpId lp) -> std::unique_ptr<LogicalProcess> {
      if (lp == 0) return std::make_unique<heating::House>(settings);
      return std::make_unique<heating::Physics>(settings);
    };
    return model;
  };
  return run(argc, argv, program);
}

}  // namespace simwarp::formalisms
