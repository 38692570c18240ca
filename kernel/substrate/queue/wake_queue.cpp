#include <simwarp/detail/kernel/substrate/queue/wake_queue.hpp>

#include <simwarp/detail/lp/memory/prefetch.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace simwarp::detail {
namespace {

constexpr std::size_t fewest_for_calendar = 96;  // fewer wakings are quicker in the row alone
constexpr std::size_t fullest_bucket = 48;       // aimed at
constexpr std::ptrdiff_t longest_shift = 2 * fullest_bucket;
constexpr std::size_t spans_of_waiting = 8;  // that the calendar covers, in mean times until a waking

constexpr auto later_waking = [](const auto& a, const auto& b) { return b < a; };

}  // namespace

void WakeQueue::reset(std::size_t slots) {
  for (Entry*& end : buckets_) empty_bucket(end);
  slots_ = slots;
  states_ = {};
  heap_.clear();
  row_.assign(1, {});
  next_ = end_ = row_.data();
  rebuild(0, 0);
}

void WakeQueue::change(std::uint32_t slot, Time time) {
  if (states_.empty()) states_.resize(slots_);
  if (slot == next_->slot && time > next_->time) return postpone_first(time);
  State& state = states_[slot];
  const Time former = std::exchange(state.due, time);
  if (time == state.shelved) {
    state.shelved = forever;
  } else if (time < forever) {
    add({time, slot});
  }
  if (time < former) state.shelved = former;
  if (!is_settled() || is_bloated()) settle();
}

void WakeQueue::add_outside_calendar(Entry entry, bool is_early) {
  if (!is_early || (end_ - next_ > longest_shift && entry < end_[-longest_shift])) {
    heap_.push_back(entry);
    std::ranges::push_heap(heap_, later_waking);
    heap_time_ = heap_.front().time;
    return;
  }
  if (end_ == &row_.back()) make_room_in_row(1);
  Entry* place = end_++;
  for (*end_ = {}; place != next_ && entry < place[-1]; --place) *place = place[-1];
  *place = entry;
}

WakeQueue::Entry* WakeQueue::add_block(Entry* end_of_previous) {
  if (spare_blocks_.empty()) spare_blocks_.push_back(&blocks_.emplace_back());
  Block& block = *spare_blocks_.back();
  spare_blocks_.pop_back();
  block.end_of_previous = end_of_previous;
  return block.entries;
}

// Into `loose_`.
void WakeQueue::empty_bucket(Entry*& end) {
  while (end != nullptr) {
    auto* const block = block_of(end);
    if (block->end_of_previous != nullptr) prefetch_lines<4>(block_of(block->end_of_previous));
    in_calendar_ -= static_cast<std::size_t>(end - block->entries);
    loose_.insert(loose_.end(), block->entries, end);
    spare_blocks_.push_back(block);
    end = block->end_of_previous;
  }
}

// It also leaves some before the row.
void WakeQueue::make_room_in_row(std::size_t more) {
  const auto length = static_cast<std::size_t>(end_ - next_);
  const auto first = static_cast<std::size_t>(next_ - row_.data());
  const std::size_t margin = length / 4 + 1;
  if (row_.size() < 2 * (length + more) + 64) row_.resize(3 * (length + more) + 256);
  std::memmove(row_.data() + margin, row_.data() + first, (length + 1) * sizeof(Entry));
  next_ = row_.data() + margin;
  end_ = next_ + length;
}

void WakeQueue::settle() {
  if (until_review_ < 0 || is_bloated()) review();
  for (;; ++next_) {
    while (!has_upcoming() && in_calendar_ > 0) sort_next_bucket();
    if (!heap_.empty() && heap_.front() < *next_) take_from_heap();
    if (next_ == end_) return;
    State& state = states_[next_->slot];
    if (state.due == next_->time) return;
    if (state.shelved == next_->time) state.shelved = forever;
  }
}

void WakeQueue::take_from_heap() {
  if (next_ == row_.data()) make_room_in_row(0);
  std::ranges::pop_heap(heap_, later_waking);
  *--next_ = heap_.back();
  heap_.pop_back();
  heap_time_ = heap_.empty() ? forever : heap_.front().time;
  // Only if the calendar is empty can this lie beyond it. It then follows through the gap in time.
  const double position = position_of(next_->time);
  if (position >= 0x1p50) {
    buckets_per_time_ = 0;
    buckets_.clear();
    open_calendar_at(1);
  } else if (position >= first_position_) {
    open_calendar_at(std::floor(position) + 1);
  }
}

void WakeQueue::open_calendar_at(double position) {
  first_position_ = position;
  end_position_ = position + static_cast<double>(buckets_.size());
}

// A counting sort into twice as many cells as entries leaves little for an insertion sort to do.
void WakeQueue::sort_next_bucket() {
  auto position = static_cast<std::size_t>(first_position_);
  for (; buckets_[position & bucket_mask_] == nullptr; ++position) --until_review_, --review_period_;
  loose_.clear();
  empty_bucket(buckets_[position & bucket_mask_]);
  const auto base = static_cast<double>(position);
  open_calendar_at(base + 1);
  if (const Entry* const following = buckets_[(position + 1) & bucket_mask_])
    prefetch_lines<4>(block_of(following));

  const std::size_t count = loose_.size();
  if (static_cast<std::size_t>(&row_.back() - end_) < count) make_room_in_row(count);
  const std::size_t cells = 2 * count;
  cell_starts_.assign(cells + 1 + count, 0);
  std::uint32_t* const starts = cell_starts_.data();
  std::uint32_t* const cell_of = starts + cells + 1;
  const Entry* const loose = loose_.data();
  const double origin = origin_, scale = buckets_per_time_, cells_per_bucket = static_cast<double>(cells);
  for (std::size_t place = 0; place < count; ++place) {
    cell_of[place] =
        static_cast<std::uint32_t>(((loose[place].time - origin) * scale - base) * cells_per_bucket);
    ++starts[cell_of[place]];
  }
  std::uint32_t crowding = 0;
  for (std::uint32_t cell = 0, sum = 0; cell <= cells; ++cell) {
    crowding |= starts[cell];
    sum += std::exchange(starts[cell], sum);
  }
  Entry* const first = std::exchange(end_, end_ + count);
  for (std::size_t place = 0; place < count; ++place) first[starts[cell_of[place]]++] = loose[place];
  *end_ = {};

  if (crowding >= 16) return std::sort(first, end_);
  for (Entry* entry = first + 1; entry != end_; ++entry) {
    if (entry->time > entry[-1].time) continue;
    const Entry moving = *entry;
    Entry* place = entry;
    for (; place != first && moving < place[-1]; --place) *place = place[-1];
    *place = moving;
  }
}

// Reviews lie at least half the queue's size apart, which pays for a rebuild.
void WakeQueue::review() {
  const std::size_t count = size();
  const Time now = std::min(next_->time, heap_time_);
  const double rate = static_cast<double>(review_period_ - until_review_) / (now - reviewed_at_);
  const std::size_t bucket_size = std::clamp<std::size_t>(count / 16, 4, fullest_bucket);
  double buckets_per_time = rate / static_cast<double>(bucket_size);
  if (!std::isnormal(buckets_per_time) || buckets_per_time < 0) buckets_per_time = buckets_per_time_;
  if (count < fewest_for_calendar / (buckets_.empty() ? 1 : 2)) buckets_per_time = 0;
  const std::size_t buckets =
      buckets_per_time > 0 ? std::bit_ceil(spans_of_waiting * count / bucket_size) : 0;

  const bool fits = buckets_per_time <= 2 * buckets_per_time_ && 2 * buckets_per_time >= buckets_per_time_ &&
                    buckets <= 2 * buckets_.size() && 4 * buckets >= buckets_.size() && !is_bloated() &&
                    first_position_ < 0x1p49;
  if (!fits) rebuild(buckets_per_time, buckets);
  until_review_ = static_cast<std::ptrdiff_t>(std::max<std::size_t>(count / 2, 1024));
  // While time stands still, the wakings go on counting towards the rate.
  review_period_ = until_review_ + (now == reviewed_at_ ? review_period_ : 0);
  reviewed_at_ = now;
}

// It drops the entries that are out of date, and those that repeat another.
void WakeQueue::rebuild(double buckets_per_time, std::size_t buckets) {
  loose_.assign(next_, end_);
  loose_.insert(loose_.end(), heap_.begin(), heap_.end());
  for (Entry*& end : buckets_) empty_bucket(end);
  heap_.clear();
  heap_time_ = forever;
  next_ = end_;

  constexpr Time unseen = -1;
  for (const Entry& entry : loose_) states_[entry.slot].shelved = unseen;
  std::erase_if(loose_, [&](const Entry& entry) {
    State& state = states_[entry.slot];
    return state.due != entry.time || std::exchange(state.shelved, forever) != unseen;
  });
  size_at_rebuild_ = loose_.size();
  origin_ = loose_.empty() ? 0 : std::min_element(loose_.begin(), loose_.end())->time;
  buckets_per_time_ = buckets_per_time;
  buckets_.assign(buckets, nullptr);
  bucket_mask_ = buckets - 1;
  open_calendar_at(buckets > 0 ? 0 : 1);
  for (const Entry& entry : loose_) add(entry);
}

}  // namespace simwarp::detail
