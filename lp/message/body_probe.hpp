// Finds out whether the body of a serialize() template is in sight.
//
// A template that is defined in another file, and instantiated there for Boost's archives, would not link
// with ours. C++ has no question for that, so the archive names the function in dead code with a probe for
// its argument. If there is a body, its first `&` instantiates a witness, which defines a friend that can be
// asked for later. A body that is missed costs only time, as the type then goes through Boost.
#pragma once

namespace simwarp::detail {

/// Takes the place of the root type in the archive that probes the class T.
template <class T, bool Saving>
struct Probe {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
  friend auto body_was_seen(Probe);
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
};

template <class Root>
inline constexpr bool is_probe = false;
template <class T, bool Saving>
inline constexpr bool is_probe<Probe<T, Saving>> = true;

template <class Probed>
struct Witness {
  friend auto body_was_seen(Probed) { return true; }
};

/// GCC instantiates function bodies breadth first, and a split save() lies nine calls below the probe. The
/// question must be asked from deeper than that.
inline constexpr int probe_depth = 14;

}  // namespace simwarp::detail
