// simula-trace FILE [--check-rollback] [--mode MODE]: runs each script of FILE as one LP, and prints the
// traces.
#include "tests/simula/interpreter.hpp"

#include <iostream>

int main(int argc, char** argv) {
  using namespace simwarp;
  const Cluster cluster = Cluster::world();
  try {
    Options options;
    std::string path;
    for (int place = 1; place < argc; ++place) {
      const std::string word = argv[place];
      if (word == "--check-rollback") {
        options.check_rollback = true;
      } else if (word == "--mode" && place + 1 < argc) {
        options.mode = std::string(argv[++place]) == "sequential" ? Mode::sequential : Mode::optimistic;
      } else {
        path = word;
      }
    }
    const std::vector<simula::Script> scripts = simula::read_scripts(path);
    Model model;
    model.lps = std::ssize(scripts);
    model.make = [&](LpId lp) { return simula::make_interpreter(scripts[lp]); };
    simulate(model, options, cluster);
  } catch (const std::exception& error) {
    if (cluster.rank() == 0) std::cerr << "simula-trace: " << error.what() << '\n';
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
}
