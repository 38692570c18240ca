// The words after `simwarp` choose a command, which is a main function of its own.
#pragma once

#include <span>
#include <string_view>

namespace simwarp::cli {

struct Command {
  std::string_view name;
  std::string_view summary;

  /// argv[0] is all the words that chose it, such as `simwarp example mm1`.
  int (*main)(int argc, char** argv);
};

/// Runs the command that argv[1] names. Without a name, it lists them.
int choose(int argc, char** argv, std::span<const Command> commands);

int line_main(int argc, char** argv);
int compare_main(int argc, char** argv);
int sweep_main(int argc, char** argv);
int bottleneck_main(int argc, char** argv);
int optimize_main(int argc, char** argv);
int balance_main(int argc, char** argv);
int phold_main(int argc, char** argv);
int example_main(int argc, char** argv);

}  // namespace simwarp::cli
