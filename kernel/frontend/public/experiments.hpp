// For experiments and reports beyond those of run(). Installed as <simwarp/experiments.hpp>.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/experiment.hpp>
#include <simwarp/detail/kernel/frontend/experiment/spool.hpp>
#include <simwarp/detail/kernel/frontend/experiment/sweep.hpp>
#include <simwarp/detail/kernel/frontend/experiment/warmup.hpp>
#include <simwarp/detail/kernel/frontend/program/duration.hpp>
#include <simwarp/detail/kernel/frontend/program/session.hpp>
#include <simwarp/detail/kernel/frontend/program/tidy_csv.hpp>
#include <simwarp/simwarp.hpp>
