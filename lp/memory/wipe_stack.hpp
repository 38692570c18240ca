// A copy of a struct takes its unused bytes along. Old pointers in those would keep an LP from being moved or
// stored, so the kernel clears what MPI and the output leave on the stack before the model's code runs there.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>

namespace simwarp::detail {

constexpr std::size_t depth_of_mpi = std::size_t{64} << 10;
constexpr std::size_t depth_of_mail = std::size_t{4} << 10;

/// Below the caller's frame.
template <std::size_t Bytes>
[[gnu::noinline]] void wipe_stack() {
  std::array<char, Bytes> below;
  explicit_bzero(below.data(), below.size());
}

}  // namespace simwarp::detail
