// Small parts for models that are tuned for speed or size. They are apart, so that their names are asked for.
#pragma once

#include <simwarp/detail/lp/base/fifo.hpp>
#include <simwarp/detail/lp/process/method_process.hpp>
#include <simwarp/detail/lp/toolkit/gauge.hpp>
#include <simwarp/detail/lp/toolkit/instant_end.hpp>
#include <simwarp/detail/lp/toolkit/percentiles.hpp>
#include <simwarp/detail/lp/toolkit/token_pool.hpp>
#include <simwarp/simwarp.hpp>

namespace simwarp {

using detail::Fifo;
using detail::MethodProcess;

}  // namespace simwarp
