// What passes between an LP and the kernel: events both ways, and effects out.
#pragma once

#include <simwarp/detail/lp/base/time.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <tuple>

namespace simwarp::detail {

/// A point in the run. Depth counts zero-delay messages in a chain, so that an effect follows its cause.
struct Stamp {
  Time time = 0;
  std::uint32_t depth = 0;

  static constexpr Stamp end_of(Time instant) { return {instant, UINT32_MAX}; }

  friend bool operator==(Stamp, Stamp) = default;
  friend bool operator<(Stamp a, Stamp b) {
    return a.time < b.time || (a.time == b.time && a.depth < b.depth);
  }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& time& depth;
  }
};

/// The place of a step in the one order of a run. No part of it depends on the ranks.
struct Key {
  Time time;
  std::uint32_t depth;
  std::uint32_t target;
  std::uint32_t sender;
  std::uint32_t count;  // of the sender's earlier sends at `sent_at`
  Time sent_at;

  /// The target of a broadcast, until an engine has made a message of it for each LP.
  static constexpr std::uint32_t all_lps = UINT32_MAX;

  /// An LP's own notices run before every message of their instant.
  static constexpr Key of_notices(Time time, std::uint32_t lp) { return {time, 0, lp, 0, 0, -1}; }

  Stamp stamp() const { return {time, depth}; }

  friend bool operator==(const Key&, const Key&) = default;
  friend bool operator<(const Key& a, const Key& b) {
    if (a.time != b.time) [[likely]]
      return a.time < b.time;
    return std::tie(a.depth, a.target, a.sender, a.sent_at, a.count) <
           std::tie(b.depth, b.target, b.sender, b.sent_at, b.count);
  }
};

/// A message or an anti-message: one cache line, copied by value. A long payload lies in a block from malloc,
/// which belongs to whoever holds the event.
struct Event {
  static constexpr std::size_t short_capacity = 24;
  static constexpr std::uint16_t long_mark = UINT16_MAX;

  struct Long {
    char* bytes;
    std::size_t size;
  };

  Key key;
  /// Odd in a message, and one less in its anti-message. It tells apart the sendings of one key.
  std::uint32_t edition;
  std::uint16_t type;
  std::uint16_t short_size;
  union {
    char short_bytes[short_capacity];
    Long long_payload;
  };

  bool is_anti() const { return edition % 2 == 0; }
  bool cancels(const Event& other) const {
    return is_anti() && key == other.key && edition + 1 == other.edition;
  }
  bool is_long() const { return short_size == long_mark; }

  std::string_view payload() const {
    return is_long() ? std::string_view(long_payload.bytes, long_payload.size)
                     : std::string_view(short_bytes, short_size);
  }
  std::size_t long_size() const { return is_long() ? long_payload.size : 0; }

  void set_payload(std::string_view bytes);

  /// The same for bytes in a buffer of at least `roomy`. Copies of a fixed size are quicker.
  static constexpr std::size_t roomy = 64;
  void set_roomy_payload(std::string_view bytes) {
    if (bytes.size() > roomy) return set_payload(bytes);
    if (bytes.size() > short_capacity) return void(std::memcpy(make_long(bytes.size()), bytes.data(), roomy));
    short_size = static_cast<std::uint16_t>(bytes.size());
    std::memcpy(short_bytes, bytes.data(), short_capacity);
  }

  void free_payload() const {
    if (is_long()) [[unlikely]]
      free_long_payload();
  }

  /// An anti-message sorts right before the message that it cancels. Editions may wrap around.
  friend bool operator<(const Event& a, const Event& b) {
    if (a.key.time != b.key.time) [[likely]]
      return a.key.time < b.key.time;
    return a.key == b.key ? static_cast<std::int32_t>(a.edition - b.edition) < 0 : a.key < b.key;
  }

 private:
  char* make_long(std::size_t size);
  void free_long_payload() const;
};
static_assert(sizeof(Event) == 64);

/// Something that the outside world may see only once its step is committed.
struct Effect {
  enum class Kind : std::uint8_t {
    line,
    record,
    stop,
    error,
    trace,
    warning,
    broadcast,  // is among the step's events. An engine thus need not look at the events of other steps.
    census,
  };

  Stamp stamp;
  std::uint32_t lp = 0;
  Kind kind = Kind::line;
  std::uint16_t type = 0;
  std::string bytes;

  friend bool operator==(const Effect&, const Effect&) = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& stamp& lp& kind& type& bytes;
  }
};

}  // namespace simwarp::detail
