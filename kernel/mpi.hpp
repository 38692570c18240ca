// For programs that start MPI themselves. Installed as <simwarp/mpi.hpp>.
#pragma once

#include <simwarp/kernel/cluster/cluster.hpp>

#include <mpi.h>

namespace simwarp {

/// Collective. simwarp works on a duplicate, so `communicator` stays free for the program's own traffic.
Cluster cluster_of(MPI_Comm communicator);

}  // namespace simwarp
