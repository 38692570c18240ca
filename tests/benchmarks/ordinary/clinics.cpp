// Clinics with triage: urgent patients go first, and those who wait too long drive on to the next clinic.
#include <simwarp/simwarp.hpp>
using namespace simwarp;

constexpr int clinics = 1000;

struct Patient { Time arrived; int urgency; };

struct Clinic : LogicalProcess {
  Random random = stream("patients");
  Resource nurses{"nurses", 2}, doctors{"doctors", 4};
  Tally stay{"stay"};
  Counter gave_up{"gave_up"};

  Clinic() { on<Patient>([this](Patient patient) { spawn(visit(patient)); }); }

  Task triage() {
    const auto nurse = co_await nurses.acquire();
    co_await hold(random.uniform(2, 6));
  }

  Procedure<bool> consult(int urgency) {
    const auto doctor = co_await doctors.acquire().priority(urgency).within(30);
    if (!doctor) co_return false;
    co_await hold(random.negexp(1.0 / 12));
    co_return true;
  }

  Task visit(Patient patient) {
    co_await triage();
    const bool seen = co_await consult(patient.urgency);
    if (seen) {
      stay.add(time() - patient.arrived);
    } else {
      gave_up.add();
      send((id() + 1) % clinics, delay(15), patient);
    }
  }

  Task main() override {
    for (;;) {
      co_await hold(random.negexp(1 / 3.5));
      const int urgency = random.randint(0, 2);
      spawn(visit({time(), urgency}));
    }
  }
};

int main(int argc, char** argv) {
  Model model = model_of<Clinic>(clinics);
  model.end = 8000;
  return run(argc, argv, model);
}
