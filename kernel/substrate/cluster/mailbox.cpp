#include <simwarp/detail/kernel/substrate/cluster/mailbox.hpp>

#include <simwarp/detail/kernel/substrate/cluster/communicator.hpp>

#include <chrono>
#include <list>
#include <map>
#include <thread>

namespace simwarp::detail {
namespace {

constexpr std::size_t letter_piece = std::size_t{1} << 24;  // a shorter one ends its letter

struct PieceInTransit {
  std::string bytes;
  int rank = 0;
  MPI_Request request = MPI_REQUEST_NULL;

  bool is_through() {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    return done != 0;
  }
};

}  // namespace

struct Mailbox::State {
  MPI_Comm handle = MPI_COMM_NULL;
  std::list<PieceInTransit> leaving;
  std::list<PieceInTransit> arriving;
  std::map<int, std::string> begun;

  void start_receiving() {
    for (;;) {
      int found = 0;
      int size = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, 0, handle, &found, &status);
      if (found == 0) return;
      MPI_Get_count(&status, MPI_BYTE, &size);
      PieceInTransit& piece =
          arriving.emplace_back(PieceInTransit{std::string(size, '\0'), status.MPI_SOURCE});
      MPI_Irecv(piece.bytes.data(), size, MPI_BYTE, piece.rank, 0, handle, &piece.request);
    }
  }
};

Mailbox::Mailbox(const Cluster& cluster) {
  if (cluster.size() == 1) return;
  state_ = std::make_unique<State>();
  MPI_Comm_dup(Communicator::of(cluster).handle, &state_->handle);
}

Mailbox::~Mailbox() {
  int ended = 1;
  if (state_) MPI_Finalized(&ended);
  if (ended == 0) MPI_Comm_free(&state_->handle);
}

void Mailbox::send(int rank, std::string_view bytes) {
  for (std::size_t start = 0; start <= bytes.size(); start += letter_piece) {
    PieceInTransit& piece =
        state_->leaving.emplace_back(PieceInTransit{std::string(bytes.substr(start, letter_piece))});
    MPI_Isend(piece.bytes.data(), static_cast<int>(piece.bytes.size()), MPI_BYTE, rank, 0, state_->handle,
              &piece.request);
  }
}

std::optional<Mailbox::Letter> Mailbox::receive() {
  if (!state_) return {};
  auto& [handle, leaving, arriving, begun] = *state_;
  while (!leaving.empty() && leaving.front().is_through()) leaving.pop_front();
  // A probe that finds nothing may be the one that makes Open MPI look at the network.
  state_->start_receiving();
  if (arriving.empty()) state_->start_receiving();
  while (!arriving.empty() && arriving.front().is_through()) {
    const PieceInTransit piece = std::move(arriving.front());
    arriving.pop_front();
    begun[piece.rank] += piece.bytes;
    if (piece.bytes.size() < letter_piece)
      return Letter{piece.rank, std::move(begun.extract(piece.rank).mapped())};
  }
  return {};
}

void Mailbox::flush() {
  if (!state_) return;
  for (PieceInTransit& piece : state_->leaving) wait_politely(piece.request);
  state_->leaving.clear();
}

void Patience::wait() {
  constexpr int eager_tries = 2000;
  constexpr int most_tries = 2 * eager_tries;
  tries_ = std::min(tries_ + 1, most_tries);
  if (tries_ < eager_tries) {
    std::this_thread::yield();
  } else {
    std::this_thread::sleep_for(std::chrono::microseconds(tries_ < most_tries ? 100 : 1000));
  }
}

int ranks_on_this_machine(const Cluster& cluster) {
  return cluster.size() == 1 ? 1 : Communicator::of(cluster).ranks_on_this_machine;
}

}  // namespace simwarp::detail
