// Batches and votes among the ranks of one machine, through an MPI-3 window of shared memory.
#pragma once

#include <simwarp/detail/kernel/substrate/transport/ring.hpp>
#include <simwarp/detail/kernel/substrate/transport/vote.hpp>

#include <mpi.h>

#include <string_view>
#include <vector>

namespace simwarp::detail {

class SharedMemory {
 public:
  /// Both are collective. Where MPI has no such memory to give, it reaches no other rank.
  explicit SharedMemory(MPI_Comm all);
  ~SharedMemory();
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;

  bool reaches_all() const { return reaches_all_; }

  /// Returns false for a rank that it does not reach.
  bool send(int rank, std::string_view batch);
  std::string_view receive();

  // Only if it reaches all.
  void start_sum(const Vote& own);
  const Vote* sum();

 private:
  struct Ballot;

  bool open_window();
  Ballot& ballot_of(std::size_t member) const;

  MPI_Comm group_ = MPI_COMM_NULL;
  MPI_Win window_ = MPI_WIN_NULL;
  bool reaches_all_ = false;
  std::size_t own_place_ = 0;
  std::vector<int> members_;  // their ranks, rising
  std::vector<char*> segments_;

  std::vector<RingWriter> writers_;  // by member
  std::vector<RingReader> readers_;  // of the others
  bool is_behind_ = false;
  std::size_t next_reader_ = 0;
  RingReader* unreleased_ = nullptr;

  std::uint64_t round_ = 0;
  std::size_t votes_read_ = 0;
  Vote sum_;
};

}  // namespace simwarp::detail
