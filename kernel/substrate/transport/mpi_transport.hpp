// The transport over MPI.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>
#include <simwarp/detail/kernel/substrate/transport/transport.hpp>

#include <memory>

namespace simwarp::detail {

/// Collective, and so is its destruction, by which time every batch must have been received.
std::unique_ptr<Transport> make_mpi_transport(const Cluster& cluster);

}  // namespace simwarp::detail
