#include <simwarp/detail/lp/components/stepper.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/process/logical_process.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace simwarp::layer_detail {

std::uint32_t ComponentStepper::enrol(Sequence& sequence) {
  sequences_.push_back(&sequence);
  return static_cast<std::uint32_t>(sequences_.size() - 1);
}

std::uint32_t ComponentStepper::enrol(Call call) {
  calls_.push_back(std::move(call));
  return static_cast<std::uint32_t>(calls_.size() - 1);
}

void ComponentStepper::note_arrived(Cell& cell) {
  if (std::exchange(cell.awaited_, false)) --awaited_values_;
  if (!std::exchange(cell.pending_, true)) arrived_.push_back(&cell);
}

void ComponentStepper::note_set(Cell& cell) {
  if (busy())
    throw Error(fmt::format("an element or event may not set {}: bind it with writes()", cell.path()));
  if (started() && cell.writer_ != nullptr) {
    throw Error(fmt::format("{} has two writers: set(), and element {} of {}", cell.path(),
                            cell.writer_->elements_[cell.writing_element_].name, cell.writer_->path()));
  }
  note_arrived(cell);
  end_step_soon();
}

void ComponentStepper::await_reply(std::uint32_t call) {
  calls_[call].awaited = true;
  ++awaited_replies_;
}

void ComponentStepper::take_reply(std::uint32_t call, void* reply) {
  require_whole();
  // A step that is about to be undone may see both a cancelled reply and the one that replaces it.
  if (call >= calls_.size() || !std::exchange(calls_[call].awaited, false)) {
    throw Error("a reply has come that no element awaits");
  }
  calls_[call].take_reply(reply);
  if (--awaited_replies_ == 0) end_step_soon();
}

void ComponentStepper::refuse_silence() const {
  const auto call = std::find_if(calls_.begin(), calls_.end(), [](const Call& each) { return each.awaited; });
  throw Error(fmt::format("{} gets no reply, since that LP has ended", call->description));
}

void ComponentStepper::bind_cells() {
  for (Cell* cell : cells_) {
    if (cell->is_external_ && cell->source_ == nullptr && !cell->on_wire_) cell->refuse_unbound();
    if (cell->awaited_) ++awaited_values_;
    for (const std::uint32_t outlet : cell->outlets_) exchange.mark(outlet);
  }
  for (Cell* cell : cells_) {
    while (cell->source_ != nullptr && cell->source_->source_ != nullptr)
      cell->source_ = cell->source_->source_;
  }
  cells_ = std::vector<Cell*>();
}

void ComponentStepper::start() {
  bind_cells();
  for (Sequence* sequence : sequences_) {
    if (sequence->elements_.empty()) throw Error(fmt::format("{} has no element", sequence->path()));
    for (Sequence::Definition& element : sequence->elements_) {
      for (Transition& exit : element.exits) {
        exit.number = static_cast<std::uint32_t>(transitions_.size());
        transitions_.push_back(&exit);
        for (Cell* input : std::exchange(exit.inputs, {})) {
          (input->source_ != nullptr ? input->source_ : input)->readers_.push_back(&exit);
        }
      }
    }
    enter(*sequence, 0);
  }
  commit(arrived_);  // what was set before the start is the first value
  exchange.flush();
}

void ComponentStepper::advance() {
  const Time now = time();
  if (awaited_replies_ > 0 && now > step_began_) refuse_silence();
  while (awaited_replies_ == 0 && awaited_values_ == 0) {
    if (phase_ == Phase::lasting) {
      if (now < step_end_ && !cut_short_) {
        wake_at_ = step_end_;
        return;
      }
      run_lasting(now);
      phase_ = Phase::ending;
      continue;
    }
    commit(written_);
    if (phase_ == Phase::ending) commit(arrived_);
    phase_ = Phase::settling;
    if (!take_round(now)) begin_step(now);
  }
  wake_at_ = awaited_replies_ > 0 ? just_after(now) : forever;
}

ComponentStepper::Sequence::Definition& ComponentStepper::attend(Sequence& sequence) {
  Sequence::Definition& element = sequence.elements_[sequence.current_];
  blame(&sequence, &element.name);
  return element;
}

void ComponentStepper::run_lasting(Time now) {
  const Time length = now - std::exchange(step_began_, now);
  if (length == 0) return;
  for (const std::uint32_t number : lasting_) attend(*sequences_[number]).run(length);
}

void ComponentStepper::commit(std::vector<Cell*>& cells) {
  for (Cell* cell : cells) {
    cell->pending_ = false;
    if (!cell->commit()) continue;
    for (Transition* reader : cell->readers_) make_stale(*reader);
    for (const std::uint32_t outlet : cell->outlets_) exchange.mark(outlet);
  }
  cells.clear();
}

// Returns whether anything happened.
bool ComponentStepper::take_round(Time now) {
  predict(now);
  switch_due(now);
  if (due_.empty() && instant_.empty()) return false;
  for (Sequence* sequence : instant_) {
    Sequence::Definition& element = attend(*sequence);
    element.run(0);
    arm(element);
  }
  instant_.clear();
  return true;
}

void ComponentStepper::predict(Time now) {
  for (Transition* transition : stale_) {
    transition->stale = false;
    const Sequence::Definition& element = attend(*transition->sequence);
    const Time left = transition->predict();
    if (std::isnan(left)) {
      throw Error(fmt::format("the event from {} to {} predicts a time that is not a number (NaN)",
                              element.name, transition->sequence->elements_[transition->to].name));
    }
    // A step to the predicted moment seldom lands on the threshold itself; what is left then is rounding.
    const bool has_come = transition->moment <= now && left <= 1e-14 * now;
    set_moment(*transition, has_come || left <= 0 ? now : now + left);
  }
  stale_.clear();
}

void ComponentStepper::switch_due(Time now) {
  due_.clear();
  for (auto entry = agenda_.begin(); entry != agenda_.end() && entry->first <= now; ++entry) {
    Transition& transition = *transitions_[entry->second];
    Sequence& sequence = *transition.sequence;
    if (!due_.empty() && due_.back()->sequence == &sequence) {
      throw Error(fmt::format(
          "two transitions out of element {} of {} are due together: to {} and to {}", attend(sequence).name,
          sequence.path(), sequence.elements_[due_.back()->to].name, sequence.elements_[transition.to].name));
    }
    due_.push_back(&transition);
  }
  for (const Transition* transition : due_) {
    Sequence& sequence = *transition->sequence;
    Sequence::Definition& left = attend(sequence);
    count(sequence.pile_up_, now);
    for (Transition& exit : left.exits) {
      exit.armed = false;
      set_moment(exit, forever);
    }
    if (left.is_lasting && left.run) lasting_.erase(sequence.number_);
    enter(sequence, transition->to);
  }
}

void ComponentStepper::begin_step(Time now) {
  blame(nullptr);
  exchange.flush();
  phase_ = Phase::lasting;
  cut_short_ = !arrived_.empty();  // they came while a reply was awaited
  step_end_ = forever;
  if (!agenda_.empty()) step_end_ = agenda_.begin()->first;
  if (lasting_.empty()) return;
  if (now + default_step == now) {
    throw Error(fmt::format("the default step of {} is too short to move the clock", default_step));
  }
  step_end_ = std::min(step_end_, now + default_step);
}

void ComponentStepper::enter(Sequence& sequence, std::uint32_t element) {
  sequence.current_ = element;
  Sequence::Definition& entered = sequence.elements_[element];
  if (detail::context.run->trace) [[unlikely]]
    detail::trace_element(sequence.path(), entered.name);
  if (!entered.is_lasting) {
    instant_.push_back(&sequence);
    return;
  }
  if (entered.run) lasting_.insert(sequence.number_);
  arm(entered);
}

void ComponentStepper::arm(Sequence::Definition& element) {
  for (Transition& exit : element.exits) {
    exit.armed = true;
    make_stale(exit);
  }
}

void ComponentStepper::make_stale(Transition& transition) {
  if (transition.armed && !std::exchange(transition.stale, true)) stale_.push_back(&transition);
}

void ComponentStepper::set_moment(Transition& transition, Time moment) {
  if (moment == transition.moment) return;
  if (transition.moment < forever) agenda_.erase({transition.moment, transition.number});
  transition.moment = moment;
  if (moment < forever) agenda_.emplace(moment, transition.number);
}

}  // namespace simwarp::layer_detail
