// simwarp phold
#include "models/phold/phold.hpp"

#include "models/cli/command.hpp"

#include <cmath>

namespace simwarp::cli {
namespace {

void check_phold(const phold::Settings& settings) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw InputError(rule);
  };
  require(settings.lps >= 1, "--lps must be 1 or more");
  require(settings.events_per_lp >= 0, "--events-per-lp must be 0 or more");
  require(settings.remote >= 0 && settings.remote <= 1, "--remote must be a share from 0 to 1");
  require(settings.lookahead >= 0 && std::isfinite(settings.lookahead),
          "--lookahead must be finite, and 0 or more");
  require(settings.mean >= 0 && std::isfinite(settings.mean), "--mean must be finite, and 0 or more");
  require(settings.lookahead + settings.mean > 0,
          "--lookahead or --mean must be above 0, or time never passes");
}

}  // namespace

int phold_main(int argc, char** argv) {
  phold::Settings settings;
  Program program{"PHOLD: each event sends one more, after lookahead + exponential(mean), until time 1000."};
  program.flags.add("--lps", settings.lps, "Logical processes");
  program.flags.add("--events-per-lp", settings.events_per_lp, "Events that each starts with");
  program.flags.add("--remote", settings.remote, "Share of events sent to an LP chosen at random");
  program.flags.add("--lookahead", settings.lookahead, "Fixed part of each delay");
  program.flags.add("--mean", settings.mean, "Mean of its exponential part");
  program.flags.add("--declare-lookahead", settings.declare_lookahead, "Tell the kernel the lookahead");
  program.model = [&] {
    check_phold(settings);
    Trial trial = phold::model(settings);
    trial.measure = [](const Results& results, Measurements& figures) {
      figures.add("events", static_cast<double>(results.events_committed));
    };
    return trial;
  };
  return run(argc, argv, program);
}

}  // namespace simwarp::cli
