// Findings as one HTML file that needs no network: the data that the scripts in this folder lay out.
#pragma once

#include <simwarp/simwarp.hpp>

#include <iosfwd>
#include <optional>
#include <string_view>

#include "models/line/questions/scenario_runner.hpp"
#include "models/line/reports/page/recording.hpp"

namespace simwarp::line {

/// What the subject's first run must record for the page.
void watch_for_page(RunSettings& settings);

/// Collective. It repeats the subject's first run to record a stretch, which it picks itself if none is
/// given.
Recording record_for_page(const Findings& findings, const ScenarioRunner& runner,
                          std::optional<Stretch> wanted);

/// On the first rank.
void write_page(std::ostream& out, const Findings& findings, const ScenarioRunner& runner,
                std::string_view command, const Recording& recording);

}  // namespace simwarp::line
