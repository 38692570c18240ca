// simwarp line, compare, sweep, bottleneck and optimize
#include "models/cli/command.hpp"
#include "models/cli/plant_command.hpp"
#include "models/tables/values.hpp"

namespace simwarp::cli {
namespace {

int buffers_main(int argc, char** argv) {
  PlantCommand command("Share a number of places among the buffers, for the most throughput.");
  std::int64_t total = 0;
  std::vector<std::string>& only = command.stations_to_change();
  command.flags().add(
      "--total", "N", [&](std::string_view text) { total = line::parse_count(text, 0, line::limits::count); },
      "The places to share");
  command.flags().add("--only", only, "A station whose buffer takes part; the others keep theirs [all]");
  command.require("--total");
  command.add_effort();
  return command.run(argc, argv, [&](line::ScenarioRunner& runner) {
    return line::optimize_buffers(runner, total, only, command.effort());
  });
}

int wip_main(int argc, char** argv) {
  PlantCommand command("Find the least wip_limit that keeps a share of the unlimited rate.");
  double share = 0.95;
  const auto take_share = [&](std::string_view text) {
    share = line::parse_share(text);
    if (share == 0) throw InputError("it must be above 0, such as 95%");
  };
  command.flags().add("--throughput", "SHARE", take_share,
                      "The share to keep; of an order book, also of the orders on time [95%]");
  command.add_effort();
  return command.run(argc, argv, [&](line::ScenarioRunner& runner) {
    return line::optimize_wip(runner, share, command.effort());
  });
}

int stock_main(int argc, char** argv) {
  PlantCommand command("Find a stock's reorder_at and order_up_to of least cost.");
  std::string stock;
  command.flags().add("--stock", stock, "Its name, if there are several");
  command.add_effort();
  return command.run(argc, argv, [&](line::ScenarioRunner& runner) {
    return line::optimize_stock(runner, stock, command.effort());
  });
}

}  // namespace

int line_main(int argc, char** argv) {
  PlantCommand command(
      "Simulate an assembly line: throughput, lead time, stock, and why each machine stands idle.");
  command.only_describe();
  return command.run(argc, argv, line::replicate_plant);
}

int compare_main(int argc, char** argv) {
  PlantCommand command("Simulate several plants on the same random numbers, and compare each with the first.",
                       PlantCommand::Files::several);
  return command.run(argc, argv, [&](line::ScenarioRunner& runner) {
    return line::compare_plants(runner, command.plants());
  });
}

int sweep_main(int argc, char** argv) {
  PlantCommand command(
      "Simulate every combination of the given values, or each row of a design, on the same random numbers.");
  command.add_sweep();
  return command.run(
      argc, argv, [&](line::ScenarioRunner& runner) { return line::sweep_plant(runner, command.sweep()); });
}

int bottleneck_main(int argc, char** argv) {
  PlantCommand command(
      "Rank the levers by what they gain: 10% off a time, or one more place, worker, pallet or carrier.");
  std::int64_t candidates = 100;
  command.flags().add(
      "--candidates", "N",
      [&](std::string_view text) { candidates = line::parse_count(text, 1, line::limits::count); },
      "Try at most this many cycles, and as many other levers [100]");
  return command.run(
      argc, argv, [&](line::ScenarioRunner& runner) { return line::rank_bottlenecks(runner, candidates); });
}

int optimize_main(int argc, char** argv) {
  const std::vector<Command> commands{
      {"buffers", "Share a number of places among the buffers, for the most throughput", buffers_main},
      {"wip", "Find the least wip_limit that keeps a share of the unlimited rate", wip_main},
      {"stock", "Find a stock's reorder_at and order_up_to of least cost", stock_main},
  };
  const int status = choose(argc, argv, commands);
  return argc > 1 ? status : 2;  // the list alone answers nothing
}

}  // namespace simwarp::cli
