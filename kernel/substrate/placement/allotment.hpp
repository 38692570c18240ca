// Which rank each run of a model's LPs starts on.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>
#include <simwarp/detail/kernel/substrate/model/model.hpp>

#include <cstdint>
#include <vector>

namespace simwarp::detail {

struct Allotment {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& ranks& run_bits;
  }

  std::vector<int> ranks;  // by run; empty if equal blocks of ids do as well, which need no table
  unsigned run_bits = 0;
};

Allotment allot(const Model& model, int ranks);

/// Collective, with the same result. Of a neighbourhood, each rank asks about its share of the sample, and
/// only the first holds all of that.
Allotment allot_together(const Model& model, const Cluster& cluster);

/// Throws InputError for a link to an LP that does not exist.
Graph::Neighbourhood neighbourhood_of(const Model& model, LpId lp);

}  // namespace simwarp::detail
