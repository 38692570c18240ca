// How ranks learn of one another's failures, so that none waits for a rank that has given up.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <cstdint>
#include <functional>
#include <string>

namespace simwarp::detail {

/// An exception in a form that can travel.
struct Fault {
  enum class Kind : std::uint8_t { none, input, model, deadlock, other };

  /// What `work` throws, if anything.
  static Fault of(const std::function<void()>& work);

  explicit operator bool() const { return kind != Kind::none; }
  void throw_if_any() const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& kind& text;
  }

  Kind kind = Kind::none;
  std::string text;
};

/// Collective: the fault of the lowest rank that has one.
Fault agree(const Cluster& cluster, const Fault& own);

/// The last agreement of a piece of work. It also answers the agree() of ranks that are still inside it.
Fault agree_at_end(const Cluster& cluster, const Fault& own);

/// Collective: the ranks that give the same `group`, in their present order.
Cluster split(const Cluster& cluster, int group);
Cluster split_by_machine(const Cluster& cluster);

}  // namespace simwarp::detail
