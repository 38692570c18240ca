// How a run ended, in a form that can travel to the other ranks.
#pragma once

#include <simwarp/detail/kernel/substrate/model/results.hpp>

#include <cstdint>
#include <string>

namespace simwarp::detail {

struct Failure {
  enum class Kind : std::uint8_t { none, model, input, other };

  /// Call it in a catch block.
  static Failure from_current_exception();

  explicit operator bool() const { return kind != Kind::none; }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& kind& text;
  }

  Kind kind = Kind::none;
  std::string text;
};

struct Outcome {
  Results results_or_throw() &&;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& results& failure;
  }

  Results results;
  Failure failure;
};

}  // namespace simwarp::detail
