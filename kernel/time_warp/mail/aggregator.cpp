#include <simwarp/detail/kernel/time_warp/mail/aggregator.hpp>

#include <simwarp/detail/kernel/time_warp/policy/throttle.hpp>

#include <utility>

namespace simwarp::detail {

Aggregator::Aggregator(Transport& transport, gvt::Counter& counter, RankProfile& profile, int most_partners)
    : transport_(transport),
      counter_(counter),
      profile_(profile),
      routes_(transport.rank(), transport.size(), most_partners),
      batches_(routes_.links().size() + static_cast<std::size_t>(relays() ? most_partners : 0) + 1) {}

void Aggregator::post_parcel(int rank, Parcel kind, std::string_view bytes) {
  if (rank == rank_) return void(own_parcels_.emplace_back(kind, bytes));
  Event parcel{};
  parcel.key.target = parcel_target;
  parcel.type = static_cast<std::uint16_t>(kind);
  parcel.short_size = Event::long_mark;
  parcel.long_payload = {const_cast<char*>(bytes.data()), bytes.size()};
  append_long(batches_.back(), parcel);
  open_.pop_back();
  send(batches_.back(), rank, nullptr);
}

void Aggregator::post_broadcast(const Event& event) {
  for (int rank = 0; rank < transport_.size(); ++rank) {
    if (rank == rank_) continue;
    ++profile_.messages_sent;
    add_broadcast(routes_.link_to(rank), rank, event);
  }
}

void Aggregator::relay_broadcast(int rank, const Event& event) {
  has_relayed = true;
  add_broadcast(routes_.link_by_grid(rank), rank, event);
}

void Aggregator::add_broadcast(std::size_t link, int rank, const Event& event) {
  Batch& batch = batches_[link];
  batch.earliest = std::min(batch.earliest, {event.key.time, event.key.depth, 0});
  const std::string_view bytes = event.payload();
  Event packed = event;
  packed.key.target = first_rank_target + static_cast<std::uint32_t>(rank);
  packed.short_size = Event::long_mark;
  packed.long_payload = {const_cast<char*>(bytes.data()), bytes.size()};
  append_long(batch, packed);
}

void Aggregator::open_all() {
  for (int rank = 0; rank < transport_.size(); ++rank) {
    if (rank != rank_ && batches_[rank].top == nullptr) make_room(batches_[rank], 0);
  }
}

void Aggregator::open_to_partners(Time time) {
  if (partners_.size() > Throttle::most_neighbours) return;
  for (Batch* batch : partners_) {
    if (!(batch->clock_told < time)) continue;
    if (batch->top == nullptr) make_room(*batch, 0);
    batch->opened_at = -forever;
  }
}

void Aggregator::forget_partners() {
  routes_.forget_partners();
  for (Batch* batch : std::exchange(partners_, {})) batch->has_had_events = false;
}

void Aggregator::append_long(Batch& batch, const Event& event) {
  const std::string_view bytes = event.payload();
  append(batch, event, sizeof event + padded(bytes.size()));
  bytes.copy(batch.top - padded(bytes.size()), bytes.size());
}

void Aggregator::make_room(Batch& batch, std::size_t bytes) {
  const bool is_open = batch.top != nullptr;
  if (!is_open && !spare_.empty()) {
    batch.bytes = std::move(spare_.back());
    spare_.pop_back();
  }
  const std::size_t used =
      is_open ? static_cast<std::size_t>(batch.top - batch.bytes.data()) : sizeof(Header);
  if (batch.bytes.size() < used + bytes) batch.bytes.resize(2 * used + bytes);
  batch.top = batch.bytes.data() + used;
  batch.limit = batch.bytes.data() + batch.bytes.size();
  if (!is_open) open_.push_back(&batch);
}

void Aggregator::send(Batch& batch, int rank, const Announcement* announcement) {
  constexpr std::size_t largest_kept = std::size_t{1} << 20;
  const Header header{announcement != nullptr ? *announcement : Announcement(), rank_,
                      counter_.note_sent(batch.earliest), announcement != nullptr};
  if (batch.earliest.time < forever && !std::exchange(batch.has_had_events, true))
    partners_.push_back(&batch);
  std::vector<char> bytes = std::move(batch.bytes);
  const char* const end = batch.top;
  batch = {.clock_told = header.announcement.clock, .has_had_events = batch.has_had_events};
  std::memcpy(bytes.data(), &header, sizeof header);
  transport_.send(rank, {bytes.data(), end});
  ++profile_.batches_sent;
  if (bytes.size() <= largest_kept) spare_.push_back(std::move(bytes));
}

void Aggregator::flush(Announcement announcement) {
  for (; !open_.empty(); open_.pop_back())
    send(*open_.back(), routes_.links()[link_of(*open_.back())].rank, &announcement);
}

// A batch waits for its share of the time that its earliest event has to spare. At each later hop that event
// joins a batch that has half of its wait behind it, and is hardly ever the earliest there.
void Aggregator::flush_due(Announcement announcement, Time transit) {
  constexpr std::ptrdiff_t full_bytes = 8192;
  std::erase_if(open_, [&](Batch* batch) {
    const Routes::Link link = routes_.links()[link_of(*batch)];
    batch->opened_at = std::min(batch->opened_at, announcement.clock);
    const Time slack = batch->earliest.time - batch->opened_at - (link.most_hops + 1) * transit / 2;
    const bool can_wait = announcement.clock < batch->opened_at + slack / (0.6 + link.most_hops / 2.0) &&
                          batch->top - batch->bytes.data() < full_bytes;
    if (!can_wait) send(*batch, link.rank, &announcement);
    return !can_wait;
  });
}

gvt::Share Aggregator::share_of_gvt(gvt::Point pending) {
  gvt::Share share = counter_.share(pending);
  share.sent = std::min(share.sent, earliest_held());
  return share;
}

gvt::Point Aggregator::earliest_held() const {
  gvt::Point earliest;
  for (const Batch* batch : open_) earliest = std::min(earliest, batch->earliest);
  return earliest;
}

}  // namespace simwarp::detail
