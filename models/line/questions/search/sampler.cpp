#include "models/line/questions/search/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace simwarp::line {

void Sampler::sample(const std::vector<Choice>& choices, std::size_t replications) {
  std::vector<Request> requests;
  for (const Choice& choice : std::set(choices.begin(), choices.end())) {
    const auto& [kept, scores] = *scores_.try_emplace(choice).first;
    for (std::size_t run = scores.size(); run < replications; ++run) requests.push_back({&kept, run});
  }
  const std::vector<double> scores = evaluate_(requests);
  runs_ += scores.size();
  if (scores.size() < requests.size()) throw SearchStopped();
  for (std::size_t run = 0; run < requests.size(); ++run)
    scores_[*requests[run].choice].push_back(scores[run]);
}

std::span<const double> Sampler::scores(const Choice& choice, std::size_t replications) const {
  return std::span(scores_.at(choice)).first(replications);
}

double Sampler::mean(const Choice& choice, std::size_t replications) const {
  return Estimate(scores(choice, replications)).mean();
}

Choice Sampler::best_of(const std::vector<Choice>& choices, std::size_t replications) {
  sample(choices, replications);
  return *std::max_element(choices.begin(), choices.end(), [&](const Choice& a, const Choice& b) {
    return mean(a, replications) < mean(b, replications);
  });
}

Verdict Sampler::race(std::vector<Choice> candidates, std::size_t replications, double negligible) {
  for (Verdict verdict;; replications *= 2) {
    sample(candidates, replications);
    std::stable_sort(candidates.begin(), candidates.end(), [&](const Choice& a, const Choice& b) {
      return mean(a, replications) > mean(b, replications);
    });
    const Choice leader = candidates.front();
    const auto lead_over = [&](const Choice& other) {
      return paired_difference(scores(leader, replications), scores(other, replications));
    };
    verdict.best = leader;
    if (candidates.size() == 1) return verdict;

    const auto rival = std::find_if(candidates.begin() + 1, candidates.end(), [&](const Choice& other) {
      return !lead_over(other).differs_from_zero();
    });
    verdict.separated = rival == candidates.end();
    verdict.runner_up = verdict.separated ? candidates[1] : *rival;
    std::erase_if(candidates, [&](const Choice& other) {
      const Estimate lead = lead_over(other);
      return other != leader &&
             (lead.differs_from_zero() || lead.ci95() <= negligible * std::abs(mean(leader, replications)));
    });
    // With too little left for all of them, the likelier ones go on.
    candidates.resize(std::min(candidates.size(), runs_left() / replications));
    if (candidates.size() < 2) return verdict;
  }
}

bool Sampler::affords(std::size_t runs, double share) const {
  return static_cast<double>(runs_ + runs) <= share * static_cast<double>(budget_);
}

}  // namespace simwarp::line
