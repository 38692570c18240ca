// For programs that start MPI themselves. Installed as <simwarp/mpi.hpp>.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster_of.hpp>
