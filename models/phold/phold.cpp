#include "models/phold/phold.hpp"

namespace simwarp::phold {
namespace {

struct Ball {};

struct Player : LogicalProcess {
  const Settings& settings;
  Random random = stream("phold");

  explicit Player(const Settings& given) : settings(given) {
    on<Ball>(
        [this](Ball) { pass(random.draw(settings.remote) ? random.randint(0, settings.lps - 1) : id()); });
    for (int ball = 0; ball < settings.events_per_lp; ++ball) pass(id());
  }

  void pass(LpId target) {
    send(target, delay(settings.lookahead + settings.mean * random.negexp(1)), Ball{});
  }
};

}  // namespace

Model model(const Settings& settings, Time end) {
  Model model = model_of<Player>(settings.lps, settings);
  model.end = end;
  if (settings.declare_lookahead) model.lookahead = settings.lookahead;
  return model;
}

}  // namespace simwarp::phold
