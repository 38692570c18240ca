// Request and reply, and broadcasts. They are apart, so that their names are asked for.
#pragma once

#include <simwarp/detail/lp/message/broadcast.hpp>
#include <simwarp/detail/lp/waiting/ask.hpp>
#include <simwarp/simwarp.hpp>
