// simwarp example NAME
#include "models/cli/command.hpp"

#include <vector>

namespace simwarp::cli {

int example_main(int argc, char** argv) {
  const std::vector<Command> examples{
      // name, summary, main
  };
  return choose(argc, argv, examples);
}

}  // namespace simwarp::cli
