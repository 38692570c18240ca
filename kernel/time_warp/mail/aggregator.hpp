// Packs events for other ranks into batches, unpacks theirs, and counts both for GVT.
#pragma once

#include <simwarp/detail/gvt/gvt.hpp>
#include <simwarp/detail/kernel/substrate/model/profile.hpp>
#include <simwarp/detail/kernel/substrate/transport/transport.hpp>
#include <simwarp/detail/kernel/time_warp/mail/routes.hpp>
#include <simwarp/detail/lp/event/event.hpp>

#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

namespace simwarp::detail {

/// The kernel's own mail.
enum class Parcel : std::uint16_t {
  // To the first rank.
  effects,
  totals,
  failure,
  // Of a checkpoint.
  part,
  manifest,
  // Of a census.
  readings,
  census_orders,
  // Of a move.
  load,
  orders,
  cargo,
  arrivals,
  obstacle,
};

/// What every batch says of its sender.
struct Announcement {
  Time clock = 0;
  Time promise = 0;  // it will send nothing more for an earlier time

  friend bool operator==(const Announcement&, const Announcement&) = default;
};

class Aggregator {
 public:
  Aggregator(Transport& transport, gvt::Counter& counter, RankProfile& profile, int most_partners);

  /// Both free the payload.
  void post(int rank, const Event& event) {
    ++profile_.messages_sent;
    add(routes_.link_to(rank), event);
  }
  void relay(int rank, const Event& event) {
    has_relayed = true;
    add(routes_.link_by_grid(rank), event);
  }

  /// A broadcast or its anti-message, for all the LPs of every other rank. It takes the way of their other
  /// events. The payload stays the caller's.
  void post_broadcast(const Event& event);
  void relay_broadcast(int rank, const Event& event);

  /// It goes straight to that rank, at once. One to this rank comes with the next mail.
  void post_parcel(int rank, Parcel kind, std::string_view bytes);
  void post_to_all(Parcel kind, std::string_view bytes) {
    for (int rank = 0; rank < transport_.size(); ++rank) post_parcel(rank, kind, bytes);
  }

  /// Opens a batch to every other rank, so that the next flush reaches all: Chandy and Misra's null messages.
  void open_all();

  /// The same for the ranks that have had events, if they are few, and have last heard a clock before `time`.
  void open_to_partners(Time time);

  /// Sends every open batch.
  void flush(Announcement announcement);

  /// Sends those that cannot wait to fill. `transit` is the model time that passes during one hop.
  void flush_due(Announcement announcement, Time transit);

  /// Of the events in open batches.
  gvt::Point earliest_held() const;

  /// The counter's share, in which what is held here counts as sent.
  gvt::Share share_of_gvt(gvt::Point pending);

  /// Whether events may come for the LPs of other ranks.
  bool relays() const { return routes_.has_grid(); }

  /// Only while no event is on its way.
  void forget_partners();

  bool has_relayed = false;

  /// Calls mail.take_announcement(rank, announcement, is_null), mail.take_event(event),
  /// mail.take_broadcast(for_rank, event) and mail.take_parcel(rank, kind, bytes) for what has arrived.
  /// Returns whether anything had.
  template <class Mail>
  bool collect(Mail& mail) {
    constexpr int most_batches = 256;  // so that a flood cannot keep this rank out of the GVT round
    int taken = 0;
    for (std::string_view batch; taken < most_batches && !(batch = transport_.receive()).empty(); ++taken) {
      counter_.note_received(colour_of(batch));
      unpack(batch, mail);
    }
    while (!own_parcels_.empty()) {
      for (const auto& [kind, bytes] : std::exchange(own_parcels_, {})) mail.take_parcel(rank_, kind, bytes);
    }
    return taken > 0;
  }

  template <class Mail>
  static void unpack(std::string_view batch, Mail& mail) {
    Header header{};
    std::memcpy(&header, batch.data(), sizeof header);
    if (header.has_announcement)
      mail.take_announcement(header.rank, header.announcement, batch.size() == sizeof header);
    for (const char* place = batch.data() + sizeof header; place != batch.data() + batch.size();) {
      Event event;
      std::memcpy(&event, place, sizeof event);
      if (event.is_long()) [[unlikely]] {
        const std::string_view bytes(place + sizeof event, event.long_payload.size);
        place += sizeof event + padded(bytes.size());
        if (event.key.target >= first_rank_target) {
          unpack_special(header.rank, event, bytes, mail);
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
  // Parcels and broadcasts are always packed as long events, so short ones need no look at their target.
  static constexpr std::uint32_t parcel_target = UINT32_MAX;
  static constexpr std::uint32_t first_rank_target = 1U << 31;  // plus the rank that a broadcast is for

  template <class Mail>
  [[gnu::noinline]] static void unpack_special(int sender, Event event, std::string_view bytes, Mail& mail) {
    if (event.key.target == parcel_target)
      return mail.take_parcel(sender, static_cast<Parcel>(event.type), bytes);
    const auto rank = static_cast<int>(std::exchange(event.key.target, Key::all_lps) - first_rank_target);
    event.set_payload(bytes);
    mail.take_broadcast(rank, event);
  }

  struct Header {
    Announcement announcement;
    std::int32_t rank;
    std::uint8_t colour;
    bool has_announcement;
  };

  /// It has room only while it is open, so one comparison covers both opening and growing.
  struct Batch {
    char* top = nullptr;
    char* limit = nullptr;
    gvt::Point earliest;
    std::vector<char> bytes;
    Time opened_at = forever;  // by this rank's clock, from the first flush that it has outlasted
    Time clock_told = 0;
    bool has_had_events = false;
  };

  static std::uint8_t colour_of(std::string_view batch) {
    return static_cast<std::uint8_t>(batch[offsetof(Header, colour)]);
  }
  static constexpr std::size_t padded(std::size_t size) { return (size + 7) / 8 * 8; }
  static std::size_t packed_size(const Event& event) {
    return sizeof(Event) - Event::short_capacity + padded(event.short_size);
  }

  void add(std::size_t link, const Event& event) {
    Batch& batch = batches_[link];
    if (event.key.time <= batch.earliest.time)
      batch.earliest = std::min(batch.earliest, {event.key.time, event.key.depth, event.key.target});
    if (event.is_long()) [[unlikely]] {
      append_long(batch, event);
      event.free_payload();
    } else {
      append(batch, event, packed_size(event));
    }
  }

  void append(Batch& batch, const Event& event, std::size_t size) {
    if (batch.limit - batch.top < static_cast<std::ptrdiff_t>(std::max(size, sizeof event))) [[unlikely]] {
      make_room(batch, size + sizeof event);
    }
    std::memcpy(batch.top, &event, sizeof event);
    batch.top += size;
  }

  void add_broadcast(std::size_t link, int rank, const Event& event);
  void append_long(Batch& batch, const Event& event);
  void make_room(Batch& batch, std::size_t bytes);
  void send(Batch& batch, int rank, const Announcement* announcement);
  std::size_t link_of(const Batch& batch) const { return static_cast<std::size_t>(&batch - batches_.data()); }

  Transport& transport_;
  const int rank_ = transport_.rank();
  gvt::Counter& counter_;
  RankProfile& profile_;
  Routes routes_;
  std::vector<Batch> batches_;  // by link, and last for a parcel
  std::vector<Batch*> open_;
  std::vector<Batch*> partners_;
  std::vector<std::vector<char>> spare_;
  std::vector<std::pair<Parcel, std::string>> own_parcels_;
};

}  // namespace simwarp::detail
