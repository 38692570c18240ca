// Device automata, after the MISS simulation system. Installed as <simwarp/devices.hpp>.
#pragma once

#include <simwarp/lp/devices/device.hpp>
#include <simwarp/lp/devices/fields.hpp>
#include <simwarp/lp/devices/signal.hpp>
#include <simwarp/lp/devices/tree.hpp>
#include <simwarp/simwarp.hpp>
