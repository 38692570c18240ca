// A group of ranks. It keeps <mpi.h> out of models; see <simwarp/mpi.hpp> for programs that own MPI.
#pragma once

#include <simwarp/detail/lp/message/codec.hpp>

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <vector>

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

  /// Collective: every rank gets the value of each, by rank. Up to 2 GB in all, like the next.
  template <class T>
  std::vector<T> gather_all(const T& own) const {
    return decoded<T>(gather_bytes([&] { return detail::encode(own); }));
  }

  /// Collective: sends a value to each rank, and returns those that came, by sender.
  template <class T>
  std::vector<T> exchange(const std::vector<T>& to_each) const {
    return decoded<T>(
        exchange_bytes(to_each.size(), [&](std::size_t rank) { return detail::encode<T>(to_each[rank]); }));
  }

  /// Collective: runs `work` on every rank. If it throws on any, all throw the lowest such rank's error.
  void together(const std::function<void()>& work) const;

  /// Collective: every rank gets what `load` returns, which lasts until the program ends. Where it is safe,
  /// only one rank of a machine calls `load`, and the others read its memory, and hold only the pages that
  /// they use. So `load` must give the same on every rank, and change nothing else.
  template <std::invocable Load>
  const std::invoke_result_t<Load>& load_shared(Load load) const {
    using Loaded = std::invoke_result_t<Load>;
    return *static_cast<const Loaded*>(load_shared_object([&load] { return new Loaded(load()); }));
  }

 private:
  friend struct detail::Communicator;

  template <class T>
  static std::vector<T> decoded(const std::vector<std::string>& encoded) {
    std::vector<T> values;
    values.reserve(encoded.size());
    for (const std::string& bytes : encoded) values.push_back(detail::decode<T>(bytes));
    return values;
  }

  void broadcast_bytes(std::string& bytes) const;
  std::vector<std::string> gather_bytes(const std::function<std::string()>& make) const;
  std::vector<std::string> exchange_bytes(std::size_t values,
                                          const std::function<std::string(std::size_t)>& make) const;
  const void* load_shared_object(const std::function<const void*()>& load) const;

  std::shared_ptr<const detail::Communicator> communicator_;
};

}  // namespace simwarp
