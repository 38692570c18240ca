// Letters of any size between the ranks of a cluster. Nothing here waits, so it can be used during a run.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <memory>
#include <optional>
#include <string>

namespace simwarp::detail {

/// Letters from one rank arrive in the order they were sent.
class Mailbox {
 public:
  /// Collective, as it keeps its traffic on a communicator of its own.
  explicit Mailbox(const Cluster& cluster);
  ~Mailbox();
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;

  struct Letter {
    int sender;
    std::string bytes;
  };

  void send(int rank, std::string_view bytes);
  std::optional<Letter> receive();

  /// Waits until all that was sent has left.
  void flush();

 private:
  struct State;
  std::unique_ptr<State> state_;  // null for a rank that is alone
};

/// For a loop that polls: first yields the core, then sleeps.
class Patience {
 public:
  void wait();
  void reset() { tries_ = 0; }

 private:
  int tries_ = 0;
};

int ranks_on_this_machine(const Cluster& cluster);

}  // namespace simwarp::detail
