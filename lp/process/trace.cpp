#include <simwarp/detail/lp/process/trace.hpp>

#include <simwarp/detail/lp/base/type_registry.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace simwarp::detail {
namespace {

/// Processes of one class share a name, so each gets a number as well, in the order of first appearance.
class TraceLabels : public LpLocal {
 public:
  const std::string& of(const Process& process) {
    std::string& label = labels_[&process];
    if (label.empty()) {
      label = fmt::format("#{} {}", ++last_number_, process.name());
      std::ranges::replace_if(
          label, [](unsigned char letter) { return letter < ' '; }, ' ');
    }
    return label;
  }

  bool knows(const Process& process) const { return labels_.contains(&process); }
  void forget(const Process& process) { labels_.erase(&process); }

 private:
  std::map<const Process*, std::string> labels_;
  std::uint64_t last_number_ = 0;
};

std::string traced_time(Time time) { return fmt::format("{}", time * context.run->time_scale); }

}  // namespace

void write_trace(std::string_view action, const Process& process) {
  Lp& lp = running_lp();
  if (lp.ended) return;
  auto& labels = lp.local<TraceLabels>();
  // One that never had a notice has no end either, so its label would pass to the next at its address.
  if (process.idle() && &process != context.running && !labels.knows(process)) return;

  const std::string by = context.running != nullptr ? labels.of(*context.running) : "";
  const std::string line =
      fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", traced_time(lp.now()), lp.id(), by, action, labels.of(process),
                  process.idle() ? "" : traced_time(process.evtime()));
  lp.emit(Effect::Kind::trace, line);
  if (action == "end") labels.forget(process);
}

}  // namespace simwarp::detail
