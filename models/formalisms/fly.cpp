// Components: a fly shuttles between two walkers who approach each other, until they meet.
#include <simwarp/components.hpp>

#include "models/formalisms/examples.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <tuple>

namespace simwarp::formalisms {
namespace shuttle {

using namespace components;

struct Settings {
  double gap = 12;
  double first = 4;  // the fly sets out from this walker
  double second = 2;
  double fly = 15;
  bool show_turns = false;
};

// The turns have no end. They are followed until the gap is too narrow to tell positions apart, or up to a
// count that only a fly thousands of times faster than the walkers reaches. After that it flies on the spot.
constexpr double narrowest_share = 1e-12;
constexpr int most_turns = 50'000;

double move(Time length, double position, double velocity) { return position + velocity * length; }

Time time_to_meet(double position, double velocity, double other_position, double other_velocity) {
  return (other_position - position) / (velocity - other_velocity);
}

struct Walker : Component {
  Internal<double> position;
  Internal<double> velocity;
  Internal<bool> arrived{*this, "arrived", false};
  External<double> other_position{*this, "other position"};
  External<double> other_velocity{*this, "other velocity"};
  Sequence walk{*this, "walk"};

  Walker(Complex& road, std::string name, double start, double pace)
      : Component(road, std::move(name)),
        position(*this, "position", start),
        velocity(*this, "velocity", pace) {
    const Element walking = walk.lasting("walking", move, reads(position, velocity), writes(position));
    const Element meeting = walk.instant(
        "meeting", [] { return true; }, reads(), writes(arrived));
    walk.transition(walking, meeting, time_to_meet,
                    reads(position, velocity, other_position, other_velocity));
  }
};

struct Fly : Component {
  Internal<double> position{*this, "position", 0};
  Internal<double> velocity;
  Internal<double> flown{*this, "flown", 0};
  Internal<int> turns{*this, "turns", 0};
  External<double> left{*this, "left"}, left_velocity{*this, "left velocity"};
  External<double> right{*this, "right"}, right_velocity{*this, "right velocity"};
  External<bool> walkers_met{*this, "walkers met"};
  Sequence flight{*this, "flight"};
  Sequence odometer{*this, "odometer"};

  Fly(Complex& road, const Settings& settings)
      : Component(road, "fly"), velocity(*this, "velocity", settings.fly) {
    const auto time_to_walker = [](double x, double v, double a, double v_a, double b, double v_b) {
      return v > 0 ? time_to_meet(x, v, b, v_b) : time_to_meet(x, v, a, v_a);
    };
    const auto turn = [&settings](double x, double v, int count) {
      if (settings.show_turns) print("turn ", count + 1, " at time ", time(), ", position ", x);
      return std::tuple(-v, count + 1);
    };
    const auto has_room = [&settings](double a, double b, int count) {
      return b - a > narrowest_share * settings.gap && count < most_turns;
    };
    const Element flying = flight.lasting("flying", move, reads(position, velocity), writes(position));
    const Element turning =
        flight.instant("turning", turn, reads(position, velocity, turns), writes(velocity, turns));
    const Element hovering = flight.waiting("hovering");
    flight.transition(flying, turning, time_to_walker,
                      reads(position, velocity, left, left_velocity, right, right_velocity));
    flight.transition(
        turning, flying, [=](auto... state) { return now_if(has_room(state...)); },
        reads(left, right, turns));
    flight.transition(
        turning, hovering, [=](auto... state) { return now_if(!has_room(state...)); },
        reads(left, right, turns));

    const auto add_up = [](Time length, double sum, double v) { return sum + std::abs(v) * length; };
    const Element counting = odometer.lasting("counting", add_up, reads(flown, velocity), writes(flown));
    odometer.transition(counting, odometer.waiting("landed"), now_if, reads(walkers_met));
  }
};

struct Road : LogicalProcess {
  HeadComplex road{"road"};
  Walker first;
  Walker second;
  Fly fly;

  explicit Road(const Settings& settings)
      : first(road, "first", 0, settings.first),
        second(road, "second", settings.gap, -settings.second),
        fly(road, settings) {
    road.connect(first.position, second.other_position);
    road.connect(first.velocity, second.other_velocity);
    road.connect(second.position, first.other_position);
    road.connect(second.velocity, first.other_velocity);
    road.connect(first.position, fly.left);
    road.connect(first.velocity, fly.left_velocity);
    road.connect(second.position, fly.right);
    road.connect(second.velocity, fly.right_velocity);
    road.connect(first.arrived, fly.walkers_met);
  }

  void finish() override {
    road.catch_up();
    report("flown", fly.flown.value());
    report("turns", fly.turns.value());
  }
};

void check(const Settings& settings) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw InputError(rule);
  };
  const auto [gap, first, second, fly, show_turns] = settings;
  require(gap >= 0 && std::isfinite(gap), "--gap must be finite, and 0 or more");
  require(first >= 0 && second >= 0, "--walkers needs speeds of 0 or more");
  require(first + second > 0, "--walkers needs one who moves, or they never meet");
  require(fly > std::max(first, second), "--fly must be faster than both walkers, or it cannot shuttle");
  const Time meeting = gap / (first + second);
  require(
      std::isfinite(fly + std::max(first, second)) &&
          (gap == 0 || (std::isnormal(gap) && std::isnormal(meeting) && std::isnormal(fly * meeting))),
      "--gap, --walkers and --fly give a speed, time or distance outside 1e-307 to 1e308: use other units");
}

}  // namespace shuttle

int fly_main(int argc, char** argv) {
  shuttle::Settings settings;
  const auto take_walkers = [&](std::string_view text) {
    std::istringstream words{std::string(text)};
    char comma = 0;
    if (!(words >> settings.first >> comma >> settings.second) || comma != ',' || words >> comma) {
      throw InputError("it must be two speeds, as in 4,2 or 4.5,0");
    }
  };
  Program program{"A fly shuttles between two walkers until they meet, turn by turn, as components."};
  program.flags.add("--gap", settings.gap, "Distance between the walkers at the start");
  program.flags.add("--walkers", "A,B", take_walkers, "Their speeds; the fly sets out from A (default 4,2)");
  program.flags.add("--fly", settings.fly, "Speed of the fly");
  program.flags.add("--show-turns", settings.show_turns, "Print each turn");
  program.model = [&] {
    shuttle::check(settings);
    return model_of<shuttle::Road>(1, settings);
  };
  return run(argc, argv, program);
}

}  // namespace simwarp::formalisms
