#include "models/line/floor/variates.hpp"

#include <cmath>
#include <string>

namespace simwarp::line {
namespace {

const Distribution::Law no_time;

}  // namespace

Random stream_for(std::string_view owner, std::string_view purpose) {
  return named_stream(std::string(owner).append(1, '\0').append(purpose));
}

Variates::Variates(const Distribution& time, std::string_view owner, std::string_view purpose)
    : law_(time ? time.law() : &no_time), random_(stream_for(owner, purpose)) {}

Micros Variates::draw(const Distribution& time) {
  law_ = time ? time.law() : &no_time;
  return draw();
}

void Variates::fill(std::span<Micros> times) {
  const Distribution::Law& law = *law_;
  if (law.kind == Distribution::Kind::lognormal) {
    for (Micros& time : times) time = law.a + law.b * random_.standard_normal();
    for (Micros& time : times) time = whole(law.factor * std::exp(time));
  } else {
    for (Micros& time : times) time = draw();
  }
}

double Variates::unscaled() {
  using Kind = Distribution::Kind;
  const Distribution::Law& law = *law_;
  switch (law.kind) {
    case Kind::fixed: break;
    case Kind::exponential: return law.a * random_.negexp(1);
    case Kind::uniform: return random_.uniform(law.a, law.b);
    case Kind::triangular: return random_.triangular(law.a, law.b, law.c);
    case Kind::normal:
      for (;;) {
        if (const double time = law.a + law.b * random_.standard_normal(); time >= 0) return time;
      }
    case Kind::lognormal: return std::exp(law.a + law.b * random_.standard_normal());
    case Kind::gamma: return random_.gamma(law.a, law.b);
    case Kind::weibull: return random_.weibull(law.a, law.b);
    case Kind::samples:
      return (*law.values)[static_cast<std::size_t>(random_.randint(0, std::ssize(*law.values) - 1))];
    case Kind::replay:
      if (replayed_ >= law.values->size()) replayed_ = 0;
      return (*law.values)[replayed_++];
  }
  return law.a;
}

}  // namespace simwarp::line
