// Packs events for other ranks into batches, unpacks theirs, and counts both for GVT.
#pragma once

#include <simwarp/gvt/gvt.hpp>
#include <simwarp/kernel/profile.hpp>
#include <simwarp/kernel/transport/transport.hpp>
#include <simwarp/lp/message/event.hpp>

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

namespace simwarp::detail {

/// The kernel's own mail.
enum class Parcel : std::uint16_t {
  // To the first rank.
  effects,
  totals,
  failure,
  // Of the search for a placement.
  traffic,
  placement,
  // Of a checkpoint.
  part,
  manifest,
  // Of a move.
  load,
  orders,
  cargo,
  moves,
  obstacle,
};

/// What every batch says of its sender.
struct Standing {
  Time clock = 0;
  Time promise = 0;  // it will send nothing more for an earlier time

  friend bool operator==(const Standing&, const Standing&) = default;
};

class PostOffice {
 public:
  PostOffice(Transport& transport, gvt::Counter& counter, RankProfile& profile)
      : transport_(transport), counter_(counter), profile_(profile), batches_(transport.size()) {}

  /// Frees the payload.
  void post(int rank, const Event& event) {
    ++profile_.messages_sent;
    if (event.key.time <= earliest_.time) {
      earliest_ = std::min(earliest_, {event.key.time, event.key.depth, event.key.target});
    }
    if (event.is_long()) [[unlikely]] {
      append_long(rank, event);
      event.free_payload();
    } else {
      append(rank, event, packed_size(event));
    }
  }

  void post_parcel(int rank, Parcel kind, std::string_view bytes);

  /// Opens a batch to every other rank, so that the next flush reaches all: Chandy and Misra's null messages.
  void open_all();

  /// Sends every open batch.
  void flush(Standing standing);

  /// Calls mail.take_standing(rank, standing, is_null), mail.take_event(event) and mail.take_parcel(rank,
  /// kind, bytes) for what has arrived. Returns whether anything had.
  template <class Mail>
  bool collect(Mail& mail) {
    constexpr int most_batches = 256;  // so that a flood cannot keep this rank out of the GVT round
    int taken = 0;
    for (std::string_view batch; taken < most_batches && !(batch = transport_.receive()).empty(); ++taken) {
      counter_.note_received(colour_of(batch));
      unpack(batch, mail);
    }
    return taken > 0;
  }

  template <class Mail>
  static void unpack(std::string_view batch, Mail& mail) {
    Header header{};
    std::memcpy(&header, batch.data(), sizeof header);
    mail.take_standing(header.rank, header.standing, batch.size() == sizeof header);
    for (const char* place = batch.data() + sizeof header; place != batch.data() + batch.size();) {
      Event event;
      std::memcpy(&event, place, sizeof event);
      if (event.is_long()) [[unlikely]] {
        const std::string_view bytes(place + sizeof event, event.long_payload.size);
        place += sizeof event + padded(bytes.size());
        if (event.key.target == parcel_target) {
          mail.take_parcel(header.rank, static_cast<Parcel>(event.type), bytes);
          continue;
        }
        event.set_payload(bytes);
      } else {
        place += packed_size(event);
      }
      mail.take_event(event);
    }
  }

 private:
  static constexpr std::uint32_t parcel_target = UINT32_MAX;

  struct Header {
    Standing standing;
    std::int32_t rank;
    std::uint8_t colour;
  };

  /// It has room only while it is open, so one comparison covers both opening and growing.
  struct Batch {
    char* top = nullptr;
    char* limit = nullptr;
    std::vector<char> bytes;
  };

  static std::uint8_t colour_of(std::string_view batch) {
    return static_cast<std::uint8_t>(batch[offsetof(Header, colour)]);
  }
  static constexpr std::size_t padded(std::size_t size) { return (size + 7) / 8 * 8; }
  static std::size_t packed_size(const Event& event) {
    return sizeof(Event) - Event::short_capacity + padded(event.short_size);
  }

  void append(int rank, const Event& event, std::size_t size) {
    Batch& batch = batches_[rank];
    if (batch.limit - batch.top < static_cast<std::ptrdiff_t>(std::max(size, sizeof event))) [[unlikely]] {
      make_room(rank, size + sizeof event);
    }
    std::memcpy(batch.top, &event, sizeof event);
    batch.top += size;
  }

  void append_long(int rank, const Event& event);
  void make_room(int rank, std::size_t bytes);

  Transport& transport_;
  const int rank_ = transport_.rank();
  gvt::Counter& counter_;
  RankProfile& profile_;
  std::vector<Batch> batches_;
  std::vector<int> open_;
  std::vector<std::vector<char>> spare_;
  gvt::Point earliest_;  // in any open batch
};

}  // namespace simwarp::detail
