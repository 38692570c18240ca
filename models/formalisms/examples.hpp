// The examples of device automata and component models, as `simwarp example` runs them.
#pragma once

namespace simwarp::formalisms {

int fly_main(int argc, char** argv);
int thermostat_main(int argc, char** argv);
int plant_main(int argc, char** argv);
int two_machines_main(int argc, char** argv);

}  // namespace simwarp::formalisms
