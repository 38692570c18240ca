// The simwarp program.
#include "models/cli/command.hpp"

#include <simwarp/simwarp.hpp>

#include <iostream>
#include <vector>

int main(int argc, char** argv) {
  using namespace simwarp;
  const std::vector<cli::Command> commands{
      {"line", "Simulate an assembly line or a whole plant", cli::line_main},
      {"compare", "Compare plants, each in a file of its own", cli::compare_main},
      {"sweep", "Compare variants of a plant", cli::sweep_main},
      {"bottleneck", "Rank what could be changed in a plant by the output that it gains",
       cli::bottleneck_main},
      {"optimize", "Find the best buffers, wip limit or stock levels", cli::optimize_main},
      {"balance", "Assign tasks to the stations of a line", cli::balance_main},
      {"phold", "Run PHOLD, the usual benchmark of parallel simulators", cli::phold_main},
      {"example", "Run one of the examples, or list them", cli::example_main},
  };
  try {
    return cli::choose(argc, argv, commands);
  } catch (const InputError& error) {
    std::cerr << "simwarp: " << error.what() << '\n';
    return 2;
  }
}
