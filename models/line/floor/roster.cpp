#include "models/line/floor/roster.hpp"

#include <algorithm>
#include <vector>

namespace simwarp::line {

Roster::Roster(Section& section, std::uint32_t index)
    : section_(section), slot_(section.layout.rosters[index].slot) {
  const Plant& plant = section.layout.plant;
  for (std::uint32_t crew = index; crew < plant.crews.size(); ++crew) {
    if (section.layout.flow.teams().roster_of(crew) == index)
      crews_.emplace(crew, People{{plant, true}, {plant, true}, {plant, false}});
  }
  resize();
  schedule(this);
}

Task Roster::body() {
  for (;;) {
    Micros next = never;
    for (const auto& entry : crews_)
      next = std::min(next, section_.layout.flow.teams().next_change(entry.first, time()));
    if (next == never) co_return;
    co_await hold(next - time());
    has_changed_size_ = true;
    ask_for_review();
  }
}

void Roster::ask_for_review() {
  if (!std::exchange(awaits_review_, true))
    section_.arbiter().add(Stage::people, Turn::review, 0, {Note::Kind::review, slot_}, slot_);
}

void Roster::review() {
  awaits_review_ = false;
  if (std::exchange(has_changed_size_, false)) resize();
  serve();
}

void Roster::resize() {
  for (auto& entry : crews_) {
    People& people = entry.second;
    people.present.set(section_.layout.flow.teams().size_at(entry.first, time()));
    while (people.held.level() > people.present.level()) set_crew(*people.served.rbegin()->second, none);
  }
}

void Roster::enlist(const Demand& demand, std::uint32_t call) {
  const auto [claim, is_new] = claims_.try_emplace({demand.claimant.section, demand.claimant.slot},
                                                   Claim{demand.claimant, call, demand.count, ++calls_});
  require_awaited(is_new);
  count(claim->second, 1);
}

void Roster::dismiss(const Demand& demand) {
  const auto claim = claims_.find({demand.claimant.section, demand.claimant.slot});
  require_awaited(claim != claims_.end());
  count(claim->second, -1);
  claims_.erase(claim);
}

// Once a team's first claim must wait, so must its others.
void Roster::serve() {
  for (auto& [crew, people] : crews_) people.is_reserved = people.held.level() >= people.present.level();
  std::map<std::uint64_t, Claim*> firsts;
  for (const auto& [team, claims] : waiting_) firsts.insert(*claims.begin());
  while (!firsts.empty()) {
    Claim& claim = *firsts.extract(firsts.begin()).mapped();
    if (!try_to_serve(claim)) continue;
    if (const auto others = waiting_.find(claim.team); others != waiting_.end())
      firsts.insert(*others->second.begin());
  }
}

bool Roster::try_to_serve(Claim& claim) {
  const Team& team = team_of(claim);
  for (const std::uint32_t crew : team.crews) {
    const People& people = crews_.at(crew);
    if (people.is_reserved || people.held.level() + team.count > people.present.level()) continue;
    set_crew(claim, crew);
    return true;
  }
  // It does not hold up a shift that is too small for it anyway.
  for (const std::uint32_t crew : team.crews) {
    People& people = crews_.at(crew);
    people.is_reserved = people.is_reserved || team.count <= people.present.level();
  }
  return false;
}

void Roster::set_crew(Claim& claim, std::uint32_t crew) {
  count(claim, -1);
  claim.crew = crew;
  if (claim.begun == 0) claim.begun = ++grants_;
  count(claim, 1);
  section_.post(claim.claimant, crew != none ? Note::Kind::granted : Note::Kind::revoked, Demand{crew},
                claim.call);
}

void Roster::count(Claim& claim, double sign) {
  const bool is_served = claim.crew != none;
  People& people = crews_.at(is_served ? claim.crew : team_of(claim).crews.front());
  LevelAccount& account = is_served ? people.held : people.waiting;
  account.set(account.level() + sign * (is_served ? team_of(claim).count : 1));

  std::map<std::uint64_t, Claim*>& index = is_served ? people.served : waiting_[claim.team];
  const std::uint64_t key = is_served ? claim.begun : claim.came;
  if (sign > 0) return void(index.emplace(key, &claim));
  index.erase(key);
  if (!is_served && index.empty()) waiting_.erase(claim.team);
}

void Roster::report() {
  for (auto& [crew, people] : crews_) {
    for (LevelAccount* account : {&people.present, &people.held, &people.waiting})
      account->set(account->level());
    const Claim* first = nullptr;
    for (const auto& [team, claims] : waiting_) {
      const Claim& claim = *claims.begin()->second;
      if (team_of(claim).crews == std::vector{crew} && (first == nullptr || claim.came < first->came))
        first = &claim;
    }
    record(PoolRecord{crew, first != nullptr ? team_of(*first).count : 0, 0, 0, people.held.area(),
                      people.waiting.area(), people.present.area(), 0});
    record_shifts(crew, people.held, people.present);
  }
}

}  // namespace simwarp::line
