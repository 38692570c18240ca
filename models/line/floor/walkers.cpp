#include "models/line/floor/walkers.hpp"

#include <string>

namespace simwarp::line {

class Walker : public MethodProcess, public Mover {
 public:
  explicit Walker(Walkers& crew) : crew_(crew) {}

  Errand* errand = nullptr;
  std::size_t stop = 0;  // of its round

 private:
  Switch turn() override {
    const Switch rest = passivate();
    crew_.section_.agenda.settle_after([this] { crew_.arrive(*this); });
    crew_.section_.agenda.end_turn();
    return rest;
  }
  std::string name() const override { return "walker"; }

  Walkers& crew_;
};

Walkers::Walkers(Section& section, std::uint32_t crew, Reviewer& roster, AccountByShift& busy)
    : section_(section),
      plan_(section.layout.walks[crew]),
      crew_(crew),
      roster_(roster),
      busy_(busy),
      walking_(section.warmup),
      times_(nullptr, section.layout.plant.crews[crew].name, "walk") {}

Walkers::~Walkers() = default;

void Walkers::hire(std::uint32_t count) {
  size_ += count;
  newcomers_ += count;
}

bool Walkers::send_home(std::uint32_t most) {
  if (const std::uint32_t count = std::min(most, newcomers_); count > 0) {
    newcomers_ -= count;
    size_ -= count;
    return true;
  }
  if (!free_.empty()) {
    at_home_.push_back(&static_cast<Walker&>(free_.take_oldest()));
  } else if (!roaming_.empty()) {
    at_home_.push_back(&static_cast<Walker&>(roaming_.front()));
    roaming_.pop_front();
    unschedule(*at_home_.back());
    walking_.set(walking_.level() - 1);
  } else {
    return false;
  }
  --size_;
  return true;
}

Walker& Walkers::call_in_newcomer(std::uint32_t place) {
  --newcomers_;
  if (at_home_.empty()) at_home_.push_back(all_.emplace_back(std::make_unique<Walker>(*this)).get());
  Walker& walker = *at_home_.back();
  at_home_.pop_back();
  walker.stop = 0;
  walker.place = go_round() ? plan_.round.front() : place;
  return walker;
}

bool Walkers::can_serve(std::uint32_t count, const Request& request) const {
  if (!go_round() || request.is_for_repair) return free_.size() + newcomers_ >= count;
  const std::uint32_t new_here = request.row == plan_.round.front() ? newcomers_ : 0;
  return new_here >= count || free_.has_at(request.row, count - new_here);
}

void Walkers::send(Errand& errand, std::uint32_t count, const Request& request) {
  const std::uint32_t station = request.row;
  errand.is_on_round = go_round() && !request.is_for_repair;
  errand.on_the_way = count;
  for (; count > 0; --count) {
    const bool is_new = newcomers_ > 0 && !free_.has_at(station);
    Walker& walker =
        is_new ? call_in_newcomer(station) : static_cast<Walker&>(free_.take_nearest(plan_.ways, station));
    walker.errand = &errand;
    errand.walkers.push_back(&walker);
    walk(walker, station);
  }
}

void Walkers::release(Errand& errand, bool is_done) {
  for (Walker* walker : errand.walkers) {
    walker->errand = nullptr;
    if (errand.is_on_round && is_done) walker->stop = (walker->stop + 1) % plan_.round.size();
    if (walker->idle()) {
      busy_.add(-1);
      note_there(*walker);
    } else {
      roaming_.push_back(*walker);
    }
  }
  errand.walkers.clear();
}

void Walkers::walk(Walker& walker, std::uint32_t to) {
  const Law* way = plan_.ways.between(std::exchange(walker.place, to), to);
  const Micros span = way != nullptr ? times_.draw(way) : 0;
  if (span == 0) return note_there(walker);
  walking_.set(walking_.level() + 1);
  if (walker.errand == nullptr) roaming_.push_back(walker);
  schedule(walker, delay(span));
}

void Walkers::arrive(Walker& walker) {
  walking_.set(walking_.level() - 1);
  if (walker.errand == nullptr) roaming_.erase(roaming_.iterator_to(walker));
  note_there(walker);
  section_.agenda.defer_review(roster_);
}

void Walkers::note_there(Walker& walker) {
  if (walker.errand != nullptr) {
    busy_.add(1);
    if (--walker.errand->on_the_way == 0) arrived.push_back(walker.errand);
  } else if (go_round() && walker.place != plan_.round[walker.stop]) {
    walk(walker, plan_.round[walker.stop]);
  } else {
    free_.add(walker);
  }
}

double Walkers::report() {
  if (go_round() && (newcomers_ > 0 || section_.layout.flow.teams().goes_by_shift(crew_)))
    record(Halt{crew_, plan_.round.front()});
  for (const auto& walker : go_round() ? std::span(all_) : std::span<std::unique_ptr<Walker>>())
    record(Halt{crew_, walker->idle() ? walker->place : none});
  walking_.set(walking_.level());
  return walking_.area();
}

}  // namespace simwarp::line
