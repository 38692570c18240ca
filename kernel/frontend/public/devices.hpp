// Device automata, after the MISS simulation system. Installed as <simwarp/devices.hpp>.
#pragma once

#include <simwarp/detail/lp/devices/device.hpp>
#include <simwarp/detail/lp/devices/fields.hpp>
#include <simwarp/detail/lp/devices/signal.hpp>
#include <simwarp/detail/lp/devices/tree.hpp>
#include <simwarp/simwarp.hpp>
