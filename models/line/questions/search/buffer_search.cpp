// Each round measures what more and fewer places are worth at every buffer, and moves places from where they
// are worth least to where they are worth most. Steps shrink and replications grow as the gains get smaller.
// A race among the nearest neighbours ends it.
#include "models/line/questions/search/searches.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace simwarp::line {
namespace {

struct Transfer {
  std::size_t from, to;
  double expected;
};

Choice with_places(Choice places, std::size_t buffer, std::int64_t more) {
  places[buffer] += more;
  return places;
}

Choice after_transfer(const Choice& places, Transfer transfer, std::int64_t step) {
  return with_places(with_places(places, transfer.from, -step), transfer.to, step);
}

/// What `step` more places gain at each buffer, and what as many fewer lose.
class Margins {
 public:
  Margins(Sampler& sampler, const Choice& places, const Choice& least, std::int64_t step,
          std::size_t replications) {
    std::vector<Choice> around{places};
    for (std::size_t buffer = 0; buffer < places.size(); ++buffer) {
      around.push_back(with_places(places, buffer, step));
      if (places[buffer] - step >= least[buffer]) around.push_back(with_places(places, buffer, -step));
    }
    sampler.sample(around, replications);
    const auto change = [&](std::size_t buffer, std::int64_t more) {
      return sampler.mean(with_places(places, buffer, more), replications) -
             sampler.mean(places, replications);
    };
    for (std::size_t buffer = 0; buffer < places.size(); ++buffer) {
      takers_.push_back({buffer, change(buffer, step)});
      if (places[buffer] - step >= least[buffer]) givers_.push_back({buffer, change(buffer, -step)});
    }
    for (auto* margins : {&takers_, &givers_}) {
      std::stable_sort(margins->begin(), margins->end(),
                       [](Margin a, Margin b) { return a.change > b.change; });
    }
  }

  /// The most promising first.
  std::vector<Transfer> transfers(std::size_t most) const {
    std::vector<Transfer> all;
    for (const Margin giver : std::span(givers_).first(std::min(givers_.size(), most + 1))) {
      for (const Margin taker : std::span(takers_).first(std::min(takers_.size(), most + 1))) {
        if (giver.buffer != taker.buffer)
          all.push_back({giver.buffer, taker.buffer, giver.change + taker.change});
      }
    }
    std::stable_sort(all.begin(), all.end(), [](Transfer a, Transfer b) { return a.expected > b.expected; });
    all.resize(std::min(all.size(), most));
    return all;
  }

  /// All that promise a gain and can be made together, as no two touch the same buffer.
  std::vector<Transfer> separate_transfers() const {
    std::vector<Transfer> chosen;
    std::vector<bool> touched(takers_.size());
    auto giver = givers_.begin();
    for (const Margin taker : takers_) {
      if (touched[taker.buffer]) continue;
      touched[taker.buffer] = true;
      while (giver != givers_.end() && touched[giver->buffer]) ++giver;
      if (giver == givers_.end() || giver->change + taker.change <= 0) break;
      touched[giver->buffer] = true;
      chosen.push_back({giver->buffer, taker.buffer, giver->change + taker.change});
    }
    return chosen;
  }

 private:
  struct Margin {
    std::size_t buffer;
    double change;
  };
  std::vector<Margin> takers_, givers_;
};

/// Buffers are not independent, so the best 1, 2, 4, ... transfers together are each tried for real.
std::vector<Choice> moves_to_try(const Choice& places, const Margins& margins, std::int64_t step) {
  std::vector<Choice> moves{places};
  for (const Transfer transfer : margins.transfers(3))
    moves.push_back(after_transfer(places, transfer, step));
  const std::vector<Transfer> transfers = margins.separate_transfers();
  Choice moved = places;
  for (std::size_t made = 1; made <= transfers.size(); ++made) {
    moved = after_transfer(moved, transfers[made - 1], step);
    if ((made & (made - 1)) == 0 || made == transfers.size()) moves.push_back(moved);
  }
  return moves;
}

/// Returns the replications of the last round.
std::size_t climb_by_margins(Sampler& sampler, const Choice& least, Choice& places) {
  constexpr double share_of_budget = 0.65;
  const std::size_t a_round = 2 * places.size() + 8;
  const std::size_t most_replications =
      places.size() <= 6 ? 6 : 54;  // few buffers are better off in the race
  const std::int64_t spare =
      std::reduce(places.begin(), places.end()) - std::reduce(least.begin(), least.end());
  std::int64_t first_step = std::max<std::int64_t>(spare / std::ssize(places) / 2, 1);
  std::size_t last = 2;
  for (std::size_t replications = 2; replications <= most_replications; replications *= 3) {
    for (std::int64_t step = first_step; step > 0;) {
      if (!sampler.affords(a_round * replications, share_of_budget)) return last;
      last = replications;
      const Margins margins(sampler, places, least, step, replications);
      const Choice best = sampler.best_of(moves_to_try(places, margins, step), replications);
      if (best == places) step /= 2;
      places = best;
    }
    first_step = std::max<std::int64_t>(first_step / 2, 1);
  }
  return last;
}

}  // namespace

Choice share_out(std::int64_t total, const Choice& weights, const Choice& least) {
  Choice parts = least;
  Choice wanted(weights.size());
  for (std::size_t part = 0; part < parts.size(); ++part)
    wanted[part] = std::max<std::int64_t>(weights[part] - least[part], 0);
  if (std::reduce(wanted.begin(), wanted.end()) == 0) wanted.assign(wanted.size(), 1);
  const auto spare = static_cast<double>(total - std::reduce(least.begin(), least.end()));
  const auto all_wanted = static_cast<double>(std::reduce(wanted.begin(), wanted.end()));
  // Rounding the running sum loses nothing, and spreads the odd places along the line.
  std::int64_t wanted_so_far = 0;
  std::int64_t given = 0;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    wanted_so_far += wanted[part];
    const std::int64_t due = std::llround(spare * (static_cast<double>(wanted_so_far) / all_wanted));
    parts[part] += due - given;
    given = due;
  }
  return parts;
}

void search_buffers(Sampler& sampler, const Choice& least, Verdict& verdict) {
  constexpr std::size_t most_neighbours = 30;
  constexpr double negligible = 1e-4;
  if (least.size() < 2 || verdict.best == least) return;
  const std::size_t replications = climb_by_margins(sampler, least, verdict.best);
  const std::size_t to_start_race = std::max<std::size_t>(replications, 6);
  for (std::set<Choice> raced; raced.insert(verdict.best).second;) {
    const std::size_t needed = 2 * least.size() * replications +
                               std::min(least.size() * least.size(), most_neighbours) * to_start_race;
    if (raced.size() > 1 && !sampler.affords(needed)) return;
    std::vector<Choice> candidates{verdict.best};
    for (const Transfer transfer :
         Margins(sampler, verdict.best, least, 1, replications).transfers(most_neighbours)) {
      candidates.push_back(after_transfer(verdict.best, transfer, 1));
    }
    verdict = sampler.race(std::move(candidates), to_start_race, negligible);
  }
}

}  // namespace simwarp::line
