#include "models/line/floor/roster.hpp"

#include <algorithm>

namespace simwarp::line {

Roster::Roster(Section& section, std::uint32_t index) : Provider(Stage::people), section_(section) {
  const Plant& plant = section.layout.plant;
  for (const std::uint32_t crew : section.layout.flow.teams().crews_on(index)) {
    People& people = crews_.try_emplace(crew, plant).first->second;
    people.may_shrink = section.layout.flow.teams().goes_by_shift(crew);
    if (!plant.crews[crew].walks()) continue;
    people.walkers = std::make_unique<Walkers>(section, crew, *this, people.held);
    walkers_.push_back(people.walkers.get());
    has_rounds_ = has_rounds_ || people.walkers->go_round();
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
    section_.agenda.defer_review(*this);
  }
}

void Roster::resize() {
  for (auto& [crew, people] : crews_) {
    people.present.set(section_.layout.flow.teams().size_at(crew, time()));
    if (people.walkers) resize_walkers(people);
    while (people.held.level() > people.present.level()) revoke_latest(people);
  }
}

void Roster::resize_walkers(People& people) {
  Walkers& walkers = *people.walkers;
  const auto size = static_cast<std::uint32_t>(people.present.level());
  if (size > walkers.size()) walkers.hire(size - walkers.size());
  while (walkers.size() > size) {
    if (!walkers.send_home(walkers.size() - size)) revoke_latest(people);
  }
}

void Roster::revoke_latest(People& people) {
  set_crew(*revoked_.emplace_back(&*people.served.rbegin()), none, nullptr);
}

Roster::Call& Roster::claim_of(const Request& request) {
  return claims_[std::uint64_t{request.claimant.section} << 32U | request.claimant.slot];
}

Roster::Line& Roster::line_for(const Request& request) {
  Line& line =
      lines_[request.count | (has_rounds_ && !request.is_for_repair ? (request.row + 1ULL) << 32U : 0)];
  if (line.team != nullptr) return line;
  line.team = &section_.layout.flow.teams()[request.count];
  for (const std::uint32_t crew : line.team->crews) line.crews.push_back(&crews_.at(crew));
  return line;
}

void Roster::request(const Request& request, std::uint32_t call) {
  Call& claim = claim_of(request);
  require_awaited(claim.came == 0);
  const bool is_as_before =
      claim.line != nullptr && claim.request.count == request.count && claim.request.row == request.row;
  if (!is_as_before) claim.line = &line_for(request);
  claim.request = request;
  claim.call = call;
  claim.came = ++calls_;
  claim.begun = 0;
  enter(claim);
  section_.agenda.defer_review(*this);
}

void Roster::release(const Request& request) {
  Call& claim = claim_of(request);
  require_awaited(claim.came != 0);
  withdraw(claim, request.is_complete != 0);
  claim.came = 0;
  claim.crew = none;
  section_.agenda.defer_review(*this);
}

// Once the first claim of a line must wait, so must its others.
void Roster::review() {
  if (std::exchange(has_changed_size_, false)) resize();
  ++reviews_;
  std::erase_if(listed_, [](Line* line) {
    line->is_listed = !line->waiting.empty();
    return !line->is_listed;
  });
  const auto came = [](const Line* line) { return line->waiting.begin()->came; };
  open_ = listed_;
  std::ranges::make_heap(open_, std::greater(), came);
  while (!open_.empty()) {
    std::ranges::pop_heap(open_, std::greater(), came);
    Line& line = *open_.back();
    if (try_to_serve(*line.waiting.begin()) && !line.waiting.empty()) {
      std::ranges::push_heap(open_, std::greater(), came);
    } else {
      open_.pop_back();
    }
  }
  tell_of_losses();
  tell_of_arrivals();
}

// Work for which others stand in at once is not interrupted.
void Roster::tell_of_losses() {
  for (const Call* claim : revoked_) {
    if (claim->crew == none || (claim->awaits_walkers && claim->on_the_way > 0))
      section_.post(claim->request.claimant, Note::Kind::revoked, Request(none), claim->call);
  }
  revoked_.clear();
}

void Roster::tell_of_arrivals() {
  for (Walkers* walkers : walkers_) {
    for (Errand* errand : walkers->arrived) {
      Call& claim = static_cast<Call&>(*errand);
      if (claim.on_the_way == 0 && std::exchange(claim.awaits_walkers, false))
        section_.post(claim.request.claimant, Note::Kind::granted, Request(claim.crew), claim.call);
    }
    walkers->arrived.clear();
  }
}

bool Roster::has_free(const People& people, const Call& claim) {
  const std::uint32_t count = claim.line->team->count;
  return people.walkers ? people.walkers->can_serve(count, claim.request)
                        : people.held.level() + count <= people.present.level();
}

bool Roster::try_to_serve(Call& claim) {
  const Team& team = *claim.line->team;
  for (std::size_t choice = 0; choice < team.crews.size(); ++choice) {
    People& people = *claim.line->crews[choice];
    if (people.reserved_in == reviews_ || !has_free(people, claim)) continue;
    set_crew(claim, team.crews[choice], &people);
    return true;
  }
  // It does not hold up a shift that is too small for it anyway, nor those who are elsewhere on their round.
  for (People* crew : claim.line->crews) {
    People& people = *crew;
    const bool awaits_round = people.walkers && people.walkers->go_round() && !claim.request.is_for_repair;
    if (team.count <= people.present.level() && !awaits_round) people.reserved_in = reviews_;
  }
  return false;
}

void Roster::set_crew(Call& claim, std::uint32_t crew, People* people) {
  withdraw(claim);
  claim.people = people;
  claim.crew = crew;
  if (claim.begun == 0) claim.begun = ++grants_;
  enter(claim);
  if (crew != none && !claim.awaits_walkers)
    section_.post(claim.request.claimant, Note::Kind::granted, Request(crew), claim.call);
}

void Roster::enter(Call& claim) {
  Line& line = *claim.line;
  if (claim.crew != none) {
    People& people = *claim.people;
    people.walkers ? people.walkers->send(claim, line.team->count, claim.request)
                   : people.held.add(line.team->count);
    claim.awaits_walkers = people.walkers != nullptr;
    if (people.may_shrink) people.served.insert(people.served.end(), claim);
    return;
  }
  LevelAccount& waiting = line.crews.front()->waiting;
  waiting.set(waiting.level() + 1);
  line.waiting.insert(line.waiting.end(), claim);
  if (!std::exchange(line.is_listed, true)) listed_.push_back(&line);
}

void Roster::withdraw(Call& claim, bool is_done) {
  Line& line = *claim.line;
  if (claim.crew != none) {
    People& people = *claim.people;
    people.walkers ? people.walkers->release(claim, is_done) : people.held.add(-1.0 * line.team->count);
    claim.awaits_walkers = false;
    if (people.may_shrink) people.served.erase(people.served.iterator_to(claim));
    return;
  }
  LevelAccount& waiting = line.crews.front()->waiting;
  waiting.set(waiting.level() - 1);
  line.waiting.erase(line.waiting.iterator_to(claim));
}

void Roster::report() {
  std::map<std::uint32_t, const Call*> firsts;  // of those that no other crew can serve
  for (const auto& [key, line] : lines_) {
    if (line.waiting.empty() || line.team->crews.size() > 1) continue;
    const Call*& first = firsts[line.team->crews.front()];
    if (first == nullptr || line.waiting.begin()->came < first->came) first = &*line.waiting.begin();
  }
  for (auto& [crew, people] : crews_) {
    people.present.add(0);
    people.held.add(0);
    people.waiting.set(people.waiting.level());
    const Call* first = firsts[crew];
    record(PoolRecord{crew, first != nullptr ? first->line->team->count : 0, 0, 0, people.held.area(),
                      people.waiting.area(), people.present.area(), 0,
                      people.walkers ? people.walkers->report() : 0});
    record_shifts(crew, people.held, people.present);
  }
}

}  // namespace simwarp::line
