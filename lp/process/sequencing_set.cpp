#include <simwarp/detail/lp/process/sequencing_set.hpp>

#include <simwarp/detail/lp/memory/heap.hpp>
#include <simwarp/detail/lp/process/far_notices.hpp>

#include <algorithm>

namespace simwarp::detail {
namespace {

// Up to about this length, shifting notices one by one beats a search. It leaves room around a far block.
constexpr std::uint32_t most_near = FarNotices::block_size * 5 / 4;

}  // namespace

SequencingSet::~SequencingSet() {
  delete far_;
  free_room();
}

void SequencingSet::free_room() {
  if (room_ != first_room_) delete_bare(room_, capacity_ * sizeof(Notice));
}

// A shift leaves a quarter of the spare places behind, so that it is not undone at once.
void SequencingSet::add_from_late_end(Notice notice) {
  if (near_ == room_) [[unlikely]]
    near_ = std::copy_backward(near_, near_ + size_, room_ + capacity_ - (capacity_ - size_) / 4);
  Notice* slot = --near_;
  for (; slot[1].time > notice.time; ++slot) *slot = slot[1];
  *slot = notice;
  ++size_;
}

void SequencingSet::free_early_end() {
  if (near_ + size_ != room_ + capacity_) [[likely]]
    return;
  Notice* const lower = room_ + (capacity_ - size_) / 4;
  std::copy(near_, near_ + size_, lower);
  near_ = lower;
}

void SequencingSet::insert_in_general(Process& process, Time time, bool prior) {
  if (far_ != nullptr && (prior ? time > horizon_ : time >= horizon_)) {
    far_->insert(process, time, prior);
    process.due_ = time;
    return;
  }
  if (size_ == capacity_) [[unlikely]] {
    make_room();
    return insert_in_general(process, time, prior);
  }
  process.due_ = time;
  if (!prior && is_in_late_half(time)) return add_from_late_end({time, &process});
  free_early_end();
  if (prior) {
    Notice* slot = near_ + size_;
    for (; slot != near_ && slot[-1].time < time; --slot) *slot = slot[-1];
    *slot = {time, &process};
  } else {
    sink(near_, size_, {time, &process});
  }
  first_ = near_[size_++];
}

void SequencingSet::insert_beside(Process& process, const Process& neighbour, bool behind) {
  if (size_ == capacity_) make_room();
  free_early_end();
  if (Notice* const beside = find_near(neighbour)) {
    Notice* const wanted = behind ? beside : beside + 1;
    std::copy_backward(wanted, near_ + size_, near_ + size_ + 1);
    *wanted = {neighbour.due_, &process};
    first_ = near_[size_++];
  } else {
    far_->insert_beside(process, neighbour, behind);
  }
  process.due_ = neighbour.due_;
}

void SequencingSet::remove_in_general(Process& process) {
  if (Notice* const slot = find_near(process)) {
    for (Notice* next = slot + 1; next != near_ + size_; ++next) next[-1] = *next;
    --size_;
  } else {
    far_->remove(process);
  }
  process.due_ = Process::no_notice;
  if (far_ != nullptr) refill();
  first_ = size_ == 0 ? Notice{forever, nullptr} : near_[size_ - 1];
}

void SequencingSet::reinsert(Process& process, Time time) {
  if (!process.idle()) remove(process);
  insert_in_general(process, time, false);
}

Notice* SequencingSet::find_near(const Process& process) const {
  if (process.due_ > horizon_) return nullptr;
  for (Notice* slot = near_ + size_; slot != near_;) {
    if ((--slot)->process == &process) return slot;
  }
  return nullptr;
}

Process* SequencingSet::successor(const Process& process) const {
  const Notice* const slot = find_near(process);
  if (slot != nullptr && slot != near_) return slot[-1].process;
  return far_ == nullptr ? nullptr : far_->successor(slot == nullptr ? &process : nullptr);
}

void SequencingSet::make_room() {
  if (capacity_ < most_near) {
    const std::uint32_t capacity = std::min(3 * capacity_, most_near);
    auto* const room = static_cast<Notice*>(new_bare(capacity * sizeof(Notice)));
    std::copy_n(std::exchange(near_, room), size_, room);
    free_room();
    room_ = room;
    capacity_ = capacity;
    return;
  }
  if (far_ == nullptr) far_ = new FarNotices;
  far_->add_earliest({near_, size_ / 2});
  horizon_ = far_->horizon();
  near_ += size_ / 2;
  size_ -= size_ / 2;
}

void SequencingSet::refill() {
  if (size_ == 0 && !far_->empty()) {
    near_ = room_ + (most_near - FarNotices::block_size) / 2;
    size_ = far_->take_earliest(near_);
  }
  horizon_ = far_->horizon();
  if (far_->empty()) delete std::exchange(far_, nullptr);
}

}  // namespace simwarp::detail
