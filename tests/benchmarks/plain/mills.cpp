// ordinary/mills.cpp as a plain event loop. Argument: the end.
#include <array>
#include <deque>
#include "plain.hpp"

constexpr int mills = 3000, stages = 3, arrival = stages;

enum State { starved, working, blocked };
struct Stage { std::deque<double> before; double load = 0; State state = starved; };
struct Mill { Random random; std::array<Stage, stages> line; Tally lap; };
struct Event { double time, left_at; int mill, stage; };

int main(int, char** words) {
  const double until = std::atof(words[1]);
  std::vector<Mill> ring;
  EventList<Event> events;
  const auto move_loads = [&](int id, double now) {
    Mill& mill = ring[id];
    for (bool moved = true; moved;) {
      moved = false;
      for (int place = stages - 1; place >= 0; --place) {
        Stage& stage = mill.line[place];
        if (stage.state == blocked && mill.line[place + 1].before.size() < 2) {
          mill.line[place + 1].before.push_back(stage.load);
          stage.state = starved;
          moved = true;
        }
        if (stage.state != starved || stage.before.empty()) continue;
        stage.load = stage.before.front();
        stage.before.pop_front();
        stage.state = working;
        events.push({now + mill.random.exponential(1), 0, id, place});
      }
    }
  };
  for (int id = 0; id < mills; ++id) {
    ring.emplace_back(Random(id)).line[0].before.assign(8, 0);
    move_loads(id, 0);
  }

  while (events.top().time <= until) {
    const auto [now, left_at, id, place] = events.top();
    events.pop();
    Mill& mill = ring[id];
    if (place == arrival) {
      mill.line[0].before.push_back(left_at);
    } else if (place < stages - 1) {
      mill.line[place].state = blocked;
    } else {
      mill.line[place].state = starved;
      mill.lap.add(now - mill.line[place].load);
      events.push({now + 2, now, (id + 1) % mills, arrival});
    }
    move_loads(id, now);
  }
  double laps = 0;
  for (const Mill& mill : ring) laps += mill.lap.count;
  conclude("lap.count", laps);
}
