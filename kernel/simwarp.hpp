// All that a model needs. Installed as <simwarp/simwarp.hpp>.
#pragma once

#include <simwarp/kernel/program/program.hpp>
#include <simwarp/kernel/simulate.hpp>
#include <simwarp/lp/drawing/random.hpp>
#include <simwarp/lp/errors.hpp>
#include <simwarp/lp/logical_process.hpp>
#include <simwarp/lp/message/inbox.hpp>
#include <simwarp/lp/message/send.hpp>
#include <simwarp/lp/output.hpp>
#include <simwarp/lp/process/coroutine.hpp>
#include <simwarp/lp/process/inner.hpp>
#include <simwarp/lp/process/remote.hpp>
#include <simwarp/lp/process/sequencing.hpp>
#include <simwarp/lp/process/spawn.hpp>
#include <simwarp/lp/simset.hpp>
#include <simwarp/lp/statistics/statistics.hpp>
#include <simwarp/lp/waiting/bin.hpp>
#include <simwarp/lp/waiting/combined.hpp>
#include <simwarp/lp/waiting/condition.hpp>
#include <simwarp/lp/waiting/filter_store.hpp>
#include <simwarp/lp/waiting/join.hpp>
#include <simwarp/lp/waiting/resource.hpp>
#include <simwarp/lp/waiting/store.hpp>
#include <simwarp/lp/waiting/wait_queue.hpp>
