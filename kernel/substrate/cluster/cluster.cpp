#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>

#include <simwarp/detail/kernel/substrate/cluster/cluster_of.hpp>
#include <simwarp/detail/kernel/substrate/cluster/communicator.hpp>
#include <simwarp/detail/kernel/substrate/cluster/lifetime.hpp>
#include <simwarp/detail/kernel/substrate/cluster/mailbox.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>

#include <algorithm>
#include <numeric>

namespace simwarp {
namespace {

Cluster join_world() {
  const detail::InputArena::Scope in_kernel(detail::InputArena::Phase::kernel);
  return detail::start_mpi_if_launched() ? cluster_of(MPI_COMM_WORLD) : Cluster();
}

}  // namespace

detail::Communicator::Communicator(MPI_Comm owned) : handle(owned) {
  MPI_Comm_rank(handle, &rank);
  MPI_Comm_size(handle, &size);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(handle, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &ranks_on_this_machine);
  MPI_Comm_free(&machine);
}

detail::Communicator::~Communicator() {
  if (!mpi_has_ended()) MPI_Comm_free(&handle);
}

void detail::wait_politely(MPI_Request& request) {
  for (Patience patience;; patience.wait()) {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return;
  }
}

Cluster cluster_of(MPI_Comm communicator) {
  const detail::InputArena::Scope in_kernel(detail::InputArena::Phase::kernel);
  MPI_Comm duplicate = MPI_COMM_NULL;
  MPI_Comm_dup(communicator, &duplicate);
  return Cluster(std::make_shared<detail::Communicator>(duplicate));
}

Cluster::Cluster(std::shared_ptr<const detail::Communicator> communicator)
    : communicator_(std::move(communicator)) {}

Cluster Cluster::world() {
  static const Cluster world = join_world();
  return world;
}

int Cluster::rank() const { return communicator_ ? communicator_->rank : 0; }

int Cluster::size() const { return communicator_ ? communicator_->size : 1; }

void Cluster::broadcast_bytes(std::string& bytes) const { communicator_->broadcast(bytes, 0); }

void detail::Communicator::broadcast(std::string& bytes, int root) const {
  std::uint64_t length = bytes.size();
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibcast(&length, 1, MPI_UINT64_T, root, handle, &request);
  detail::wait_politely(request);
  bytes.resize(length);
  constexpr std::size_t piece = std::size_t{1} << 30;  // MPI counts in int
  for (std::size_t done = 0; done < length; done += piece) {
    MPI_Bcast(bytes.data() + done, static_cast<int>(std::min(piece, length - done)), MPI_BYTE, root, handle);
  }
}

std::vector<std::string> detail::Communicator::gather(const std::string& own) const noexcept {
  const int length = static_cast<int>(own.size());
  std::vector<int> lengths(rank == 0 ? static_cast<std::size_t>(size) : 0);
  MPI_Gather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, 0, handle);
  std::vector<int> starts(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
  std::string all(static_cast<std::size_t>(starts.back()), '\0');
  MPI_Gatherv(own.data(), length, MPI_BYTE, all.data(), lengths.data(), starts.data(), MPI_BYTE, 0, handle);
  std::vector<std::string> parts;
  parts.reserve(lengths.size());
  for (std::size_t from = 0; from < lengths.size(); ++from)
    parts.push_back(all.substr(starts[from], lengths[from]));
  return parts;
}

}  // namespace simwarp
