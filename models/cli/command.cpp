#include "models/cli/command.hpp"

#include <simwarp/experiments.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace simwarp::cli {
namespace {

int list_commands(const std::string& chosen, std::span<const Command> commands) {
  if (Cluster::world().rank() != 0) return 0;
  std::vector<std::vector<std::string>> rows;
  for (const Command& command : commands) {
    rows.push_back({"  " + std::string(command.name), std::string(command.summary)});
  }
  std::cout << "Usage: " << chosen << " NAME [OPTIONS]\n\n";
  write_table(std::cout, rows, 2);
  std::cout << "\n'" << chosen << " NAME --help' lists the options.\n";
  return std::cout.flush() ? 0 : 1;
}

int refuse_command(const std::string& chosen, std::string_view word, std::span<const Command> commands) {
  std::string names;
  for (const Command& command : commands) names += (names.empty() ? "" : ", ") + std::string(command.name);
  const Cluster world = Cluster::world();
  if (world.rank() == 0) std::cerr << chosen + ": '" + std::string(word) + "' is not one of " + names + '\n';
  world.together([] {});
  return 2;
}

}  // namespace

int choose(int argc, char** argv, std::span<const Command> commands) {
  const std::string path = argv[0];
  const std::string chosen = path.substr(path.rfind('/') + 1);
  const std::string_view word = argc > 1 ? argv[1] : "--help";
  if (word == "--help" || word == "-h" || word == "help") return list_commands(chosen, commands);
  if (word == "--version") return run(2, argv, Model());
  for (const Command& command : commands) {
    if (command.name != word) continue;
    std::string name = chosen + ' ' + std::string(word);
    argv[1] = name.data();
    return command.main(argc - 1, argv + 1);
  }
  return refuse_command(chosen, word, commands);
}

}  // namespace simwarp::cli
