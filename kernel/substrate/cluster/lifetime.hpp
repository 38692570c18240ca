// Starts MPI for a program that does not, and ends it so that one rank's exit never leaves the others
// waiting.
#pragma once

namespace simwarp::detail {

/// Returns whether MPI is running; a process that no launcher started does without. Throws InputError if MPI
/// has not found all the ranks that the launcher started.
bool start_mpi_if_launched();

bool mpi_has_ended();

/// While one exists, the other ranks count on this one, and exit() ends the whole job.
class CollectiveWork {
 public:
  CollectiveWork();
  ~CollectiveWork();
  CollectiveWork(const CollectiveWork&) = delete;
  CollectiveWork& operator=(const CollectiveWork&) = delete;
};

/// All ranks have this status, so one that exits with it may wait for the others however long they take.
void note_agreed_status(int status);

}  // namespace simwarp::detail
