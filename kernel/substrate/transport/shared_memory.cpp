#include <simwarp/detail/kernel/substrate/transport/shared_memory.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace simwarp::detail {
namespace {

/// The ranks of a machine, or groups of as many as SIMWARP_SHARING_RANKS allows.
MPI_Comm sharing_group(MPI_Comm all) {
  const char* setting = std::getenv("SIMWARP_SHARING_RANKS");
  int most = setting != nullptr ? std::max(std::atoi(setting), 1) : INT_MAX;
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT, MPI_MIN, all);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(all, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  if (most == INT_MAX) return machine;
  int place = 0;
  MPI_Comm_rank(machine, &place);
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(machine, place / most, 0, &group);
  MPI_Comm_free(&machine);
  return group;
}

}  // namespace

/// A rank has two, for odd and even rounds: nobody can be two rounds ahead of a rank that still reads.
struct alignas(SharedRing::line) SharedMemory::Ballot {
  std::uint64_t round;
  Vote vote;
};

SharedMemory::SharedMemory(MPI_Comm all) : group_(sharing_group(all)) {
  int rank = 0;
  int ranks = 0;
  int members = 0;
  MPI_Comm_rank(all, &rank);
  MPI_Comm_size(all, &ranks);
  MPI_Comm_size(group_, &members);
  members_.resize(static_cast<std::size_t>(members));
  MPI_Allgather(&rank, 1, MPI_INT, members_.data(), 1, MPI_INT, group_);
  own_place_ = static_cast<std::size_t>(std::ranges::find(members_, rank) - members_.begin());
  if (members == 1 || !open_window()) members_.clear();
  reaches_all_ = std::ssize(members_) == ranks;
}

// A rank's segment holds its ballots, and then a ring from each member.
bool SharedMemory::open_window() {
  const std::size_t capacity =
      std::clamp<std::size_t>(std::bit_floor((std::size_t{256} << 10) / members_.size()), 4096, 65536);
  const auto ring_offset = [&](std::size_t from) {
    return 2 * sizeof(Ballot) + from * SharedRing::footprint(capacity);
  };
  const std::size_t size = ring_offset(members_.size());

  MPI_Comm_set_errhandler(group_, MPI_ERRORS_RETURN);
  char* own = nullptr;
  int opened = MPI_Win_allocate_shared(static_cast<MPI_Aint>(size + SharedRing::line), 1, MPI_INFO_NULL,
                                       group_, static_cast<void*>(&own), &window_) == MPI_SUCCESS;
  MPI_Comm_set_errhandler(group_, MPI_ERRORS_ARE_FATAL);
  if (opened != 0) std::memset(own, 0, size + SharedRing::line);
  // This also keeps everybody from writing before all have cleared.
  MPI_Allreduce(MPI_IN_PLACE, &opened, 1, MPI_INT, MPI_MIN, group_);
  if (opened == 0) {
    window_ = MPI_WIN_NULL;  // freeing is collective, and some rank has none
    return false;
  }

  for (int member = 0; member < std::ssize(members_); ++member) {
    MPI_Aint bytes = 0;
    int unit = 0;
    char* segment = nullptr;
    MPI_Win_shared_query(window_, member, &bytes, &unit, static_cast<void*>(&segment));
    // Mappings start on a page, so every process rounds alike.
    segments_.push_back(segment + (0 - reinterpret_cast<std::uintptr_t>(segment)) % SharedRing::line);
  }
  for (std::size_t member = 0; member < members_.size(); ++member) {
    writers_.emplace_back(SharedRing{segments_[member] + ring_offset(own_place_), capacity});
    if (member != own_place_)
      readers_.emplace_back(SharedRing{segments_[own_place_] + ring_offset(member), capacity});
  }
  return true;
}

SharedMemory::~SharedMemory() {
  if (window_ != MPI_WIN_NULL) MPI_Win_free(&window_);
  MPI_Comm_free(&group_);
}

bool SharedMemory::send(int rank, std::string_view batch) {
  const auto member = reaches_all_ ? members_.begin() + rank : std::ranges::lower_bound(members_, rank);
  if (member == members_.end() || *member != rank) return false;
  RingWriter& writer = writers_[static_cast<std::size_t>(member - members_.begin())];
  is_behind_ |= !writer.send(batch);
  return true;
}

std::string_view SharedMemory::receive() {
  if (unreleased_ != nullptr) std::exchange(unreleased_, nullptr)->release();
  if (std::exchange(is_behind_, false)) {
    for (RingWriter& writer : writers_) is_behind_ |= !writer.catch_up();
  }
  for (std::size_t tried = 0; tried < readers_.size(); ++tried) {
    RingReader& reader = readers_[next_reader_];
    if (++next_reader_ == readers_.size()) next_reader_ = 0;
    if (const std::string_view batch = reader.receive(); !batch.empty()) {
      unreleased_ = &reader;
      return batch;
    }
  }
  return {};
}

SharedMemory::Ballot& SharedMemory::ballot_of(std::size_t member) const {
  return reinterpret_cast<Ballot*>(segments_[member])[round_ % 2];
}

void SharedMemory::start_sum(const Vote& own) {
  ++round_;
  Ballot& ballot = ballot_of(own_place_);
  ballot.vote = own;
  std::atomic_ref(ballot.round).store(round_, std::memory_order_release);
  votes_read_ = 0;
  sum_ = {};
}

const Vote* SharedMemory::sum() {
  for (; votes_read_ < members_.size(); ++votes_read_) {
    Ballot& ballot = ballot_of(votes_read_);
    if (std::atomic_ref(ballot.round).load(std::memory_order_acquire) != round_) return nullptr;
    sum_.add(ballot.vote);
  }
  return &sum_;
}

}  // namespace simwarp::detail
