// Building components and complexes, and refusing those that break a rule.
#include <simwarp/detail/lp/components/component.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/components/stepper.hpp>
#include <simwarp/detail/lp/process/logical_process.hpp>

#include <fmt/format.h>

namespace simwarp::layer_detail {

Cell::Cell(components::Component& owner, std::string name, bool is_external)
    : Part(owner, std::move(name)), is_external_(is_external) {
  ComponentStepper::of(owner).enrol(*this);
}

void Cell::refuse_unbound() const {
  throw Error(fmt::format("{} is unbound: no complex connects it to a value", origin().path()));
}

void Cell::note_written() { ComponentStepper::of(*this).note_written(*this); }
void Cell::note_arrived() { ComponentStepper::of(*this).note_arrived(*this); }
void Cell::note_set() { ComponentStepper::of(*this).note_set(*this); }

void Services::add(const std::string& name, LpId lp, Service service) {
  if (lp != id()) throw Error(fmt::format("function '{}' is to be served by LP {}, not here", name, lp));
  if (!by_name.emplace(name, std::move(service)).second) {
    throw Error(fmt::format("function '{}' is served twice", name));
  }
}

}  // namespace simwarp::layer_detail

namespace simwarp::components {

using layer_detail::Cell;
using layer_detail::ComponentStepper;

Component::Component(Complex& complex, std::string name) : Part(complex, std::move(name)) {}

HeadComplex::HeadComplex(const std::string& name, Time default_step)
    : Complex(layer_detail::Clockwork::make<ComponentStepper, layer_detail::Values>(name), name) {
  if (!(default_step > 0)) throw Error(fmt::format("the default step of {} must be above 0", name));
  ComponentStepper::of(*this).default_step = default_step;
}

void Complex::require_inside(const Cell& cell) const {
  clockwork_of(*this).require_own(cell);
  for (const Part* part = &cell; part != this; part = parent_of(*part)) {
    if (part == nullptr)
      throw Error(fmt::format("{} cannot connect {}, which is outside it", path(), cell.path()));
  }
}

void Complex::require_free(const Cell& reader, const std::string& source) const {
  require_inside(reader);
  if (reader.source_ == nullptr && !reader.on_wire_) return;
  throw Error(fmt::format("{} has two writers: {} and {}", reader.path(),
                          reader.on_wire_ ? "a wire" : reader.source_->path(), source));
}

void Complex::join(Cell& source, Cell& reader) const {
  require_inside(source);
  require_free(reader, source.path());
  if (&source.origin() == &reader) {
    throw Error(fmt::format("{} is unbound: its connections run in a circle", reader.path()));
  }
  reader.source_ = &source;
}

void Complex::take_from_wire(Cell& reader, bool at_once) const {
  require_free(reader, "a wire");
  reader.on_wire_ = true;
  reader.awaited_ = at_once;
}

Server::Server() : services_(std::make_shared<layer_detail::Services>()) {
  using Greeting = layer_detail::Greeting<layer_detail::Requests>;
  on<Greeting>([services = services_](const Greeting& greeting, LpId caller) {
    const auto found = services->by_name.find(greeting.name);
    if (found == services->by_name.end() || found->second.type != greeting.type) {
      throw Error(
          fmt::format("LP {} needs function '{}', which this LP {}", caller, greeting.name,
                      found == services->by_name.end() ? "does not serve" : "serves with other types"));
    }
    services->by_caller[{caller, greeting.number}] = &found->second;
  });
}

}  // namespace simwarp::components
