#include <simwarp/detail/kernel/frontend/experiment/progress.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <utility>

namespace simwarp::detail {
namespace {

std::string rough_wall_time(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressDisplay::ProgressDisplay(Progress style, std::ostream& out, double now)
    : style_(style),
      out_(out),
      started_(now),
      next_showing_(now + (style == Progress::terminal ? 0.5 : 10)) {}

void ProgressDisplay::announce(std::string stage, std::uint64_t runs_to_follow) {
  stage_ = std::move(stage);
  to_follow_ = runs_to_follow;
}

void ProgressDisplay::show(double now, double under_way) {
  if (style_ == Progress::off || now < next_showing_) return;
  const double elapsed = now - started_;
  const std::uint64_t total = expected_ + to_follow_;
  const double worked = static_cast<double>(done_) + under_way;
  const double through = worked + static_cast<double>(resumed_);
  std::string text = fmt::format("{}{}{:.0f}%, {} of {}{} runs, {} gone", stage_, stage_.empty() ? "" : ": ",
                                 std::floor(100 * through / static_cast<double>(total)), done_ + resumed_,
                                 to_follow_ > 0 ? "about " : "", total, rough_wall_time(elapsed));
  if (worked > 0)
    text += ", " + rough_wall_time(elapsed * (static_cast<double>(total) - through) / worked) + " left";

  line_in_use_ = style_ == Progress::terminal;
  out_ << (line_in_use_ ? '\r' + text + "\x1b[K" : text + '\n') << std::flush;
  // A log gets ever fewer lines, down to one in ten minutes.
  next_showing_ = now + (line_in_use_ ? 0.2 : std::clamp(elapsed / 2, 10.0, 600.0));
}

void ProgressDisplay::clear() {
  if (std::exchange(line_in_use_, false)) out_ << "\r\x1b[K" << std::flush;
}

}  // namespace simwarp::detail
