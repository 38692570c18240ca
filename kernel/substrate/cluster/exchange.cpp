// The collective calls of a Cluster in which all ranks send.
#include <simwarp/detail/kernel/substrate/cluster/communicator.hpp>
#include <simwarp/detail/lp/base/errors.hpp>

#include <climits>
#include <numeric>

namespace simwarp {
namespace {

/// Runs of bytes from or for each rank, end to end.
struct Parcels {
  explicit Parcels(int ranks) : lengths(static_cast<std::size_t>(ranks)), starts(lengths.size()) {}

  void find_starts() {
    require_countable(std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}));
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
    bytes.resize(static_cast<std::size_t>(starts.back()) + static_cast<std::size_t>(lengths.back()));
  }

  std::vector<std::string> split() const {
    std::vector<std::string> parts;
    parts.reserve(lengths.size());
    for (std::size_t rank = 0; rank < lengths.size(); ++rank)
      parts.push_back(bytes.substr(starts[rank], lengths[rank]));
    return parts;
  }

  static int require_countable(std::size_t size) {
    if (size > INT_MAX) throw Error("a rank can send or get at most 2 GB in one collective call");
    return static_cast<int>(size);
  }

  std::vector<int> lengths, starts;
  std::string bytes;
};

}  // namespace

std::vector<std::string> Cluster::gather_bytes(const std::function<std::string()>& make) const {
  std::string own;
  int length = 0;
  together([&] {
    own = make();
    length = Parcels::require_countable(own.size());
  });
  if (size() == 1) return {std::move(own)};
  Parcels all(size());
  MPI_Allgather(&length, 1, MPI_INT, all.lengths.data(), 1, MPI_INT, communicator_->handle);
  together([&] { all.find_starts(); });
  MPI_Allgatherv(own.data(), length, MPI_BYTE, all.bytes.data(), all.lengths.data(), all.starts.data(),
                 MPI_BYTE, communicator_->handle);
  return all.split();
}

std::vector<std::string> Cluster::exchange_bytes(std::size_t values,
                                                 const std::function<std::string(std::size_t)>& make) const {
  Parcels out(size());
  Parcels in(size());
  together([&] {
    if (values != out.lengths.size()) throw Error("exchange() takes one value for each rank");
    for (std::size_t rank = 0; rank < values; ++rank) {
      const std::string bytes = make(rank);
      out.lengths[rank] = Parcels::require_countable(bytes.size());
      out.bytes += bytes;
    }
    out.find_starts();
  });
  if (size() == 1) return out.split();
  MPI_Alltoall(out.lengths.data(), 1, MPI_INT, in.lengths.data(), 1, MPI_INT, communicator_->handle);
  together([&] { in.find_starts(); });
  MPI_Alltoallv(out.bytes.data(), out.lengths.data(), out.starts.data(), MPI_BYTE, in.bytes.data(),
                in.lengths.data(), in.starts.data(), MPI_BYTE, communicator_->handle);
  return in.split();
}

}  // namespace simwarp
