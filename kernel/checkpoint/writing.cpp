// Writing a checkpoint, and refusing one that a later job could not go on from.
#include <simwarp/detail/kernel/checkpoint/checkpoints.hpp>

#include <simwarp/detail/kernel/substrate/cluster/agreement.hpp>
#include <simwarp/detail/lp/memory/routing.hpp>

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

namespace simwarp::detail {
namespace {

[[noreturn]] void refuse_pointer(std::uint32_t lp, std::size_t zone) {
  throw Error(fmt::format("LP {} points to {}", lp, Zones::describe(zone)));
}

/// Gathers the zones that LPs point into, and throws on one that a later job will not have.
class NeedsOfPart {
 public:
  NeedsOfPart() { zones_.set(Zones::code); }

  void add(const Lp& lp, std::span<const Event* const> messages) {
    scan_.scan(lp, messages, zones_);
    if (zones_ == known_) return;
    for (std::uint32_t zone = 0; zone < Zones::count; ++zone) {
      if (!zones_[zone] || known_[zone]) continue;
      if (zone == Zones::elsewhere || built_by_steps_[zone]) refuse_pointer(lp.id(), zone);
      // The later job builds the statics that constructors reach.
      if (!Zones::holds_variables(zone)) needs.push_back({zone, lp.id()});
    }
    known_ = zones_;
  }

  std::vector<Manifest::Need> needs;

 private:
  PointerScan scan_;
  const Zones::Set built_by_steps_ = Zones::built_by_steps();
  Zones::Set zones_;
  Zones::Set known_;
};

}  // namespace

PartReport Checkpoints::write_part(Population& population, int rank, std::uint64_t steps) {
  PartReport report{.steps = steps, .top = Region::top(), .fingerprints = Zones::fingerprints()};
  for (const LateStatic& late : late_statics()) {
    if (late.constructor && *late.constructor < population.model().lps)
      report.builders_of_statics.push_back(*late.constructor);
  }
  if (rank == 0) remove_all_but_last(next_number_);
  report.failure = Fault::of([&] { write_lps(population, path_of_part(next_number_, rank), report); }).text;
  return report;
}

void Checkpoints::write_lps(Population& population, const Path& path, PartReport& report) const {
  std::vector<char> buffer(std::size_t{256} << 10);
  const File file = open_file(path, "wbe");
  std::setvbuf(file.get(), buffer.data(), _IOFBF, buffer.size());
  const MessageIndex messages(population);
  NeedsOfPart needs;
  CargoWriter writer(file.get());
  const Placement& placement = population.placement;
  std::uint64_t on_its_way = 0;
  for (std::uint32_t slot = 0; slot < placement.size() && std::ferror(file.get()) == 0; ++slot) {
    if (!place_.is_for_this_process) needs.add(population.lp_in(slot), messages.of(slot));
    writer.write(population.lp_in(slot), messages.of(slot));
    // The disk works while the next LPs are packed.
    if (writer.bytes() - on_its_way < (std::size_t{8} << 20)) continue;
    on_its_way = writer.bytes();
    sync_file_range(fileno(file.get()), 0, static_cast<off_t>(on_its_way - 2 * buffer.size()),
                    SYNC_FILE_RANGE_WRITE);
  }
  put_on_disk(file.get(), path.parent_path().parent_path());
  report.part.content = {writer.bytes(), writer.checksum()};
  if (placement.size() > 0)
    report.part = {report.part.content, placement.lp_in(0), placement.lp_in(placement.size() - 1)};
  report.needs = std::move(needs.needs);
}

Manifest Checkpoints::join(const std::vector<PartReport>& reports) const {
  Manifest manifest{.input = place_.input, .number = next_number_, .steps = steps_before_};
  Zones::Set needed;
  for (const PartReport& report : reports) {
    if (!report.failure.empty()) throw Error(report.failure);
    if (Fault::of([&] { open_file(path_of_part(next_number_, manifest.parts.size()), "rbe"); }))
      throw Error(fmt::format("all ranks must see the same folder '{}'", place_.folder));
    manifest.parts.push_back(report.part);
    manifest.steps += report.steps;
    manifest.top = std::max(manifest.top, report.top);
    manifest.builders_of_statics.insert(manifest.builders_of_statics.end(),
                                        report.builders_of_statics.begin(), report.builders_of_statics.end());
    // A later job may put the LP on any rank.
    for (const auto& [zone, lp, unset] : report.needs) {
      if (needed[zone]) continue;
      needed.set(zone);
      manifest.needs.push_back({zone, lp, report.fingerprints[zone]});
      for (const PartReport& other : reports) {
        if (other.fingerprints[zone] != report.fingerprints[zone]) refuse_pointer(lp, zone);
      }
    }
  }
  return manifest;
}

std::optional<Manifest> Checkpoints::commit(const std::vector<PartReport>& reports, Time time,
                                            Stamp reported_until) {
  try {
    Manifest manifest = join(reports);
    manifest.time = time;
    manifest.reported_until = reported_until;
    manifest.output = log_.secure();
    manifest.model = fingerprint_of_model_;
    manifest.write(folder_of(next_number_) / "manifest");
    if (place_.may_be_extended && time == model_.end) keep_only(manifest);
    return manifest;
  } catch (const Error& error) {
    remove_all_but_last(next_number_ + 1);
    warn(fmt::format("A checkpoint was not written: {}.", error.what()));
    return std::nullopt;
  }
}

void Checkpoints::keep_only(const Manifest& manifest) {
  write_whole_file(Path(place_.folder) / mark_of_kept_run, {});
  last_ = manifest;
  remove_all_but_last(manifest.number);
}

void Checkpoints::conclude(std::optional<Manifest> made, double elapsed) {
  if (made) last_ = std::move(made);
  ++next_number_;
  written_at_ = elapsed;
}

// The manifest goes first, so that what a kill leaves is not taken for damage.
void Checkpoints::remove_all_but_last(std::uint64_t below) const {
  for (const std::uint64_t number : numbers_on_disk()) {
    if (number >= below || (last_ && number == last_->number)) continue;
    std::error_code error;
    std::filesystem::remove(folder_of(number) / "manifest", error);
    std::filesystem::remove_all(folder_of(number), error);
  }
}

}  // namespace simwarp::detail
