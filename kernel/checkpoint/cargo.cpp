#include <simwarp/detail/kernel/checkpoint/cargo.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <algorithm>
#include <numeric>
#include <string>

namespace simwarp::detail {
namespace {

// A piece is hashed and copied while it is in the cache.
constexpr std::size_t cargo_piece = std::size_t{256} << 10;

[[noreturn]] void refuse_cargo() { throw Error("the saved LPs could not be read back"); }

}  // namespace

struct CargoReader::Header {
  std::uint32_t lp;
  std::uint32_t extents;
  std::uint64_t messages;
  std::uint64_t bytes;  // between this and the checksum
};

MessageIndex::MessageIndex(const Population& population)
    : starts_(population.placement.size() + std::size_t{2}), events_(population.queue.size()) {
  const auto slot_of = [&](const Event& event) { return population.placement.slot_of(event.key.target); };
  population.queue.visit_all([&](const Event& event) { ++starts_[slot_of(event) + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  population.queue.visit_all([&](const Event& event) { events_[starts_[slot_of(event) + 1]++] = &event; });
}

void CargoWriter::write(const Lp& lp, std::span<const Event* const> messages) {
  lp.heap.list_extents(extents_);
  CargoReader::Header header{lp.id(), static_cast<std::uint32_t>(extents_.size()), messages.size(),
                             extents_.size() * sizeof(Heap::Extent) + messages.size() * sizeof(Event)};
  for (const Heap::Extent& extent : extents_) header.bytes += extent.used;
  for (const Event* message : messages) header.bytes += message->long_size();

  hash_.reset();
  put(&header, sizeof header);
  put(extents_.data(), extents_.size() * sizeof(Heap::Extent));
  for (const Heap::Extent& extent : extents_) put(extent.begin, extent.used);
  for (const Event* message : messages) {
    put(message, sizeof(Event));
    if (message->is_long()) put(message->long_payload.bytes, message->long_payload.size);
  }
  const std::uint64_t sum = hash_.value();
  put(&sum, sizeof sum);
  checksum_ = scramble(fold(checksum_, sum));
}

void CargoWriter::put(const void* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size; done += cargo_piece) {
    const char* const piece = static_cast<const char*>(bytes) + done;
    hash_.add(piece, std::min(cargo_piece, size - done));
    fwrite_unlocked(piece, 1, std::min(cargo_piece, size - done), file_);
  }
  bytes_ += size;
}

void CargoReader::get(void* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size; done += cargo_piece) {
    char* const piece = static_cast<char*>(bytes) + done;
    const std::size_t length = std::min(cargo_piece, size - done);
    if (fread_unlocked(piece, 1, length, file_) != length) refuse_cargo();
    hash_.add(piece, length);
  }
  position_ += size;
}

/// What `visit` leaves unread of a record is skipped.
template <class Visit>
void CargoReader::for_each_record(Visit visit) {
  std::rewind(file_);
  for (position_ = 0; position_ < size_;) {
    hash_.reset();
    Header header{};
    get(&header, sizeof header);
    if (header.bytes > size_ || header.extents == 0 || header.extents * sizeof(Heap::Extent) > header.bytes)
      refuse_cargo();
    const std::uint64_t end = position_ + header.bytes + sizeof(std::uint64_t);
    visit(header);
    if (position_ != end && fseeko(file_, static_cast<off_t>(end), SEEK_SET) != 0) refuse_cargo();
    position_ = end;
  }
}

void CargoReader::get_extents(const Header& header) {
  extents_.resize(header.extents);
  get(extents_.data(), extents_.size() * sizeof(Heap::Extent));
  for (const Heap::Extent& extent : extents_) {
    if (extent.used > extent.capacity || !Region::contains(extent.begin) ||
        !Region::contains(extent.begin + extent.capacity - 1))
      refuse_cargo();
  }
}

std::uint64_t CargoReader::check_record() {
  const std::uint64_t found = hash_.value();
  std::uint64_t written = 0;
  get(&written, sizeof written);
  if (found != written) refuse_cargo();
  return found;
}

void CargoReader::unload(Population& population) {
  std::string payload;
  for_each_record([&](const Header& header) {
    if (!population.placement.holds(header.lp)) return;
    get_extents(header);
    population.expect(header.lp, extents_.front());
    for (const Heap::Extent& extent : extents_) get(extent.begin, extent.used);
    for (std::uint64_t message = 0; message < header.messages; ++message) {
      Event event{};
      get(&event, sizeof event);
      if (event.long_size() > header.bytes) refuse_cargo();
      if (event.is_long()) {
        payload.resize(event.long_payload.size);
        get(payload.data(), payload.size());
        event.set_payload(payload);
      }
      population.queue.push(event);
    }
    check_record();
    population.admit(extents_);
  });
}

void CargoReader::list_chunks(const Placement& placement, std::vector<Heap::Span>& chunks) {
  for_each_record([&](const Header& header) {
    if (!placement.holds(header.lp)) return;
    get_extents(header);
    for (const Heap::Extent& extent : extents_) chunks.push_back({extent.begin, extent.capacity});
  });
}

std::uint64_t CargoReader::verify() {
  std::vector<char> piece(cargo_piece);
  std::uint64_t checksum = 0;
  for_each_record([&](const Header& header) {
    for (std::uint64_t done = 0; done < header.bytes; done += cargo_piece)
      get(piece.data(), std::min<std::uint64_t>(cargo_piece, header.bytes - done));
    checksum = scramble(fold(checksum, check_record()));
  });
  return checksum;
}

}  // namespace simwarp::detail
