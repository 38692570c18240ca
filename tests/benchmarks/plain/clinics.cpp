// ordinary/clinics.cpp as a plain event loop. Argument: the end.
#include <array>
#include <deque>
#include "plain.hpp"

constexpr int clinics = 1000;

struct Patient { double arrived; int urgency; };
struct Waiting { Patient patient; double since; };
struct Pool { int busy = 0, waiting = 0; double since = 0; Tally in_use, queued, wait; };
struct Clinic { Random random; Pool nurses, doctors; std::deque<Waiting> for_nurse; std::array<std::deque<Waiting>, 3> for_doctor; Tally stay; long gave_up = 0; };
enum Kind { new_patient, transfer, triaged, deadline, treated };
struct Event { double time; Patient patient; int clinic; Kind kind; };

int main(int, char** words) {
  const double until = std::atof(words[1]);
  std::vector<Clinic> all;
  EventList<Event> events;
  const auto account = [](Pool& pool, double now) {
    pool.in_use.add(pool.busy, now - pool.since);
    pool.queued.add(pool.waiting, now - pool.since);
    pool.since = now;
  };
  const auto begin = [&](int id, Pool& pool, Waiting waiting, double now, double work, Kind end) {
    ++pool.busy;
    pool.wait.add(now - waiting.since);
    events.push({now + work, waiting.patient, id, end});
  };
  const auto take_first = [](Pool& pool, std::deque<Waiting>& queue) {
    const Waiting first = queue.front();
    queue.pop_front();
    --pool.waiting;
    return first;
  };
  for (int id = 0; id < clinics; ++id) events.push({all.emplace_back(Random(id)).random.exponential(3.5), {}, id, new_patient});

  while (events.top().time <= until) {
    auto [now, patient, id, kind] = events.top();
    events.pop();
    Clinic& clinic = all[id];
    Pool &nurses = clinic.nurses, &doctors = clinic.doctors;
    if (kind == new_patient) {
      patient = {now, clinic.random.randint(0, 2)};
      events.push({now + clinic.random.exponential(3.5), {}, id, new_patient});
    }
    if (kind == new_patient || kind == transfer) {
      account(nurses, now);
      if (nurses.busy < 2) begin(id, nurses, {patient, now}, now, clinic.random.uniform(2, 6), triaged);
      else ++nurses.waiting, clinic.for_nurse.push_back({patient, now});
    } else if (kind == triaged) {
      account(nurses, now);
      --nurses.busy;
      if (nurses.waiting > 0) begin(id, nurses, take_first(nurses, clinic.for_nurse), now, clinic.random.uniform(2, 6), triaged);
      account(doctors, now);
      if (doctors.busy < 4) {
        begin(id, doctors, {patient, now}, now, clinic.random.exponential(12), treated);
      } else {
        ++doctors.waiting;
        clinic.for_doctor[patient.urgency].push_back({patient, now});
        events.push({now + 30, patient, id, deadline});
      }
    } else if (kind == deadline) {
      std::deque<Waiting>& queue = clinic.for_doctor[patient.urgency];
      if (queue.empty() || queue.front().since + 30 > now) continue;  // seen in time
      account(doctors, now);
      ++clinic.gave_up;
      events.push({now + 15, take_first(doctors, queue).patient, (id + 1) % clinics, transfer});
    } else {
      clinic.stay.add(now - patient.arrived);
      account(doctors, now);
      --doctors.busy;
      if (doctors.waiting == 0) continue;
      int urgency = 2;
      while (clinic.for_doctor[urgency].empty()) --urgency;
      begin(id, doctors, take_first(doctors, clinic.for_doctor[urgency]), now, clinic.random.exponential(12), treated);
    }
  }
  double gave_up = 0;
  for (const Clinic& clinic : all) gave_up += clinic.gave_up;
  conclude("gave_up", gave_up);
}
