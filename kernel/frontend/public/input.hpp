// For input that is too large for each rank to load by itself. Installed as <simwarp/input.hpp>.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/input_file.hpp>
#include <simwarp/detail/kernel/substrate/cluster/input_lines.hpp>
#include <simwarp/detail/kernel/substrate/cluster/pieces.hpp>
#include <simwarp/detail/kernel/substrate/cluster/scratch_memory.hpp>
#include <simwarp/simwarp.hpp>
