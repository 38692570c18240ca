#include <simwarp/detail/kernel/substrate/transport/mpi_transport.hpp>

#include <simwarp/detail/kernel/substrate/cluster/communicator.hpp>
#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/kernel/substrate/transport/shared_memory.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

namespace simwarp::detail {
namespace {

void add_votes(void* from, void* into, int* count, MPI_Datatype* /*type*/) {
  for (std::size_t offset = 0; offset < *count * sizeof(Vote); offset += sizeof(Vote)) {
    std::array<Vote, 2> votes;  // MPI's buffers of bytes need not be aligned
    std::memcpy(&votes[0], static_cast<char*>(into) + offset, sizeof(Vote));
    std::memcpy(&votes[1], static_cast<char*>(from) + offset, sizeof(Vote));
    votes[0].add(votes[1]);
    std::memcpy(static_cast<char*>(into) + offset, &votes[0], sizeof(Vote));
  }
}

/// Batches to other machines travel in frames that fit the receives posted in advance, so MPI's limit on
/// counts is never near.
class MpiTransport final : public Transport {
 public:
  explicit MpiTransport(const Communicator& communicator)
      : communicator_(communicator), near_(communicator.handle) {
    MPI_Comm_dup(communicator.handle, &handle_);
    MPI_Type_contiguous(sizeof(Vote), MPI_BYTE, &vote_type_);
    MPI_Type_commit(&vote_type_);
    MPI_Op_create(add_votes, 1, &vote_sum_);
    for (Frame& frame : inbound_) {
      frame.bytes.resize(frame_size + padding);
      MPI_Recv_init(frame.bytes.data(), frame_size, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, handle_,
                    &frame.request);
      MPI_Start(&frame.request);
    }
  }

  ~MpiTransport() override {
    repost();
    for (Frame& frame : outbound_) wait_politely(frame.request);
    for (Frame& frame : inbound_) {
      MPI_Cancel(&frame.request);
      MPI_Wait(&frame.request, MPI_STATUS_IGNORE);
      MPI_Request_free(&frame.request);
    }
    MPI_Op_free(&vote_sum_);
    MPI_Type_free(&vote_type_);
    MPI_Comm_free(&handle_);
  }

  int rank() const override { return communicator_.rank; }
  int size() const override { return communicator_.size; }
  int ranks_on_this_machine() const override { return communicator_.ranks_on_this_machine; }
  bool all_are_near() const override { return near_.reaches_all(); }

  void send(int rank, std::string_view batch) override {
    try {
      if (!near_.send(rank, batch)) send_frames(rank, batch);
    } catch (const std::bad_alloc&) {
      give_up();
    }
  }

  std::string_view receive() override {
    try {
      const std::string_view batch = near_.receive();
      return !batch.empty() || near_.reaches_all() ? batch : receive_frames();
    } catch (const std::bad_alloc&) {
      give_up();
    }
  }

  void start_sum(const Vote& own) override {
    if (near_.reaches_all()) return near_.start_sum(own);
    own_vote_ = own;
    MPI_Iallreduce(&own_vote_, &sum_, 1, vote_type_, vote_sum_, handle_, &summing_);
  }

  const Vote* sum() override {
    if (near_.reaches_all()) return near_.sum();
    int done = 0;
    MPI_Test(&summing_, &done, MPI_STATUS_IGNORE);
    return done != 0 ? &sum_ : nullptr;
  }

  double clock() override { return wall_clock(); }

  // A short wait is not worth a system call, unless another rank is waiting for this core.
  void idle(double seconds) override {
    if (crowded_ || seconds > 20e-6) std::this_thread::yield();
  }

 private:
  static constexpr int frame_size = 1 << 16;
  static constexpr std::size_t most_outbound = 256;  // MPI slows down with many open requests
  enum Tag : int { last_frame, more_follows };

  struct Frame {
    std::vector<char> bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  struct Unsent {
    int rank;
    Tag tag;
    std::vector<char> bytes;
  };

  void send_frames(int rank, std::string_view batch) {
    while (!batch.empty()) {
      const std::string_view part = batch.substr(0, frame_size);
      batch.remove_prefix(part.size());
      waiting_.push_back({rank, batch.empty() ? last_frame : more_follows, take_spare()});
      waiting_.back().bytes.assign(part.begin(), part.end());
    }
    move_outbound();
  }

  std::string_view receive_frames() {
    if (!waiting_.empty()) move_outbound();
    if (!whole_.empty()) whole_ = std::vector<char>();
    for (;;) {
      repost();
      Frame& frame = inbound_[oldest_];
      int arrived = 0;
      MPI_Status status;
      MPI_Test(&frame.request, &arrived, &status);
      if (arrived == 0) return {};
      oldest_is_read_ = true;
      int size = 0;
      MPI_Get_count(&status, MPI_BYTE, &size);
      const std::string_view part(frame.bytes.data(), static_cast<std::size_t>(size));
      if (status.MPI_TAG == last_frame && !partial_.contains(status.MPI_SOURCE)) return part;

      std::vector<char>& parts = partial_[status.MPI_SOURCE];
      parts.insert(parts.end(), part.begin(), part.end() + (status.MPI_TAG == last_frame ? padding : 0));
      if (status.MPI_TAG == last_frame) {
        whole_ = std::move(partial_.extract(status.MPI_SOURCE).mapped());
        return {whole_.data(), whole_.size() - padding};
      }
    }
  }

  // With a batch half sent or half read, the ranks can no longer agree on an end.
  [[noreturn]] void give_up() const {
    std::fputs("simwarp: a rank ran out of memory while passing messages\n", stderr);
    MPI_Abort(handle_, 1);
    std::abort();
  }

  void repost() {
    if (!std::exchange(oldest_is_read_, false)) return;
    MPI_Start(&inbound_[oldest_].request);
    oldest_ = (oldest_ + 1) % inbound_.size();
  }

  std::vector<char> take_spare() {
    if (spare_.empty()) return {};
    std::vector<char> bytes = std::move(spare_.back());
    spare_.pop_back();
    return bytes;
  }

  void move_outbound() {
    for (int done = 1; !outbound_.empty(); outbound_.pop_front()) {
      MPI_Test(&outbound_.front().request, &done, MPI_STATUS_IGNORE);
      if (done == 0) break;
      if (spare_.size() < 16) spare_.push_back(std::move(outbound_.front().bytes));
    }
    for (; !waiting_.empty() && outbound_.size() < most_outbound; waiting_.pop_front()) {
      Unsent& next = waiting_.front();
      Frame& frame = outbound_.emplace_back(Frame{std::move(next.bytes)});
      MPI_Isend(frame.bytes.data(), static_cast<int>(frame.bytes.size()), MPI_BYTE, next.rank, next.tag,
                handle_, &frame.request);
    }
  }

  const Communicator& communicator_;
  const bool crowded_ = communicator_.ranks_on_this_machine >
                        static_cast<int>(std::thread::hardware_concurrency());
  MPI_Comm handle_ = MPI_COMM_NULL;
  SharedMemory near_;

  std::array<Frame, 8> inbound_;  // MPI fills them in the order in which they were posted
  std::size_t oldest_ = 0;
  bool oldest_is_read_ = false;
  std::unordered_map<int, std::vector<char>> partial_;
  std::vector<char> whole_;

  std::deque<Unsent> waiting_;
  std::deque<Frame> outbound_;
  std::vector<std::vector<char>> spare_;

  MPI_Datatype vote_type_ = MPI_DATATYPE_NULL;
  MPI_Op vote_sum_ = MPI_OP_NULL;
  MPI_Request summing_ = MPI_REQUEST_NULL;
  Vote own_vote_;
  Vote sum_;
};

}  // namespace

std::unique_ptr<Transport> make_mpi_transport(const Cluster& cluster) {
  return std::make_unique<MpiTransport>(Communicator::of(cluster));
}

}  // namespace simwarp::detail
