// All that Time Warp needs of a network. MPI is one; the tests have another, with many ranks in one process.
#pragma once

#include <simwarp/detail/kernel/substrate/transport/vote.hpp>

#include <cstddef>
#include <string_view>

namespace simwarp::detail {

/// No call blocks.
class Transport {
 public:
  /// This many bytes past the end of a received batch may be read.
  static constexpr std::size_t padding = 64;

  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual int ranks_on_this_machine() const = 0;

  /// Whether a batch to any rank costs no more than a few steps. All ranks give the same answer.
  virtual bool all_are_near() const = 0;

  /// Batches of any size arrive whole, and in order from one rank to another.
  virtual void send(int rank, std::string_view batch) = 0;

  /// The next batch, aligned to 8 bytes and valid until the next call; empty if there is none.
  virtual std::string_view receive() = 0;

  virtual void start_sum(const Vote& own) = 0;
  /// Null until all ranks' votes are in. All ranks get the very same sum.
  virtual const Vote* sum() = 0;

  /// In seconds. All tuning goes by this clock, so that a simulated run repeats exactly.
  virtual double clock() = 0;

  /// The rank has had nothing to do for `seconds`.
  virtual void idle(double seconds) = 0;
};

}  // namespace simwarp::detail
