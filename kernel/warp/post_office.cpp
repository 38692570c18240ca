#include <simwarp/kernel/warp/post_office.hpp>

#include <utility>

namespace simwarp::detail {

void PostOffice::post_parcel(int rank, Parcel kind, std::string_view bytes) {
  Event parcel{};
  parcel.key.target = parcel_target;
  parcel.type = static_cast<std::uint16_t>(kind);
  parcel.short_size = Event::long_mark;
  parcel.long_payload = {const_cast<char*>(bytes.data()), bytes.size()};
  append_long(rank, parcel);
}

void PostOffice::open_all() {
  for (int rank = 0; rank < std::ssize(batches_); ++rank) {
    if (rank != rank_ && batches_[rank].top == nullptr) make_room(rank, 0);
  }
}

void PostOffice::append_long(int rank, const Event& event) {
  const std::string_view bytes = event.payload();
  append(rank, event, sizeof event + padded(bytes.size()));
  bytes.copy(batches_[rank].top - padded(bytes.size()), bytes.size());
}

void PostOffice::make_room(int rank, std::size_t bytes) {
  Batch& batch = batches_[rank];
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
  if (!is_open) open_.push_back(rank);
}

void PostOffice::flush(Standing standing) {
  constexpr std::size_t largest_kept = std::size_t{1} << 20;
  for (; !open_.empty(); open_.pop_back()) {
    Batch batch = std::exchange(batches_[open_.back()], {});
    const Header header{standing, rank_, counter_.note_sent(earliest_)};
    std::memcpy(batch.bytes.data(), &header, sizeof header);
    transport_.send(open_.back(), {batch.bytes.data(), batch.top});
    ++profile_.batches_sent;
    if (batch.bytes.size() <= largest_kept) spare_.push_back(std::move(batch.bytes));
  }
  earliest_ = {};
}

}  // namespace simwarp::detail
