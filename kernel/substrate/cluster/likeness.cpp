#include <simwarp/detail/kernel/substrate/cluster/likeness.hpp>

#include <simwarp/detail/kernel/substrate/cluster/communicator.hpp>
#include <simwarp/detail/kernel/substrate/system/fixed_addresses.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/base/hash.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdlib>

namespace simwarp::detail {

// Two versions of a function may differ in only one result in a thousand.
std::uint64_t maths_fingerprint() {
  constexpr std::uint64_t samples = 8192;
  std::uint64_t fingerprint = 0;
  for (std::uint64_t sample = 1; sample <= samples; ++sample) {
    const volatile double kept = static_cast<double>(scramble(sample) >> 11) * 0x1p-53;  // from the compiler
    const double unit = kept;
    for (const double result :
         {std::log(unit), std::exp(16 * unit - 8), std::pow(8 * unit, 1.7), std::log1p(unit),
          std::sin(8 * unit), std::cos(7 * unit), std::atan(4 * unit)}) {
      fingerprint = fold(fingerprint, std::bit_cast<std::uint64_t>(result));
    }
  }
  return scramble(fingerprint);
}

void require_like_ranks(const Cluster& cluster) {
  if (cluster.size() == 1 || Communicator::of(cluster).has_like_ranks) return;
  static const std::array own{program_fingerprint(), maths_fingerprint()};
  auto first = own;
  cluster.broadcast(first);
  cluster.together([&] {
    if (own == first || std::getenv("SIMWARP_UNLIKE_RANKS") != nullptr) return;
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    throw Error(fmt::format(
        "rank {} on {} {}, so the results would depend on the ranks. {}, or set SIMWARP_UNLIKE_RANKS=1 to "
        "run all the same",
        cluster.rank(), host.data(),
        own[0] != first[0] ? "runs another build of the program than rank 0"
                           : "rounds log, exp or the like otherwise than rank 0",
        own[0] != first[0]
            ? "Use one binary"
            : "Use like nodes and one C library, try GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2"));
  });
  Communicator::of(cluster).has_like_ranks = true;
}

}  // namespace simwarp::detail
