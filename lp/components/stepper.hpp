// The step of a complex of components. It asks again only the events whose inputs have changed.
#pragma once

#include <simwarp/detail/lp/clockwork/clockwork.hpp>
#include <simwarp/detail/lp/components/sequence.hpp>

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace simwarp::layer_detail {

/// Lasting elements run when their step ends, as only then is it known whether an arrival has cut it short.
/// Any batch of elements may have to wait for replies, so advance() can leave off and go on between batches.
class ComponentStepper final : public Clockwork {
 public:
  struct Call {
    std::string description;
    std::function<void(void*)> take_reply;
    bool awaited = false;
  };

  static ComponentStepper& of(const Part& part) { return static_cast<ComponentStepper&>(clockwork_of(part)); }

  void enrol(Cell& cell) { cells_.push_back(&cell); }
  std::uint32_t enrol(components::Sequence& sequence);
  std::uint32_t enrol(Call call);

  void note_written(Cell& cell) { written_.push_back(&cell); }
  void note_arrived(Cell& cell);
  void note_set(Cell& cell);
  void await_reply(std::uint32_t call);

  Time default_step = forever;
  Listener replies{[this](void* reply, Label label, LpId /*server*/) { take_reply(label.number, reply); }};

 private:
  using Sequence = components::Sequence;

  enum class Phase : std::uint8_t {
    lasting,   // time passes
    ending,    // the lasting elements have run; their outputs and the arrivals come next
    settling,  // transitions and instant elements, round after round
  };

  void start() override;
  void advance() override;
  bool is_continuous() const override { return !lasting_.empty(); }

  void bind_cells();
  void take_reply(std::uint32_t call, void* reply);
  [[noreturn]] void refuse_silence() const;

  void run_lasting(Time now);
  void commit(std::vector<Cell*>& cells);
  bool take_round(Time now);
  void predict(Time now);
  void switch_due(Time now);
  void begin_step(Time now);

  Sequence::Definition& attend(Sequence& sequence);
  void enter(Sequence& sequence, std::uint32_t element);
  void arm(Sequence::Definition& element);
  void make_stale(Transition& transition);
  void set_moment(Transition& transition, Time moment);

  std::vector<Cell*> cells_;
  std::vector<Sequence*> sequences_;
  std::vector<Transition*> transitions_;  // those of one sequence lie together
  std::vector<Call> calls_;

  std::set<std::uint32_t> lasting_;  // sequences whose element computes as time passes
  std::vector<Sequence*> instant_;   // sequences whose instant element has yet to run
  std::set<std::pair<Time, std::uint32_t>> agenda_;
  std::vector<Transition*> stale_;
  std::vector<Transition*> due_;
  std::vector<Cell*> written_;
  std::vector<Cell*> arrived_;

  Phase phase_ = Phase::ending;
  Time step_end_ = 0;
  std::size_t awaited_replies_ = 0;
  std::size_t awaited_values_ = 0;
};

}  // namespace simwarp::layer_detail
