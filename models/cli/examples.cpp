// simwarp example NAME
#include "models/formalisms/examples.hpp"
#include "models/cli/command.hpp"

#include <vector>

namespace simwarp::cli {

int example_main(int argc, char** argv) {
  const std::vector<Command> examples{
      // name, summary, main
      {"fly", "Components: a fly shuttles between two walkers", formalisms::fly_main},
      {"thermostat", "Components: a room kept between two temperatures", formalisms::thermostat_main},
      {"plant", "Device automata: a ring of machining cells in several halls", formalisms::plant_main},
      {"two-machines", "One line as processes, devices and components", formalisms::two_machines_main},
  };
  return choose(argc, argv, examples);
}

}  // namespace simwarp::cli
