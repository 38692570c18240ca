// A group of ranks. It keeps <mpi.h> out of models; see <simwarp/mpi.hpp> for programs that own MPI.
#pragma once

#include <simwarp/lp/message/codec.hpp>

#include <functional>
#include <memory>
#include <string>

namespace simwarp {
namespace detail {
struct Communicator;
}

/// A cheap handle. Functions marked collective must be called by all its ranks, in the same order.
class Cluster {
 public:
  /// This process alone, with no need of MPI.
  Cluster() = default;
  explicit Cluster(std::shared_ptr<const detail::Communicator> communicator);

  /// All the ranks that the launcher started. The first call is collective: it starts MPI if nobody has, and
  /// then ends it at exit. Without a launcher it is this process alone. Throws InputError if MPI does not see
  /// the launcher's ranks.
  static Cluster world();

  int rank() const;
  int size() const;

  /// Collective: every rank gets the first rank's value.
  template <class T>
  void broadcast(T& value) const {
    if (size() == 1) return;
    std::string bytes = rank() == 0 ? detail::encode(value) : std::string();
    broadcast_bytes(bytes);
    if (rank() != 0) value = detail::decode<T>(bytes);
  }

  /// Collective: runs `work` on every rank. If it throws on any, all throw the lowest such rank's error.
  void together(const std::function<void()>& work) const;

 private:
  friend struct detail::Communicator;

  void broadcast_bytes(std::string& bytes) const;

  std::shared_ptr<const detail::Communicator> communicator_;
};

}  // namespace simwarp
