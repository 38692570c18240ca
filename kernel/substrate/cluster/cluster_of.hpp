// A Cluster from a communicator of the program's own.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <mpi.h>

namespace simwarp {

/// Collective. simwarp works on a duplicate, so `communicator` stays free for the program's own traffic.
Cluster cluster_of(MPI_Comm communicator);

}  // namespace simwarp
