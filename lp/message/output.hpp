// What an LP says to the outside world. All of it waits until its step is committed.
#pragma once

#include <simwarp/detail/lp/message/codec.hpp>
#include <simwarp/detail/lp/message/leaving_pointer.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <bit>
#include <cstdint>
#include <simwarp/detail/lp/message/holds_pointer.hpp>
#include <sstream>
#include <string_view>
#include <type_traits>

namespace simwarp {

/// Makes a number or a text part of the run's digest, and of what --check-rollback compares.
template <class Number>
  requires std::is_arithmetic_v<Number>
void add_to_digest(Number value) {
  detail::Lp& lp = detail::running_lp();
  if constexpr (std::is_floating_point_v<Number>) {
    lp.digest = detail::fold(lp.digest, std::bit_cast<std::uint64_t>(static_cast<double>(value)));
  } else {
    lp.digest = detail::fold(lp.digest, static_cast<std::uint64_t>(value));
  }
}

inline void add_to_digest(std::string_view text) {
  detail::Lp& lp = detail::running_lp();
  lp.digest = detail::fold_text(lp.digest, text);
}

/// Writes the values, as `<<` would, and a line end to the run's output.
template <class... Values>
void print(const Values&... values) {
  std::ostringstream line;
  ((line << values), ...);
  line << '\n';
  add_to_digest(line.view());
  detail::running_lp().emit(detail::Effect::Kind::line, line.view());
}

/// Hands a copy of `value` to the function that Model::on_record gave for its type.
template <detail::Transferable Record>
void record(const Record& value) {
  detail::running_lp().emit(detail::Effect::Kind::record, detail::encode(value), detail::type_id<Record>);
}

template <detail::Transferable Record>
  requires detail::HoldsPointer<Record>
SIMWARP_WARN_OF_POINTER void record(const Record& value) {
  detail::running_lp().emit(detail::Effect::Kind::record, detail::encode(value), detail::type_id<Record>);
  detail::note_leaving_pointers(value);
}

/// Ends the run once the present instant is over in every LP; under a declared lookahead, that much later.
inline void stop() { detail::running_lp().emit(detail::Effect::Kind::stop, {}); }

}  // namespace simwarp
