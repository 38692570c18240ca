// Finding a run's last whole checkpoint, and going on from it.
#include <simwarp/detail/kernel/checkpoint/checkpoints.hpp>

#include <simwarp/detail/kernel/substrate/cluster/agreement.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <iostream>

namespace simwarp::detail {
namespace {

// These can follow from the end, as a warm-up that pilot runs have chosen does.
std::uint64_t fingerprint_of(const Model& model) {
  std::uint64_t hash = scramble(static_cast<std::uint64_t>(model.lps));
  for (const Time time : {model.warmup, model.series_interval, model.lookahead})
    hash = scramble(fold(hash, std::bit_cast<std::uint64_t>(time)));
  return hash;
}

}  // namespace

Checkpoints::Checkpoints(CheckpointPlace place, const Model& model, const Cluster& cluster)
    : place_(std::move(place)),
      model_(model),
      fingerprint_of_model_(fingerprint_of(model)),
      log_(Path(place_.folder) / "output") {
  const bool is_first = cluster.rank() == 0;
  std::vector<std::uint64_t> numbers = is_first ? numbers_on_disk() : std::vector<std::uint64_t>();
  cluster.broadcast(numbers);
  if (!numbers.empty()) next_number_ = numbers.front() + 1;

  std::string damage;
  for (auto number = numbers.begin(); number != numbers.end() && !last_; ++number) {
    const Path manifest = folder_of(*number) / "manifest";
    if (is_first) last_ = Manifest::read(manifest);
    cluster.broadcast(last_);
    const Fault fault =
        agree(cluster, Fault::of([&] {
                if (last_ && (last_->input != place_.input || last_->number != *number))
                  throw Error("'" + manifest.string() + "' belongs to another run");
                if (last_) return verify_share(*last_, cluster.rank(), cluster.size());
                // One without a manifest was never finished, as is usual after a kill.
                if (std::error_code error; is_first && std::filesystem::exists(manifest, error))
                  throw Error("'" + manifest.string() + "' has been altered");
              }));
    if (!fault) continue;
    last_.reset();
    if (damage.empty()) damage = fault.text;
  }
  if (is_first && !damage.empty()) {
    warn(fmt::format("A checkpoint is not whole ({}), so the run {}.", damage,
                     last_ ? "goes on from the one before" : "starts from time 0"));
  }
  if (last_) check_against_model(is_first);
}

void Checkpoints::check_against_model(bool is_first) {
  if (last_.value().model != fingerprint_of_model_) {
    last_.reset();
    if (is_first) warn("The warm-up or the series has changed with the end, so the run starts from time 0.");
  } else if (const Time time = last_.value().time; time > model_.end) {
    throw InputError(
        fmt::format("the checkpoint in '{}' is at time {:.15g}, which is after the end ({:.15g}). Give a "
                    "later end, or give "
                    "--checkpoint another folder",
                    place_.folder, time * model_.time_scale, model_.end * model_.time_scale));
  }
}

// Of many runs, one that ends before its first checkpoint is soon made again.
bool Checkpoints::is_due_at(const RunEnd& end) const {
  return place_.may_be_extended && (place_.is_only_run || last_) && end.is_as_planned() &&
         model_.end < forever;
}

Path Checkpoints::path_of_part(std::uint64_t number, std::size_t part) const {
  return folder_of(number) / fmt::format("part-{}", part);
}

/// The highest first.
std::vector<std::uint64_t> Checkpoints::numbers_on_disk() const {
  std::vector<std::uint64_t> numbers;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(place_.folder, error), end; entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::uint64_t number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (name == std::to_string(number)) numbers.push_back(number);
  }
  std::ranges::sort(numbers, std::greater());
  return numbers;
}

void Checkpoints::verify_share(const Manifest& manifest, int rank, int ranks) const {
  if (rank == 0 && !log_.holds(manifest.output)) throw Error("the log of its output has been altered");
  for (auto part = static_cast<std::size_t>(rank); part < manifest.parts.size(); part += ranks) {
    const Path path = path_of_part(manifest.number, part);
    const File file = open_file(path, "rbe");
    const Prefix content = manifest.parts[part].content;
    std::uint64_t checksum = 0;
    if (Fault::of([&] { checksum = CargoReader(file.get(), content.bytes).verify(); }) ||
        checksum != content.checksum)
      throw Error("'" + path.string() + "' has been altered");
  }
}

void Checkpoints::begin(Handover& run, int rank) {
  run.checkpoints = this;
  if (last_) {
    restarted_at_ = last_->time;
    run.reported_until = last_->reported_until;
  }
  if (rank != 0) return;
  if (last_) log_.replay(last_->output, [&](const Effect& effect) { run.collector.take(effect); });
  run.collector.copy_effects_to([this](const Effect& effect) { log_.add(effect); });
}

void Checkpoints::load(Population& population, Placement where) {
  population.abandon(std::move(where));
  const Manifest& manifest = last_.value();
  if (!std::exchange(has_built_statics_, true)) {
    for (const std::uint32_t lp : manifest.builders_of_statics) population.rehearse(lp);
    require_same_memory();
  }
  Region::continue_above(manifest.top);
  steps_before_ = manifest.steps;

  const Placement& placement = population.placement;
  const auto read_parts = [&](const std::function<void(CargoReader&)>& read) {
    for (std::size_t number = 0; number < manifest.parts.size() && placement.size() > 0; ++number) {
      const Manifest::Part& part = manifest.parts[number];
      if (part.last_lp < placement.lp_in(0) || part.first_lp > placement.lp_in(placement.size() - 1))
        continue;
      const File file = open_file(path_of_part(manifest.number, number), "rbe");
      CargoReader reader(file.get(), part.content.bytes);
      read(reader);
    }
  };
  std::vector<Heap::Span> chunks;
  read_parts([&](CargoReader& reader) { reader.list_chunks(placement, chunks); });
  Region::prepare_for(std::move(chunks));
  read_parts([&](CargoReader& reader) { reader.unload(population); });
  population.require_all_admitted();
}

void Checkpoints::require_same_memory() const {
  const Zones::Fingerprints here = Zones::fingerprints();
  for (const Manifest::Need& need : last_.value().needs) {
    if (here.at(need.zone) == need.fingerprint) continue;
    throw InputError(
        fmt::format("the checkpoint in '{}' does not fit this job: LP {} points to {}. Give the very "
                    "same command and input, or give --checkpoint another folder",
                    place_.folder, need.lp, Zones::describe(need.zone)));
  }
}

void Checkpoints::follow_first_rank(const Cluster& cluster) {
  cluster.broadcast(last_);
  cluster.broadcast(next_number_);
  cluster.broadcast(written_at_);
}

// At once, too, as a job that is killed prints no report.
void Checkpoints::warn(std::string text) {
  if (std::ranges::count(notes_, text) > 0 || notes_.size() >= 5) return;
  std::cerr << "warning: " + text + '\n';
  notes_.push_back(std::move(text));
}

void Checkpoints::add_to(Results& results) const {
  results.events_committed += steps_before_;
  results.restarted_at = restarted_at_;
  results.notes.insert(results.notes.begin(), notes_.begin(), notes_.end());
}

}  // namespace simwarp::detail
