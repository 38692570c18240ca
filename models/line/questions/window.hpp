// Chooses what the user has left open of the warm-up and the length. Paired runs need one window, so it is
// the longest that any variant needs.
#pragma once

#include <cstdint>
#include <vector>

#include "models/line/questions/questions.hpp"

namespace simwarp::line {

struct WindowRequest {
  enum class Warmup : std::uint8_t {
    given,      // or 0, beside a given length
    asked_for,  // by --warmup auto
    left_open,  // like the length
  };

  Warmup warmup = Warmup::given;
  bool has_length = true;
  bool pilots_all = false;   // or the first and the last variant stand for all
  bool is_question = false;  // which may change the plant in ways that no pilot has seen
};

struct ChosenWindow : Window {
  Micros period = 0;      // of the shifts of all variants; what was chosen is a multiple of it
  bool settled = true;    // within the warm-up
  bool runs_out = false;  // of orders, arrivals or stock, so it has no steady state and no warm-up
};

/// Collective.
ChosenWindow choose_window(const ScenarioRunner& runner, const std::vector<Variant>& variants,
                           const WindowRequest& request);

}  // namespace simwarp::line
