// Effects on their way to the first rank: one after another in a string, in the order of the run.
#pragma once

#include <simwarp/detail/lp/event/event.hpp>

#include <cstring>
#include <string>
#include <tuple>

namespace simwarp::detail {

/// Stands before an effect's bytes.
struct EffectHead {
  static EffectHead at(const char* place) {
    EffectHead head{};
    std::memcpy(&head, place, sizeof head);
    return head;
  }

  friend bool operator<(const EffectHead& a, const EffectHead& b) {
    return std::tie(a.time, a.depth, a.lp) < std::tie(b.time, b.depth, b.lp);
  }

  Time time;
  std::uint32_t depth;
  std::uint32_t lp;
  std::uint64_t size : 40;
  std::uint64_t type : 16;
  std::uint64_t kind : 8;
};

inline EffectHead head_of(const Effect& effect) {
  constexpr std::uint64_t largest = (std::uint64_t{1} << 40) - 1;
  return {effect.stamp.time, effect.stamp.depth,
          effect.lp,         effect.bytes.size() & largest,
          effect.type,       static_cast<std::uint8_t>(effect.kind)};
}

inline void pack(const Effect& effect, std::string& packed) {
  const EffectHead head = head_of(effect);
  packed.append(reinterpret_cast<const char*>(&head), sizeof head).append(effect.bytes);
}

/// Returns how many bytes it took.
inline std::size_t unpack(const char* place, Effect& effect) {
  const EffectHead head = EffectHead::at(place);
  effect.stamp = {head.time, head.depth};
  effect.lp = head.lp;
  effect.kind = static_cast<Effect::Kind>(head.kind);
  effect.type = head.type;
  effect.bytes.assign(place + sizeof head, head.size);
  return sizeof head + head.size;
}

}  // namespace simwarp::detail
