#include <simwarp/detail/kernel/substrate/cluster/agreement.hpp>

#include <simwarp/detail/kernel/substrate/cluster/communicator.hpp>
#include <simwarp/detail/kernel/substrate/model/outcome.hpp>

#include <array>

namespace simwarp {
namespace detail {
namespace {

std::array<int, 2> least_over_ranks(const Cluster& cluster, std::array<int, 2> values) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, values.data(), 2, MPI_INT, MPI_MIN, Communicator::of(cluster).handle,
                 &request);
  wait_politely(request);
  return values;
}

struct Agreement {
  Fault fault;
  bool all_at_end;
};

Agreement agreement_round(const Cluster& cluster, const Fault& own, bool at_end) {
  if (cluster.size() == 1) return {own, true};
  const auto [failed_rank, all_at_end] =
      least_over_ranks(cluster, {own ? cluster.rank() : cluster.size(), at_end ? 1 : 0});
  if (failed_rank == cluster.size()) return {{}, all_at_end == 1};
  std::string bytes = encode(own);
  Communicator::of(cluster).broadcast(bytes, failed_rank);
  return {decode<Fault>(bytes), all_at_end == 1};
}

}  // namespace

Fault Fault::of(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const DeadlockError& error) {
    return {Kind::deadlock, error.what()};
  } catch (...) {
    auto [kind, text] = Failure::from_current_exception();
    if (kind == Failure::Kind::input) return {Kind::input, std::move(text)};
    return {kind == Failure::Kind::model ? Kind::model : Kind::other, std::move(text)};
  }
}

void Fault::throw_if_any() const {
  switch (kind) {
    case Kind::input: throw InputError(text);
    case Kind::model: throw ModelError(text);
    case Kind::deadlock: throw DeadlockError(text);
    case Kind::other: throw Error(text);
    case Kind::none: break;
  }
}

Fault agree(const Cluster& cluster, const Fault& own) { return agreement_round(cluster, own, false).fault; }

Fault agree_at_end(const Cluster& cluster, const Fault& own) {
  for (;;) {
    const Agreement agreement = agreement_round(cluster, own, true);
    if (agreement.all_at_end) return agreement.fault;
  }
}

Cluster split(const Cluster& cluster, int group) {
  if (cluster.size() == 1) return cluster;
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(Communicator::of(cluster).handle, group, cluster.rank(), &part);
  return Cluster(std::make_shared<Communicator>(part));
}

Cluster split_by_machine(const Cluster& cluster) {
  if (cluster.size() == 1) return cluster;
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split_type(Communicator::of(cluster).handle, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &part);
  return Cluster(std::make_shared<Communicator>(part));
}

}  // namespace detail

void Cluster::together(const std::function<void()>& work) const {
  detail::agree(*this, detail::Fault::of(work)).throw_if_any();
}

}  // namespace simwarp
