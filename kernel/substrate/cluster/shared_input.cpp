// Cluster::load_shared(). One rank of a machine loads into shelves of their own, and writes them to a
// temporary file. All map that at the same addresses, copying a page only if they write to it.
#include <simwarp/detail/kernel/substrate/cluster/agreement.hpp>
#include <simwarp/detail/kernel/substrate/cluster/lent_cores.hpp>
#include <simwarp/detail/kernel/substrate/system/fixed_addresses.hpp>
#include <simwarp/detail/kernel/substrate/system/temporary_file.hpp>
#include <simwarp/detail/kernel/substrate/system/zones.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/memory/routing.hpp>

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <mutex>

namespace simwarp {
namespace detail {
namespace {

using LiveBytes = std::vector<std::span<std::byte>>;

struct SharedInput {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& object& stretches& link& needs& fingerprints;
  }

  std::uintptr_t object = 0;
  std::vector<InputArena::Stretch> stretches;  // end to end in the file
  FileLink link;                               // empty if it cannot be shared
  Zones::Set needs;
  Zones::Fingerprints fingerprints{};
};

SharedInput load_here(const std::function<const void*()>& load, LiveBytes& live) {
  SharedInput input;
  {
    const InputArena::Scope loading(InputArena::Phase::shared);
    input.object = reinterpret_cast<std::uintptr_t>(load());
  }
  malloc_trim(0);  // the LPs have heaps of their own, and would never use what loading has freed
  input.stretches = InputArena::unsealed(live);
  return input;
}

/// Runs of live bytes that are scanned and written together, with the small gaps between them.
struct Extent {
  std::span<const std::span<std::byte>> runs;
  off_t offset;  // in the file
  Zones::Set needs;
  bool is_written = false;
};

std::vector<Extent> extents_of(const SharedInput& input, LiveBytes& live) {
  constexpr std::size_t longest = std::size_t{4} << 20;
  constexpr std::ptrdiff_t widest_gap = 32 << 10;
  for (const std::span<std::byte> run : std::exchange(live, {})) {
    for (std::size_t done = 0; done < run.size(); done += longest)
      live.push_back(run.subspan(done, std::min(longest, run.size() - done)));
  }
  std::vector<Extent> extents;
  off_t offset = 0;
  auto run = live.begin();
  for (const InputArena::Stretch& stretch : input.stretches) {
    while (run != live.end() && InputArena::shelf_of(run->data()) == stretch.shelf) {
      const auto first = run++;
      while (run != live.end() && run->data() < first->data() + longest &&
             run->data() - (run[-1].data() + run[-1].size()) < widest_gap)
        ++run;
      extents.push_back({{first, run}, offset + (first->data() - stretch.bytes().data())});
    }
    offset += static_cast<off_t>(stretch.size);
  }
  return extents;
}

void scan_and_write(Extent& extent, const PointerScan& usual, std::FILE* file) noexcept {
  if (Fault::of([&] {
        PointerScan scan = usual;
        for (const std::span<std::byte> run : extent.runs) scan.scan(run.data(), run.size(), extent.needs);
      }))
    return;
  const std::byte* const begin = extent.runs.front().data();
  const std::ptrdiff_t size = extent.runs.back().data() + extent.runs.back().size() - begin;
  extent.is_written = pwrite(fileno(file), begin, static_cast<std::size_t>(size), extent.offset) == size;
}

/// Null if the input points to what other ranks cannot have, or the file cannot be written.
File offer(SharedInput& input, LiveBytes& live, bool has_built_statics) {
  File none(nullptr, std::fclose);
  std::size_t size = 0;
  for (const InputArena::Stretch& stretch : input.stretches) size += stretch.size;
  File file = open_temporary_file();
  if (!InputArena::contains(reinterpret_cast<const void*>(input.object)) || !file ||
      !is_within_file_size_limit(size) || ftruncate(fileno(file.get()), static_cast<off_t>(size)) != 0)
    return none;
  std::vector<Extent> extents = extents_of(input, live);
  const PointerScan scan;
  LentCores::current().share(extents.size(),
                             [&](std::size_t number) { scan_and_write(extents[number], scan, file.get()); });
  for (const Extent& extent : extents) {
    if (!extent.is_written) return none;
    input.needs |= extent.needs;
  }
  for (std::size_t zone = 0; zone < Zones::count; ++zone) {
    if (input.needs[zone] &&
        (zone == Zones::elsewhere || (has_built_statics && Zones::holds_variables(zone))))
      return none;
  }
  input.needs.set(Zones::code);
  for (const InputArena::Stretch& stretch : input.stretches)
    input.needs.set(Zones::first_shelf + stretch.shelf);
  input.link = link_to(file.get());
  return file;
}

File accept(const SharedInput& input, const Zones::Fingerprints& own) {
  File file = open_linked(input.link);
  for (std::size_t zone = 0; zone < Zones::count; ++zone) {
    if (input.needs[zone] && own[zone] != input.fingerprints[zone]) file.reset();
  }
  return file;
}

void map_stretches(std::FILE* file, const SharedInput& input) {
  off_t offset = 0;
  for (const InputArena::Stretch& stretch : input.stretches) {
    if (mmap(stretch.bytes().data(), stretch.size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, fileno(file), offset) == MAP_FAILED)
      throw Error("the input could not be mapped from the temporary folder; set TMPDIR to a local one");
    offset += static_cast<off_t>(stretch.size);
  }
}

/// So that a memory checker takes it for no leak.
const void* kept_for_good(std::uintptr_t object) {
  static std::mutex mutex;
  static auto* const objects = new std::vector<const void*>;
  const std::lock_guard lock(mutex);
  return objects->emplace_back(reinterpret_cast<const void*>(object));
}

}  // namespace
}  // namespace detail

const void* Cluster::load_shared_object(const std::function<const void*()>& load) const {
  using namespace detail;
  const InputArena::Scope in_kernel(InputArena::Phase::kernel);
  together([] {});  // a rank that has failed already takes no part
  const Cluster machine = split_by_machine(*this);
  const bool is_fixed = why_addresses_vary().empty();
  const Zones::Fingerprints before = is_fixed ? Zones::fingerprints() : Zones::Fingerprints();
  SharedInput input;
  LiveBytes live;
  File file(nullptr, std::fclose);
  const bool leads = machine.rank() == 0;
  LentCores lent(machine);
  if (!is_fixed) lent.give_back();
  together([&] {
    if (!leads && is_fixed) return;
    const std::size_t statics_before = statics_built();
    input = load_here(load, live);
    input.fingerprints = before;
    if (is_fixed && machine.size() > 1)
      file = offer(input, live, statics_built() != statics_before || lent.helpers_built_statics());
  });
  lent.give_back();
  SharedInput offered = input;
  machine.broadcast(offered);
  together([&] {
    if (!leads && is_fixed) {
      file = accept(offered, before);
      input = file ? offered : load_here(load, live);
    }
    if (file) map_stretches(file.get(), input);
    for (const InputArena::Stretch& stretch : input.stretches) InputArena::seal(stretch);
  });
  return kept_for_good(input.object);
}

}  // namespace simwarp
