// The MPI communicator behind a Cluster.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <mpi.h>

#include <vector>

namespace simwarp::detail {

/// Owns its communicator, so that our traffic never meets that of a program that owns MPI.
struct Communicator {
  explicit Communicator(MPI_Comm owned);
  ~Communicator();
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  /// Only for a cluster of more than one rank.
  static const Communicator& of(const Cluster& cluster) { return *cluster.communicator_; }

  /// Collective: every rank gets the bytes of `root`, however many.
  void broadcast(std::string& bytes, int root) const;

  /// Collective: the first rank gets the bytes of each, up to 2 GB in all, and the others nothing. Without
  /// the memory for that it ends the job, as the others could not be told.
  std::vector<std::string> gather(const std::string& own) const noexcept;

  MPI_Comm handle;
  int rank = 0;
  int size = 1;
  int ranks_on_this_machine = 1;
  mutable bool has_like_ranks = false;  // as far as is known
};

/// Waits without holding on to the core, which a rank that still works may need.
void wait_politely(MPI_Request& request);

}  // namespace simwarp::detail
