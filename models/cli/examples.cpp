// simwarp example NAME
#include "models/formalisms/examples.hpp"
#include "models/cli/command.hpp"
#include "models/examples/examples.hpp"

#include <vector>

namespace simwarp::cli {

int example_main(int argc, char** argv) {
  const std::vector<Command> examples{
      // name, summary, main
      {"worker", "A worker who starts a machine and resumes after it", examples::worker_main},
      {"mm1", "One server and an unbounded queue", examples::mm1_main},
      {"car-wash", "Washers as masters, cars as servants", examples::car_wash_main},
      {"repair-shop", "Urgent jobs that pre-empt routine ones", examples::repair_shop_main},
      {"network", "A network of queues over many LPs", examples::network_main},
      {"fly", "Components: a fly shuttles between two walkers", formalisms::fly_main},
      {"thermostat", "Components: a room kept between two temperatures", formalisms::thermostat_main},
      {"plant", "Device automata: a ring of machining cells in several halls", formalisms::plant_main},
      {"two-machines", "One line as processes, devices and components", formalisms::two_machines_main},
  };
  return choose(argc, argv, examples);
}

}  // namespace simwarp::cli
