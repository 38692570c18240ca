// Cluster::load_shared(). One rank of a machine loads into shelves of their own, and writes them to a
// temporary file. All map that at the same addresses, copying a page only if they write to it.
#include <simwarp/detail/kernel/substrate/cluster/agreement.hpp>
#include <simwarp/detail/kernel/substrate/system/fixed_addresses.hpp>
#include <simwarp/detail/kernel/substrate/system/temporary_file.hpp>
#include <simwarp/detail/kernel/substrate/system/zones.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/memory/routing.hpp>

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <mutex>

namespace simwarp {
namespace detail {
namespace {

using LiveBytes = std::vector<std::span<std::byte>>;

struct SharedInput {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& object& stretches& path& inode& needs& fingerprints;
  }

  std::uintptr_t object = 0;
  std::vector<InputArena::Stretch> stretches;  // end to end in the file
  std::string path;                            // empty if it cannot be shared
  std::uint64_t inode = 0;
  Zones::Set needs;
  Zones::Fingerprints fingerprints{};
};

std::uint64_t inode_of(std::FILE* file) {
  struct stat status {};
  return fstat(fileno(file), &status) == 0 ? status.st_ino : 0;
}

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

bool write_stretches(std::FILE* file, const SharedInput& input, const LiveBytes& live) {
  std::size_t offset = 0;
  auto run = live.begin();
  for (const InputArena::Stretch& stretch : input.stretches) {
    if (!is_within_file_size_limit(offset + stretch.size)) return false;
    for (; run != live.end() && InputArena::shelf_of(run->data()) == stretch.shelf; ++run) {
      fseeko(file, static_cast<off_t>(offset) + (run->data() - stretch.bytes().data()), SEEK_SET);
      std::fwrite(run->data(), 1, run->size(), file);
    }
    offset += stretch.size;
  }
  return std::fflush(file) == 0 && std::ferror(file) == 0 &&
         ftruncate(fileno(file), static_cast<off_t>(offset)) == 0;
}

/// Null if the input points to what other ranks cannot have, or the file cannot be written.
File offer(SharedInput& input, const LiveBytes& live, bool has_built_statics) {
  File none(nullptr, std::fclose);
  if (!InputArena::contains(reinterpret_cast<const void*>(input.object))) return none;
  PointerScan scan;
  for (const std::span<std::byte> run : live) scan.scan(run.data(), run.size(), input.needs);
  for (std::size_t zone = 0; zone < Zones::count; ++zone) {
    if (input.needs[zone] &&
        (zone == Zones::elsewhere || (has_built_statics && Zones::holds_variables(zone))))
      return none;
  }
  input.needs.set(Zones::code);
  for (const InputArena::Stretch& stretch : input.stretches)
    input.needs.set(Zones::first_shelf + stretch.shelf);
  File file = open_temporary_file();
  if (!file || !write_stretches(file.get(), input, live)) return none;
  input.path = fmt::format("/proc/{}/fd/{}", getpid(), fileno(file.get()));
  input.inode = inode_of(file.get());
  return file;
}

File accept(const SharedInput& input, const Zones::Fingerprints& own) {
  File file(input.path.empty() ? nullptr : std::fopen(input.path.c_str(), "rbe"), std::fclose);
  // In a container of its own, a rank would find another process under that number.
  if (file && inode_of(file.get()) != input.inode) file.reset();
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
  together([&] {
    if (!leads && is_fixed) return;
    const std::size_t statics_before = statics_built();
    input = load_here(load, live);
    input.fingerprints = before;
    if (is_fixed && machine.size() > 1) file = offer(input, live, statics_built() != statics_before);
  });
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
