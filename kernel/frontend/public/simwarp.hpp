// All that a model needs. Installed as <simwarp/simwarp.hpp>.
#pragma once

#include <simwarp/detail/kernel/frontend/program/program.hpp>
#include <simwarp/detail/kernel/frontend/simulate/simulate.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/drawing/random.hpp>
#include <simwarp/detail/lp/message/output.hpp>
#include <simwarp/detail/lp/message/remote.hpp>
#include <simwarp/detail/lp/message/send.hpp>
#include <simwarp/detail/lp/process/coroutine.hpp>
#include <simwarp/detail/lp/process/inner.hpp>
#include <simwarp/detail/lp/process/logical_process.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>
#include <simwarp/detail/lp/process/simset.hpp>
#include <simwarp/detail/lp/process/spawn.hpp>
#include <simwarp/detail/lp/statistics/statistics.hpp>
#include <simwarp/detail/lp/waiting/bin.hpp>
#include <simwarp/detail/lp/waiting/combined.hpp>
#include <simwarp/detail/lp/waiting/condition.hpp>
#include <simwarp/detail/lp/waiting/filter_store.hpp>
#include <simwarp/detail/lp/waiting/inbox.hpp>
#include <simwarp/detail/lp/waiting/join.hpp>
#include <simwarp/detail/lp/waiting/resource.hpp>
#include <simwarp/detail/lp/waiting/store.hpp>
#include <simwarp/detail/lp/waiting/wait_queue.hpp>
