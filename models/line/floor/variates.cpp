#include "models/line/floor/variates.hpp"

#include <cmath>
#include <string>

namespace simwarp::line {
namespace {

const Law no_time;

double draw_unscaled(const Law& law, Random& random, std::uint32_t& replayed) {
  using Kind = Distribution::Kind;
  switch (law.kind) {
    case Kind::fixed: break;
    case Kind::exponential: return law.a * random.negexp(1);
    case Kind::uniform: return random.uniform(law.a, law.b);
    case Kind::triangular: return random.triangular(law.a, law.b, law.c);
    case Kind::normal:
      for (;;) {
        if (const double time = law.a + law.b * random.standard_normal(); time >= 0) return time;
      }
    case Kind::lognormal: return std::exp(law.a + law.b * random.standard_normal());
    case Kind::gamma: return random.gamma(law.a, law.b);
    case Kind::weibull: return random.weibull(law.a, law.b);
    case Kind::samples:
      return (*law.values)[static_cast<std::size_t>(random.randint(0, std::ssize(*law.values) - 1))];
    case Kind::replay:
      if (replayed >= law.values->size()) replayed = 0;
      return (*law.values)[replayed++];
  }
  return law.a;
}

}  // namespace

Micros draw_from(const Law& law, Random& random, std::uint32_t& replayed) {
  return whole(law.factor * draw_unscaled(law, random, replayed));
}

Random stream_for(std::string_view owner, std::string_view purpose) {
  return named_stream(std::string(owner).append(1, '\0').append(purpose));
}

Variates::Variates(const Law* law, std::string_view owner, std::string_view purpose)
    : law_(law != nullptr ? law : &no_time), random_(stream_for(owner, purpose)) {}

Micros Variates::draw(const Law* law) {
  law_ = law != nullptr ? law : &no_time;
  return draw();
}

void Variates::fill(std::span<Micros> times) {
  const Law& law = *law_;
  if (law.kind == Distribution::Kind::lognormal) {
    for (Micros& time : times) time = law.a + law.b * random_.standard_normal();
    for (Micros& time : times) time = whole(law.factor * std::exp(time));
  } else {
    for (Micros& time : times) time = draw();
  }
}

}  // namespace simwarp::line
