// The simwarp program.
#include "models/cli/command.hpp"

#include <vector>

int main(int argc, char** argv) {
  using namespace simwarp;
  const std::vector<cli::Command> commands{
      {"line", "Simulate an assembly line or a whole plant", cli::line_main},
      {"phold", "Run PHOLD, the usual benchmark of parallel simulators", cli::phold_main},
      {"example", "Run one of the examples, or list them", cli::example_main},
  };
  return cli::choose(argc, argv, commands);
}
