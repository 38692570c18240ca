#include <simwarp/experiments.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "models/line/layout/flow.hpp"
#include "models/line/questions/optimizer.hpp"
#include "models/line/questions/places.hpp"
#include "models/line/questions/questions.hpp"
#include "models/line/questions/search/searches.hpp"
#include "models/line/questions/yardstick.hpp"
#include "models/line/results/estimates.hpp"
#include "models/line/results/shown.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

std::int64_t times(double factor, std::int64_t count) {
  return std::llround(factor * static_cast<double>(count));
}

/// In front of the search's own sentences, unless it was stopped before there were figures.
void conclude(Findings& findings, std::vector<std::string> sentences) {
  if (findings.subject().estimates.replications == 0) return;
  findings.conclusions.insert(findings.conclusions.begin(), std::make_move_iterator(sentences.begin()),
                              std::make_move_iterator(sentences.end()));
}

double figure_or_nothing(const RunOutcome& run) { return run.figure; }

/// Each order on time counts for more than any `merit` can, which is from 0 to 1.
Score orders_before(const Plant& plant, Score merit) {
  return [orders = static_cast<double>(rows_of(plant, Topic::orders)),
          merit = std::move(merit)](const RunOutcome& run) {
    return run.has_deadlocked ? -orders - 1 : orders * (run.on_time - 1) + merit(run);
  };
}

/// From 0 to 1, and a half for `usual`.
double beside(double value, double usual) {
  return value > 0 ? value / (value + (usual > 0 ? usual : 1)) : 0;
}

/// "has 98% of the orders on time, and finishes the last at 16.2 h"
std::string orders_in_words(const Plant& plant, const Estimates& runs) {
  const KeyEstimates keys(FigurePlaces(plant), runs.values);
  const Estimate& finish = keys[KeyFigure::last_finish];
  const TimeUnit unit = unit_for(finish.mean());
  std::string last = finish.count() == 0 ? "never finishes the last order"
                                         : fmt::format("finishes the last order at {} {}",
                                                       shown(finish, unit.seconds), unit.name);
  if (keys[KeyFigure::on_time].count() == 0) return last;
  return fmt::format("has {}% of the orders on time, and {}", shown(keys[KeyFigure::on_time], 0.01), last);
}

template <class Named>
std::size_t index_named(const std::vector<Named>& all, std::string_view name, std::string_view flag,
                        std::string_view kind, std::size_t folded = 0) {
  std::vector<std::string_view> names;
  for (const Named& each : all) {
    if (each.name == name) return names.size();
    names.push_back(each.name);
  }
  refuse("{} {}: there is no such {}; there are {}", flag, quote(name), kind, list_of(names, 20, folded));
}

struct SharedBuffer {
  std::uint32_t station;
  bool is_before;  // as on routes
  auto operator<=>(const SharedBuffer&) const = default;
};

std::vector<SharedBuffer> buffers_to_share(const Plant& plant, const std::vector<std::string>& only) {
  constexpr std::size_t most_buffers = 500;  // a round of the search tries each twice
  const Flow flow(plant);
  std::set<SharedBuffer> buffers;
  const auto add_those_of = [&](std::uint32_t station) {
    if (has_buffer_before(flow, station)) buffers.insert({station, true});
    if (has_buffer_after(flow, station)) buffers.insert({station, false});
    return has_buffer_before(flow, station) || has_buffer_after(flow, station);
  };
  for (const std::string& name : only) {
    const auto station = static_cast<std::uint32_t>(
        index_named(plant.stations, name, "--only", "station", plant.folds.stations()));
    if (add_those_of(station)) continue;
    refuse("--only {}: {}, so it needs no buffer", quote(name),
           flow.node(station).pace != none ? "this station is part of a paced line"
                                           : "nobody takes from this station");
  }
  for (std::uint32_t station = 0; only.empty() && station < flow.stations(); ++station) add_those_of(station);
  if (buffers.empty())
    refuse("{}: no parts wait between stations, so there is no buffer to share places among", plant.file);
  if (const std::size_t count = buffers.size() + (only.empty() ? plant.folds.stations() : 0);
      count > most_buffers) {
    refuse("{}: there are {} buffers, and a search takes at most {}; name those that matter with --only",
           plant.file, count, most_buffers);
  }
  return {buffers.begin(), buffers.end()};
}

std::int64_t starting_products(const Plant& plant) {
  const Flow flow(plant);
  std::int64_t products = 0;
  for (std::uint32_t station = 0; station < flow.stations(); ++station) {
    if (!flow.delivers(station) && flow.carries_products(station)) products += plant.starting_parts(station);
  }
  return products;
}

constexpr std::size_t runs_for_a_rate = 6;

/// For a plant that cannot run without a limit: doubles it until the rate has twice failed to rise by a tenth
/// of what `share` may lose.
std::int64_t limit_of_full_rate(Sampler& sampler, std::int64_t least, std::int64_t given, double share) {
  std::int64_t best = given;
  double best_rate = 0;
  int misses = 0;
  for (std::int64_t limit = least; misses < 2 && limit <= limits::starting_parts; limit *= 2) {
    sampler.sample({{limit}}, runs_for_a_rate);
    const double rate = sampler.mean({limit}, runs_for_a_rate);
    if (rate > best_rate * (1 + (1 - share) / 10)) {
      best = limit;
      best_rate = rate;
      misses = 0;
    } else if (best_rate > 0 || limit > given) {
      ++misses;
    }
  }
  return best;
}

void require_output(const ScenarioRunner& runner, Sampler& sampler, std::int64_t limit) {
  sampler.sample({{limit}}, runs_for_a_rate);
  const auto rates = sampler.scores({limit}, runs_for_a_rate);
  if (const auto idle = std::ranges::find(rates, 0); idle != rates.end()) {
    Scenario free =
        runner.scenario("without a wip_limit",
                        [limit](Plant& plant) { plant.wip_limit = static_cast<std::uint32_t>(limit); }, {0});
    free.may_deadlock = false;  // a deadlock is the likeliest cause, and then the better message
    runner.experiment().run({{&free, Experiment::fresh_replications + (idle - rates.begin())}});
  }
  if (sampler.mean({limit}, runs_for_a_rate) == 0) {
    refuse("{}: {} nothing is finished in the window; give a longer --length", runner.plant().file,
           limit == unlimited ? "even without a wip_limit" : "whatever the wip_limit,");
  }
}

/// The least limit, from the one that keeps the rate, which keeps the orders on time too.
Verdict also_on_time(Optimizer& optimizer, const Verdict& of_rate, double share, double effort) {
  const Verdict verdict =
      optimizer.search(effort, &RunOutcome::on_time, [&](Sampler& sampler, Verdict& found) {
        search_limit(sampler, of_rate.best[0], unlimited, share, found);
      });
  return verdict.best == of_rate.best && verdict.separated ? of_rate : verdict;
}

std::vector<std::string> limit_conclusions(const Findings& findings, double share, const Estimates& free) {
  const Plant& plant = *findings.plant;
  const Estimates& kept = findings.subject().estimates;
  const std::int64_t limit = findings.subject().chosen[0].value;
  std::vector<std::string> sentences{
      findings.goes_by_orders
          ? fmt::format(
                "The least wip_limit that keeps {:g}% of the orders on time, and of the rate up to the last "
                "order, is {}. With it the plant {}; with none it {}.",
                100 * share, limit, orders_in_words(plant, kept), orders_in_words(plant, free))
          : fmt::format("The least wip_limit that keeps {:g}% of the unlimited rate is {}: it gives {} an "
                        "hour, against {}.",
                        100 * share, limit, to_text(kept.values[0]), to_text(free.values[0]))};
  constexpr double rounding = 1e-9;
  for (std::size_t index = 0; index < std::min(kept.kept.size(), free.kept.size()); ++index) {
    const double reached = Estimate(kept.kept[index]).mean() / Estimate(free.kept[index]).mean();
    if ((kept_figures[index] == KeyFigure::throughput) == findings.goes_by_orders ||
        !(reached < share - rounding))
      continue;
    std::vector<double> goals = free.kept[index];
    for (double& goal : goals) goal *= share;
    const bool is_real =
        !findings.is_random || paired_difference(kept.kept[index], goals).differs_from_zero();
    sentences.push_back(
        fmt::format("In these confirming runs that is only {:.1f}%, {}; {} is the safer limit.",
                    std::floor(1000 * reached) / 10,
                    is_real ? "which is short of the goal" : "which may be chance", limit + 1));
    break;
  }
  return sentences;
}

// The backlog is at most what all machines wait for at once. A reorder point below that would never be
// reached.
PolicySpace policies_for(const Plant& plant, std::size_t stock) {
  const Flow flow(plant);
  PolicySpace space{0, 0, limits::count};
  for (std::uint32_t station = 0; station < flow.stations(); ++station) {
    std::int64_t drawn = 0;  // by one machine, which is at only one step at a time
    for (const Flow::StockNeed need : flow.stock_needs(station)) {
      if (need.stock != stock) continue;
      space.unit = std::gcd(space.unit, need.count);
      drawn = flow.node(station).is_routed ? std::max<std::int64_t>(drawn, need.count) : drawn + need.count;
    }
    space.lowest_reorder -= drawn * plant.stations[station].machines;
  }
  if (space.unit == 0)
    refuse("{}: no station takes from the stock {}; name it in a from or a with", plant.file,
           quote(plant.stocks[stock].name));
  space.lowest_reorder = std::max(space.lowest_reorder, -limits::count / space.unit * space.unit);
  return space;
}

}  // namespace

Findings optimize_buffers(ScenarioRunner& runner, std::int64_t total, const std::vector<std::string>& only,
                          double effort) {
  const std::vector<SharedBuffer> buffers = buffers_to_share(runner.plant(), only);
  Decision decision;
  Choice least;
  Choice given;
  for (const auto [index, is_before] : buffers) {
    const Station& station = runner.plant().stations[index];
    decision.fields.push_back({station.name, is_before ? "buffer_before" : "buffer_after"});
    least.push_back(
        is_before ? 0 : std::max<std::int64_t>(station.start_with, station.details->travel > 0 ? 1 : 0));
    given.push_back(is_before ? station.details->buffer_before : station.buffer_after);
  }
  const std::int64_t needed = std::reduce(least.begin(), least.end());
  if (total < needed) refuse("--total is {}, but start_with and the conveyors need {} places", total, needed);
  decision.apply = [&](Plant& plant, const Choice& places) {
    for (std::size_t buffer = 0; buffer < places.size(); ++buffer) {
      Station& station = plant.stations[buffers[buffer].station];
      (buffers[buffer].is_before ? station.details.edit().buffer_before : station.buffer_after) =
          static_cast<std::uint32_t>(places[buffer]);
    }
  };

  const Choice even = share_out(total, least, least);
  Optimizer optimizer(runner, decision, even);
  const Score by_orders = orders_before(runner.plant(), [&](const RunOutcome& run) {
    return beside(run.rate_to_last_order, optimizer.outcome_of_start().rate_to_last_order);
  });
  const Score score = optimizer.goes_by_orders() ? by_orders : figure_or_nothing;
  const Verdict verdict = optimizer.search(effort, score, [&](Sampler& sampler, Verdict& found) {
    if (std::reduce(given.begin(), given.end()) == total) found.best = sampler.best_of({even, given}, 2);
    search_buffers(sampler, least, found);
  });

  std::vector<Comparison> others{{"as given", given}, {"evenly", even}};
  for (const double factor : {0.0, 0.25, 0.5, 0.75, 1.25, 1.5, 2.0}) {
    const std::int64_t places = std::clamp(times(factor, std::max(total, std::ssize(buffers))), needed,
                                           std::max(needed, limits::count));
    others.push_back({fmt::format("{} places", places), share_out(places, verdict.best, least), true});
  }
  Findings findings = optimizer.confirm(verdict, others);
  const Estimates& best = findings.subject().estimates;
  conclude(findings,
           {fmt::format("The best sharing of {} places {}.", total,
                        findings.goes_by_orders ? orders_in_words(runner.plant(), best)
                                                : "gives " + to_text(best.values[0]) + " an hour")});
  return findings;
}

Findings optimize_wip(ScenarioRunner& runner, double share, double effort) {
  const std::int64_t least = std::max<std::int64_t>(starting_products(runner.plant()), 1);
  const Plant& plant = runner.plant();
  const bool needs_limit = std::ranges::any_of(plant.sources, &Source::is_endless);
  std::int64_t plenty = needs_limit ? plant.wip_limit : unlimited;
  const auto apply = [](Plant& changed, const Choice& limit) {
    changed.wip_limit = static_cast<std::uint32_t>(limit[0]);
  };
  Optimizer optimizer(runner, {{{"", "wip_limit"}}, apply}, {plenty});
  const auto rate = [&](const RunOutcome& run) {
    return optimizer.goes_by_orders() ? run.rate_to_last_order : run.figure;
  };
  Verdict verdict = optimizer.search(effort, rate, [&](Sampler& sampler, Verdict& found) {
    if (needs_limit) plenty = limit_of_full_rate(sampler, least, plant.wip_limit, share);
    require_output(runner, sampler, plenty);
    search_limit(sampler, least, plenty, share, found);
  });
  if (optimizer.goes_by_orders() && verdict.best[0] != plenty)
    verdict = also_on_time(optimizer, verdict, share, effort);

  const std::int64_t best = verdict.best[0];
  const std::int64_t highest = std::max(least, needs_limit ? limits::starting_parts : limits::count);
  std::vector<Comparison> others{{needs_limit ? "full rate" : "no limit", {plenty}},
                                 {"as given", {plant.wip_limit}}};
  for (const double factor : {0.1, 0.25, 0.5, 0.75, 1.25, 1.5, 2.0, 3.0}) {
    const std::int64_t limit = std::clamp(times(factor, best), least, highest);
    if (best != unlimited) others.push_back({fmt::format("limit {}", limit), {limit}, true});
  }
  Findings findings = optimizer.confirm(verdict, others);
  const auto is_free = [&](const Alternative& each) { return each.chosen[0].value == plenty; };
  const Estimates& free = std::ranges::find_if(findings.alternatives, is_free)->estimates;
  std::vector<std::string> sentences = limit_conclusions(findings, share, free);
  if (needs_limit) {
    sentences.push_back(
        fmt::format("Only the limit releases work here, so the rate at {}, where it levels off, stands for "
                    "the unlimited one.",
                    plenty));
  }
  conclude(findings, std::move(sentences));
  return findings;
}

Findings optimize_stock(ScenarioRunner& runner, const std::string& name, double effort) {
  const Plant& plant = runner.plant();
  if (plant.stocks.empty())
    refuse("{}: there is no stock; a study describes one under [stocks.NAME]", plant.file);
  if (name.empty() && plant.stocks.size() > 1)
    refuse("{} has several stocks; name one, as in --stock {}", plant.file, printable(plant.stocks[0].name));
  const std::size_t index = name.empty() ? 0 : index_named(plant.stocks, name, "--stock", "stock");
  const Stock& stock = plant.stocks[index];
  if (stock.bin > 0)
    refuse("{}: stocks.{}: it comes in bins, and has no order policy; try sweep --vary {}.bins=1..6",
           plant.file, printable(stock.name), printable(stock.name));
  if (stock.holding_cost <= 0) {
    refuse("{}: stocks.{}: without a holding_cost more stock is always as cheap; give one above 0",
           plant.file, printable(stock.name));
  }
  const PolicySpace space = policies_for(plant, index);
  const auto apply = [index](Plant& changed, const Choice& policy) {
    Stock& own = changed.stocks[index];
    own.reorder_at = policy[0];
    own.order_up_to = policy[1];
    own.deliver_every = own.quantity = 0;
  };
  // By the window's own cost, a first fill that outlasts the run would win.
  const FigureGroup figures = FigurePlaces(plant).stock(index);
  const std::size_t cost = figures.place_of("long_run_cost");
  const Choice given{stock.reorder_at.value_or(0), stock.order_up_to.value_or(16 * space.unit)};
  Optimizer optimizer(runner, {{{stock.name, "reorder_at"}, {stock.name, "order_up_to"}}, apply, cost},
                      given);
  const Score by_cost = [](const RunOutcome& run) { return run.has_deadlocked ? -1e30 : -run.figure; };
  // By the hour, a book would be cheapest if it dragged on.
  const Score by_orders =
      orders_before(plant, [&usual = optimizer.outcome_of_start()](const RunOutcome& run) {
        return 1 - beside(run.figure * run.measured_seconds, usual.figure * usual.measured_seconds);
      });
  const Verdict verdict =
      optimizer.search(effort, optimizer.goes_by_orders() ? by_orders : by_cost,
                       [&](Sampler& sampler, Verdict& found) { search_policy(sampler, space, found); });

  const Choice& best = verdict.best;
  std::vector<Comparison> others;
  if (stock.order_up_to) others.push_back({"as given", given});
  const std::int64_t step = space.unit * std::max<std::int64_t>(best[1] / space.unit / 8, 1);
  for (const std::int64_t steps : {-4, -3, -2, -1, 1, 2, 4, 8}) {
    const Choice policy{best[0] + steps * step, best[1] + steps * step};
    if (space.holds(policy))
      others.push_back({fmt::format("at {} up to {}", policy[0], policy[1]), policy, true});
  }
  Findings findings = optimizer.confirm(verdict, others);
  findings.search->stock = index;

  std::vector<std::string> sentences{
      fmt::format("The least long-run cost of {}, {} an hour, comes from reordering at {} up to {}.",
                  stock.name, to_text(findings.subject().estimates.values[cost]), best[0], best[1])};
  if (findings.goes_by_orders) {
    sentences.push_back(fmt::format("Orders on time came before cost. With these levels the plant {}.",
                                    orders_in_words(plant, findings.subject().estimates)));
  }
  if (stock.quantity > 0) sentences.emplace_back("This takes the place of its deliveries on a schedule.");
  constexpr double enough_orders = 10;
  if (const double orders = findings.subject().estimates.values[figures.place_of("orders")].mean();
      orders < enough_orders && !findings.goes_by_orders) {
    sentences.push_back(fmt::format(
        "Warning: it orders only {:.3g} times in the window, too few to trust the levels or the cost; raise "
        "--length until it orders at least {:g} times.",
        orders, enough_orders));
  }
  const Estimates& plenty = findings.alternatives.back().estimates;
  if (!plenty.differences.empty() && plenty.differences[0].mean() > 0.01 * plenty.values[0].mean()) {
    sentences.push_back(fmt::format(
        "It starves the line: more stock would add {} products an hour. Raise backlog_cost to what a "
        "waiting machine costs.",
        to_text(plenty.differences[0])));
  }
  conclude(findings, std::move(sentences));
  return findings;
}

}  // namespace simwarp::line
