// For experiments and reports beyond those of run(). Installed as <simwarp/experiments.hpp>.
#pragma once

#include <simwarp/kernel/experiment/experiment.hpp>
#include <simwarp/kernel/experiment/spool.hpp>
#include <simwarp/kernel/experiment/sweep.hpp>
#include <simwarp/kernel/experiment/warmup.hpp>
#include <simwarp/kernel/program/session.hpp>
#include <simwarp/kernel/program/tidy_csv.hpp>
#include <simwarp/kernel/simwarp.hpp>
