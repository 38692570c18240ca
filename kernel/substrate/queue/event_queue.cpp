#include <simwarp/detail/kernel/substrate/queue/event_queue.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace simwarp::detail {
namespace {

constexpr std::size_t smallest_calendar = 24;  // fewer events are quicker in the heap
constexpr std::size_t largest_bucket = 1024;   // aimed at; it is sorted within the first two cache levels
constexpr std::size_t least_buckets = 24;  // that the events should spread over, so that few land too late
constexpr std::size_t calendar_span = 8;   // in mean waiting times

constexpr auto later_event = [](const Event& a, const Event& b) { return b < a; };

}  // namespace

EventQueue::EventQueue() { set_run(0); }

EventQueue::~EventQueue() {
  if (long_bytes_ > 0) for_each([](const Event& event) { event.free_payload(); });
}

template <class Visit>
void EventQueue::for_each_in(const Bucket& bucket, Visit visit) {
  std::uint32_t count = (bucket.size - 1) % block_size + 1;
  for (const Block* block = bucket.last; block != nullptr; block = block->previous, count = block_size) {
    for (std::uint32_t place = 0; place < count; ++place) visit(block->events[place]);
  }
}

template <class Visit>
void EventQueue::for_each(Visit visit) const {
  for (const Entry* entry = next_; entry != run_end_; ++entry) visit(*entry->event);
  for (const Bucket& bucket : buckets_) for_each_in(bucket, visit);
  for (const Event& event : heap_) visit(event);
}

void EventQueue::push(std::span<const Event> events) {
  for (const Event& event : events) push(event);
}

void EventQueue::visit_all(const std::function<void(const Event&)>& visit) const { for_each(visit); }

void EventQueue::clear() {
  for_each([](const Event& event) { event.free_payload(); });
  forget_all();
  rebuild(0, 0);  // what comes next may be earlier than the calendar
  until_review_ = 0;
}

void EventQueue::forget_all() {
  for (Bucket& bucket : buckets_) release(bucket);
  heap_.clear();
  heap_time_ = forever;
  set_run(0);
  size_ = long_bytes_ = anti_messages_ = in_calendar_ = 0;
}

void EventQueue::annihilate_pairs() {
  std::vector<Event> all;
  all.reserve(size_);
  for_each([&](const Event& event) { all.push_back(event); });
  std::sort(all.begin(), all.end());
  forget_all();
  for (std::size_t place = 0; place < all.size(); ++place) {
    if (place + 1 < all.size() && all[place].cancels(all[place + 1])) {
      all[++place].free_payload();
    } else {
      push(all[place]);
    }
  }
}

void EventQueue::remove_if(const std::function<bool(const Event&)>& is_unwanted) {
  std::vector<Event> kept;
  kept.reserve(size_);
  for_each([&](const Event& event) { is_unwanted(event) ? event.free_payload() : kept.push_back(event); });
  forget_all();
  push(kept);
}

void EventQueue::make_blocks() {
  const std::size_t bytes = std::clamp(blocks_made_ * sizeof(Block), 32 * sizeof(Block), huge_page_size);
  auto* blocks = static_cast<Block*>(slabs_.emplace_back(allocate_slab(bytes)).get());
  for (std::size_t place = bytes / sizeof(Block); place-- > 0; ++blocks_made_) {
    blocks[place].previous = std::exchange(spare_, &blocks[place]);
  }
}

void EventQueue::release(Bucket& bucket) {
  while (Block* block = bucket.last) {
    bucket.last = std::exchange(block->previous, spare_);
    spare_ = block;
  }
  bucket.size = 0;
}

void EventQueue::push_heap(const Event& event) {
  heap_.push_back(event);
  if (heap_.size() > 1) std::push_heap(heap_.begin(), heap_.end(), later_event);
  heap_time_ = heap_.front().key.time;
}

const Event& EventQueue::pop_heap() {
  taken_from_heap_ = heap_.front();
  if (heap_.size() > 1) std::pop_heap(heap_.begin(), heap_.end(), later_event);
  heap_.pop_back();
  heap_time_ = (heap_.empty() ? no_event : heap_.front()).key.time;
  return taken_from_heap_;
}

void EventQueue::replenish() {
  advance();
  if (until_review_ >= 0) return;
  review();
  advance();
}

void EventQueue::advance() {
  if (next_ != run_end_) return;
  if (in_calendar_ > 0) {
    sort_next_bucket();
  } else if (!buckets_.empty() && !heap_.empty()) {
    // Only the heap is left, so the calendar may follow it through a gap in time.
    const double position = position_of(heap_time_);
    if (position >= 0 && position < 0x1p50) open_calendar_at(static_cast<std::int64_t>(position) + 1);
  }
}

void EventQueue::open_calendar_at(std::int64_t position) {
  first_position_ = static_cast<double>(position);
  end_position_ = first_position_ + static_cast<double>(buckets_.size());
}

// A counting sort into twice as many cells as events leaves little for an insertion sort to do.
void EventQueue::sort_next_bucket() {
  release(sorted_);
  auto position = static_cast<std::int64_t>(first_position_);
  for (; buckets_[static_cast<std::size_t>(position) & bucket_mask_].size == 0; ++position) --until_review_;
  sorted_ = std::exchange(buckets_[static_cast<std::size_t>(position) & bucket_mask_], {});
  open_calendar_at(position + 1);
  const std::uint32_t count = sorted_.size;
  in_calendar_ -= count;
  set_run(count);

  const std::uint32_t cell_count = 2 * count;
  if (cells_.size() < count) cells_.resize(count);
  cell_starts_.assign(cell_count + 1, 0);
  std::uint32_t* const starts = cell_starts_.data();
  std::uint32_t* cell = cells_.data();
  const auto base = static_cast<double>(position);
  const auto cells_per_bucket = static_cast<double>(cell_count);
  for_each_in(sorted_, [&](const Event& event) {
    *cell = static_cast<std::uint32_t>((position_of(event.key.time) - base) * cells_per_bucket);
    ++starts[*cell++];
  });
  std::uint32_t crowding = 0;
  for (std::uint32_t place = 0, sum = 0; place <= cell_count; ++place) {
    crowding |= starts[place];
    sum += std::exchange(starts[place], sum);
  }
  Entry* const run = run_.data();
  cell = cells_.data();
  for_each_in(sorted_, [&](const Event& event) { run[starts[*cell++]++] = {event.key.time, &event}; });

  const auto earlier = [](const Entry& a, const Entry& b) {
    return a.time <= b.time && (a.time < b.time || *a.event < *b.event);
  };
  if (crowding >= 16) return std::sort(run, run + count, earlier);
  for (Entry* entry = run + 1; entry != run + count; ++entry) {
    if (!earlier(*entry, entry[-1])) continue;
    const Entry moving = *entry;
    Entry* slot = entry;
    do *slot = slot[-1];
    while (--slot != run && earlier(moving, slot[-1]));
    *slot = moving;
  }
}

void EventQueue::set_run(std::size_t length) {
  if (run_.size() <= length + horizon) run_.resize(2 * length + horizon + 1);
  std::fill_n(run_.data() + length, horizon + 1, Entry{forever, &no_event});
  next_ = run_.data();
  run_end_ = next_ + length;
}

// Reviews lie at least half the queue's size apart, which pays for a rebuild.
void EventQueue::review() {
  until_review_ = static_cast<std::ptrdiff_t>(std::max<std::size_t>(size_ / 2, 1024));
  if (size_ < (buckets_.empty() ? smallest_calendar : smallest_calendar / 2)) {
    if (!buckets_.empty()) rebuild(0, 0);
    return;
  }
  const Time now = std::min(next_->time, heap_time_);
  const bool measured = !buckets_.empty() && pops_ >= size_ / 8;
  if (measured && now <= measured_from_) return;
  const double rate = measured ? static_cast<double>(pops_) / (now - measured_from_) : estimate_rate();
  pops_ = 0;
  measured_from_ = now;
  if (!std::isnormal(rate)) return;

  const std::size_t bucket_size = std::clamp<std::size_t>(size_ / least_buckets, 2, largest_bucket);
  const double buckets_per_time = rate / static_cast<double>(bucket_size);
  const std::size_t buckets = std::bit_ceil(calendar_span * size_ / bucket_size);
  const bool fits = buckets_per_time < 2 * buckets_per_time_ && 2 * buckets_per_time > buckets_per_time_ &&
                    buckets <= 2 * buckets_.size() && 4 * buckets >= buckets_.size() &&
                    position_of(now) < 0x1p49;
  if (!fits) rebuild(buckets_per_time, buckets);
}

// From the earlier half of a sample, as far-off events say nothing of the near future.
double EventQueue::estimate_rate() const {
  const std::size_t stride = size_ / 512 + 1;
  std::vector<Time> sample;
  std::size_t seen = 0;
  for_each([&](const Event& event) {
    if (seen++ % stride == 0) sample.push_back(event.key.time);
  });
  std::sort(sample.begin(), sample.end());
  const auto middle = std::upper_bound(sample.begin() + std::ssize(sample) / 2, sample.end(), sample.front());
  if (middle == sample.end()) return 0;
  return static_cast<double>(middle - sample.begin()) * static_cast<double>(stride) /
         (*middle - sample.front());
}

void EventQueue::rebuild(double buckets_per_time, std::size_t buckets) {
  origin_ = std::min(next_->time, heap_time_);
  std::vector<Event> loose = std::exchange(heap_, {});
  heap_time_ = forever;
  for (; next_ != run_end_; ++next_) loose.push_back(*next_->event);
  release(sorted_);
  std::vector<Bucket> old = std::exchange(buckets_, std::vector<Bucket>(buckets));
  buckets_per_time_ = buckets_per_time;
  bucket_mask_ = buckets - 1;
  in_calendar_ = 0;
  open_calendar_at(0);
  for (const Event& event : loose) place(event);
  for (Bucket& bucket : old) {
    for_each_in(bucket, [&](const Event& event) { place(event); });
    release(bucket);
  }
}

}  // namespace simwarp::detail
