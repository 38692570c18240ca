// Scores the candidates of a search on common random numbers, remembers every run, and keeps to a budget.
// It knows no plant, so the searches can be tested on functions whose optimum is known.
#pragma once

#include <simwarp/experiments.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace simwarp::line {

using Choice = std::vector<std::int64_t>;

/// Thrown out of a search when its runs are interrupted. Its verdict then holds the best so far.
struct SearchStopped {};

struct Verdict {
  Choice best;
  std::optional<Choice> runner_up;
  bool separated = true;  // the search's runs tell the best from the runner-up
};

class Sampler {
 public:
  struct Request {
    const Choice* choice;
    std::size_t replication;
  };

  /// One score for each request, where higher is better; fewer if it was interrupted.
  using Evaluate = std::function<std::vector<double>(const std::vector<Request>&)>;

  Sampler(Evaluate evaluate, std::size_t budget) : evaluate_(std::move(evaluate)), budget_(budget) {}

  /// Makes the runs that the choices still lack, all in one batch.
  void sample(const std::vector<Choice>& choices, std::size_t replications);

  /// These two need the runs to have been sampled.
  std::span<const double> scores(const Choice& choice, std::size_t replications) const;
  double mean(const Choice& choice, std::size_t replications) const;

  /// The first of those with the highest mean.
  Choice best_of(const std::vector<Choice>& choices, std::size_t replications);

  /// Doubles the replications of those that may still be the best, until one is left or the budget is spent.
  /// No more runs go into a difference that is known to within `negligible`, a share of the score. The first
  /// candidate wins a tie.
  Verdict race(std::vector<Choice> candidates, std::size_t replications, double negligible);

  /// Whether so many more runs keep within a share of the budget.
  bool affords(std::size_t runs, double share = 1) const;

  std::size_t runs() const { return runs_; }
  std::size_t runs_left() const { return budget_ > runs_ ? budget_ - runs_ : 0; }
  std::size_t candidates() const { return scores_.size(); }

 private:
  Evaluate evaluate_;
  std::size_t budget_;
  std::size_t runs_ = 0;
  std::map<Choice, std::vector<double>> scores_;
};

}  // namespace simwarp::line
