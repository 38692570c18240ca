#include "models/line/floor/calls.hpp"

#include <set>

namespace simwarp::line {
namespace {

void call(Section& section, std::uint32_t source, Part product, std::uint32_t station, Micros released) {
  Part part = new_part(product.number, product.product, false);
  part.is_called = true;
  part.enter_at(released);
  section.post(section.layout.sources[source], Note::Kind::call, part, station);
}

bool pass_level(Section& section, const Recipe& recipe, Part& part, std::uint32_t CallPlan::Levels::*kind) {
  const CallPlan& plan = section.layout.calls;
  const std::uint32_t node = section.layout.node_of(recipe);
  const std::uint32_t level = plan.levels_at(node).*kind;
  if (part.level >= level) return false;
  for (const std::uint32_t source : plan.called_up_to(node)) {
    if (const std::uint32_t own = plan.level_of_call(source, part.product); part.level < own && own <= level)
      call(section, source, part, recipe.station, time());
  }
  part.level = level & 31U;
  return true;
}

}  // namespace

void call_parts(Section& section, const Recipe& recipe, Part& part) {
  pass_level(section, recipe, part, &CallPlan::Levels::call);
}

bool begin_matching(Section& section, const Recipe& recipe, Part& part) {
  return pass_level(section, recipe, part, &CallPlan::Levels::match);
}

void settle_calls_of_scrap(Section& section, const Recipe& recipe, Part part) {
  const CallPlan& plan = section.layout.calls;
  const std::uint32_t node = section.layout.node_of(recipe);
  // The part of an order is made again under its number, perhaps in this very instant.
  const Cancellation cancellation{part.number, part.of_order || part.is_called ? time() - 1 : time()};
  std::set<std::uint32_t> told;
  for (const std::uint32_t source : plan.called_up_to(node)) {
    const std::uint32_t level = plan.level_of_call(source, part.product);
    if (level == 0 || part.level < level) continue;
    for (const CallPlan::Matching& matching : plan.matchings(source)) {
      if ((matching.product == none || matching.product == part.product) && part.level < matching.level &&
          told.insert(matching.supply).second)
        section.post(section.layout.buffers[matching.supply], Note::Kind::cancel, cancellation,
                     matching.count);
    }
  }
  if (part.is_called)
    call(section, plan.origin_at(node), part, recipe.station,
         part.entered());  // it keeps its place in sequence
}

}  // namespace simwarp::line
