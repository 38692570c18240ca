// Shares the work of loading among the cores of a machine's ranks.
#pragma once

#include <cstddef>
#include <functional>

namespace simwarp {

/// Calls `work` for each piece from 0 to `pieces` - 1. Within Cluster::load_shared() it does so on as many
/// threads as ranks wait for that input, and elsewhere in turn. So a piece may change only what is its own.
/// If some throw, it throws the error of the first, and later ones may have been left out.
///
/// Make the pieces by the size of the input, not by the number of ranks, or a checkpoint fits no other
/// number.
void for_each_piece(std::size_t pieces, const std::function<void(std::size_t)>& work);

}  // namespace simwarp
