#include <simwarp/detail/lp/process/sequencing_set.hpp>

#include <algorithm>
#include <new>

namespace simwarp::detail {
namespace {

// Up to about this length, shifting notices one by one beats a binary search or a heap.
constexpr std::uint32_t longest_block = 127;

NoticeBlock* new_notice_block(std::uint32_t capacity) {
  return new (::operator new(sizeof(NoticeBlock) + capacity * sizeof(Notice))) NoticeBlock(capacity);
}

}  // namespace

// A shift leaves a quarter of the spare places behind, so that it is not undone at once.
void NoticeBlock::add_from_late_end(Notice notice) {
  if (notices == storage()) [[unlikely]]
    notices = std::copy_backward(notices, notices + size, storage() + capacity - (capacity - size) / 4);
  Notice* slot = --notices;
  for (; slot[1].time > notice.time; ++slot) *slot = slot[1];
  *slot = notice;
  ++size;
}

void NoticeBlock::free_early_end() {
  if (notices + size != storage() + capacity) [[likely]]
    return;
  Notice* const lower = storage() + (capacity - size) / 4;
  std::copy(notices, notices + size, lower);
  notices = lower;
}

SequencingSet::SequencingSet() : front_(new_notice_block(3)) {}

SequencingSet::~SequencingSet() {
  ::operator delete(front_);
  for (const LaterBlock& later : later_) ::operator delete(later.block);
}

void SequencingSet::insert(Process& process, Time time, bool prior) {
  NoticeBlock* block = block_for(time, prior);
  if (block->size == block->capacity) [[unlikely]] {
    make_room(block);
    block = block_for(time, prior);
  }
  process.block_ = block;
  if (!prior && block->is_in_late_half(time)) return block->add_from_late_end({time, &process});
  block->free_early_end();
  Notice* const notices = block->notices;
  if (prior) {
    Notice* slot = notices + block->size;
    for (; slot != notices && slot[-1].time < time; --slot) *slot = slot[-1];
    *slot = {time, &process};
  } else {
    sink(notices, block->size, {time, &process});
  }
  ++block->size;
  refresh_first();
}

void SequencingSet::insert_beside(Process& process, const Process& neighbour, bool behind) {
  if (neighbour.block_->size == neighbour.block_->capacity) make_room(neighbour.block_);
  NoticeBlock* const block = neighbour.block_;
  block->free_early_end();
  Notice* const beside = block->notices + place_of(neighbour);
  const Notice notice{beside->time, &process};
  Notice* const wanted = behind ? beside : beside + 1;
  for (Notice* slot = block->notices + block->size; slot != wanted; --slot) *slot = slot[-1];
  *wanted = notice;
  ++block->size;
  process.block_ = block;
  refresh_first();
}

void SequencingSet::remove(Process& process) {
  NoticeBlock* const block = process.block_;
  if (first_.process != &process) {
    Notice* const slot = block->notices + place_of(process);
    std::copy(slot + 1, block->notices + block->size, slot);
  }
  process.block_ = nullptr;
  if (--block->size == 0 && !later_.empty()) [[unlikely]]
    drop_empty(block);
  refresh_first();
}

void SequencingSet::reinsert(Process& process, Time time) {
  if (!process.idle()) remove(process);
  insert(process, time, false);
}

Time SequencingSet::time_of(const Process& process) {
  return process.block_->notices[place_of(process)].time;
}

Process* SequencingSet::successor(const Process& process) const {
  if (const std::uint32_t place = place_of(process); place > 0) {
    return process.block_->notices[place - 1].process;
  }
  const std::size_t index = index_of(process.block_);
  if (index == 0) return nullptr;
  NoticeBlock* const next = later_[index - 1].block;
  return next->notices[next->size - 1].process;
}

std::uint32_t SequencingSet::place_of(const Process& process) {
  std::uint32_t place = process.block_->size - 1;
  while (process.block_->notices[place].process != &process) --place;
  return place;
}

NoticeBlock* SequencingSet::block_for(Time time, bool prior) const {
  if (later_.empty()) [[likely]]
    return front_;
  const auto found = std::partition_point(later_.begin(), later_.end(), [&](const LaterBlock& later) {
    return prior ? later.floor >= time : later.floor > time;
  });
  return found == later_.end() ? front_ : found->block;
}

// The front block counts as one past the last of the later ones.
std::size_t SequencingSet::index_of(NoticeBlock* block) const {
  if (block == front_) return later_.size();
  // A block that has just become empty still shows a time that it held.
  const Time time = block->notices[0].time;
  const auto from = std::partition_point(later_.begin(), later_.end(),
                                         [&](const LaterBlock& later) { return later.floor > time; });
  const auto found =
      std::find_if(from, later_.end(), [&](const LaterBlock& later) { return later.block == block; });
  return static_cast<std::size_t>(found - later_.begin());
}

void SequencingSet::make_room(NoticeBlock* block) {
  const bool splits = block->capacity == longest_block;
  NoticeBlock* const fresh = new_notice_block(splits ? longest_block : 2 * block->capacity + 1);
  fresh->size = splits ? block->size / 2 : block->size;
  std::copy_n(block->notices, fresh->size, fresh->notices);
  for (std::uint32_t place = 0; place < fresh->size; ++place) fresh->notices[place].process->block_ = fresh;
  if (!splits) {
    ::operator delete(std::exchange(front_, fresh));
    return;
  }
  std::copy(block->notices + fresh->size, block->notices + block->size, block->notices);
  block->size -= fresh->size;
  later_.insert(later_.begin() + static_cast<std::ptrdiff_t>(index_of(block)),
                {fresh->notices[fresh->size - 1].time, fresh});
}

void SequencingSet::drop_empty(NoticeBlock* block) {
  if (block == front_) {
    front_ = later_.back().block;
    later_.pop_back();
  } else {
    later_.erase(later_.begin() + static_cast<std::ptrdiff_t>(index_of(block)));
  }
  ::operator delete(block);
}

void SequencingSet::refresh_first() {
  first_ = front_->size == 0 ? Notice{forever, nullptr} : front_->notices[front_->size - 1];
}

}  // namespace simwarp::detail
