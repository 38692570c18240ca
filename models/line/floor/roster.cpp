#include "models/line/floor/roster.hpp"

#include <algorithm>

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
    while (people.held.level() > people.present.level()) {
      const auto begun = [&](const Claim& claim) { return claim.crew == entry.first ? claim.begun : 0; };
      set_crew(*std::ranges::max_element(claims_, {}, begun), none);
    }
  }
}

void Roster::enlist(const Demand& demand, std::uint32_t call) {
  count(claims_.emplace_back(Claim{demand.claimant, call, &section_.layout.flow.teams()[demand.count]}), 1);
}

void Roster::dismiss(const Demand& demand) {
  const auto claim = std::ranges::find(claims_, demand.claimant, &Claim::claimant);
  require_awaited(claim != claims_.end());
  count(*claim, -1);
  claims_.erase(claim);
}

void Roster::serve() {
  std::size_t open = 0;
  for (auto& [crew, people] : crews_) {
    people.is_reserved = people.held.level() >= people.present.level();
    open += people.is_reserved ? 0 : 1;
  }
  for (auto claim = claims_.begin(); claim != claims_.end() && open > 0; ++claim) {
    if (claim->crew != none) continue;
    const std::vector<std::uint32_t>& crews = claim->team->crews;
    const auto free = std::ranges::find_if(crews, [&](std::uint32_t crew) {
      const People& people = crews_.at(crew);
      return !people.is_reserved && people.held.level() + claim->team->count <= people.present.level();
    });
    if (free != crews.end()) {
      set_crew(*claim, *free);
      continue;
    }
    // It does not hold up a shift that is too small for it anyway.
    for (const std::uint32_t crew : crews) {
      People& people = crews_.at(crew);
      if (claim->team->count <= people.present.level() && !std::exchange(people.is_reserved, true)) --open;
    }
  }
}

void Roster::set_crew(Claim& claim, std::uint32_t crew) {
  count(claim, -1);
  claim.crew = crew;
  count(claim, 1);
  if (claim.begun == 0) claim.begun = ++grants_;
  section_.post(claim.claimant, crew != none ? Note::Kind::granted : Note::Kind::revoked, Demand{crew},
                claim.call);
}

void Roster::count(const Claim& claim, double sign) {
  LevelAccount& account =
      claim.crew != none ? crews_.at(claim.crew).held : crews_.at(claim.team->crews.front()).waiting;
  account.set(account.level() + sign * (claim.crew != none ? claim.team->count : 1));
}

void Roster::report() {
  for (auto& [crew, people] : crews_) {
    for (LevelAccount* account : {&people.present, &people.held, &people.waiting})
      account->set(account->level());
    std::uint32_t first_claim = 0;
    for (const Claim& claim : claims_) {
      if (first_claim == 0 && claim.crew == none && claim.team->crews == std::vector{crew})
        first_claim = claim.team->count;
    }
    record(PoolRecord{crew, first_claim, 0, 0, people.held.area(), people.waiting.area(),
                      people.present.area(), 0});
    record_shifts(crew, people.held, people.present);
  }
}

}  // namespace simwarp::line
