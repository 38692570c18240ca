#include <simwarp/detail/kernel/substrate/system/fixed_addresses.hpp>

#include <simwarp/detail/kernel/substrate/system/byte_hash.hpp>
#include <simwarp/detail/kernel/substrate/system/launcher.hpp>
#include <simwarp/detail/lp/base/hash.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>
#include <simwarp/detail/lp/memory/region.hpp>
#include <simwarp/detail/lp/memory/routing.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

// It exists only in a program built with the address sanitizer.
extern "C" [[gnu::weak]] void simwarp_address_sanitizer() __asm__("__asan_init");

namespace simwarp::detail {
namespace {

constexpr const char* setting_name = "SIMWARP_FIXED_ADDRESSES";
constexpr std::array padding_names{"SIMWARP_PADDING_1", "SIMWARP_PADDING_2", "SIMWARP_PADDING_3"};
constexpr const char* stack_limit_name = "SIMWARP_STACK_LIMIT";
constexpr unsigned long ask_personality = 0xffffffff;

const char* reason_for_varying = "the program was started without --checkpoint or SIMWARP_FIXED_ADDRESSES=1";

struct StartupMap {
  std::vector<Segment> segments;
  std::vector<std::string_view> code;  // each module's build id, or else all its code
  std::uint64_t fingerprint = 0;       // of the code that has been taken from that list
  std::uint32_t modules = 0;
};

StartupMap* startup_map = nullptr;  // never destroyed

std::string_view bytes_of(const dl_phdr_info& module, const ElfW(Phdr) & header) {
  return {reinterpret_cast<const char*>(module.dlpi_addr + header.p_vaddr), header.p_memsz};
}

void add_code(const dl_phdr_info& module, std::vector<std::string_view>& code) {
  struct {
    ElfW(Word) type = NT_GNU_BUILD_ID;
    std::array<char, 4> owner{'G', 'N', 'U', '\0'};
  } const build_id;
  const std::string_view mark(reinterpret_cast<const char*>(&build_id), sizeof build_id);
  const std::span headers(module.dlpi_phdr, module.dlpi_phnum);
  for (const ElfW(Phdr) & header : headers) {
    if (header.p_type == PT_NOTE && bytes_of(module, header).find(mark) != std::string_view::npos)
      return code.push_back(bytes_of(module, header));
  }
  for (const ElfW(Phdr) & header : headers) {
    if (header.p_type == PT_LOAD && (header.p_flags & (PF_R | PF_W)) == PF_R)
      code.push_back(bytes_of(module, header));
  }
}

int add_module(dl_phdr_info* module, std::size_t /*size*/, void* map_address) {
  StartupMap& map = *static_cast<StartupMap*>(map_address);
  if (module->dlpi_addr == getauxval(AT_SYSINFO_EHDR)) return 0;  // it is the kernel's
  const std::span headers(module->dlpi_phdr, module->dlpi_phnum);
  const auto sealed = std::ranges::find(headers, ElfW(Word){PT_GNU_RELRO}, &ElfW(Phdr)::p_type);
  const std::uintptr_t sealed_end =
      sealed == headers.end() ? 0 : module->dlpi_addr + sealed->p_vaddr + sealed->p_memsz;
  for (const ElfW(Phdr) & header : headers) {
    if (header.p_type != PT_LOAD) continue;
    const std::uintptr_t begin = module->dlpi_addr + header.p_vaddr;
    const std::uintptr_t end = begin + header.p_memsz;
    const bool is_writable = (header.p_flags & PF_W) != 0;
    const std::uintptr_t border = is_writable ? std::clamp(sealed_end, begin, end) : end;
    if (border > begin) map.segments.push_back({begin, border, map.modules, false});
    if (border < end) map.segments.push_back({border, end, map.modules, true});
  }
  add_code(*module, map.code);
  ++map.modules;
  return 0;
}

bool has_other_ranks() {
  const std::optional<Launch> launch = launch_of_this_process();
  return launch && launch->ranks != 1;
}

bool has_flag(std::span<char*> words, std::string_view flag) {
  return std::ranges::any_of(words, [&](std::string_view word) { return word.starts_with(flag); });
}

bool is_asked_for(std::span<char*> words) {
  if (const char* setting = std::getenv(setting_name)) {
    reason_for_varying = "SIMWARP_FIXED_ADDRESSES is 0";
    return std::string_view(setting) != "0";
  }
  return has_flag(words, "--checkpoint") || (has_other_ranks() && !has_flag(words, "--no-balance"));
}

bool is_under_memory_checker() {
  const char* const preloaded = std::getenv("LD_PRELOAD");
  return simwarp_address_sanitizer != nullptr || !allocations_are_routed() ||
         (preloaded != nullptr && std::strstr(preloaded, "vgpreload") != nullptr);
}

// PMIx's default store, under Open MPI 5, must be mapped at an address that lies in our ranges.
void keep_pmix_away() { setenv("PMIX_MCA_gds", "hash", 1); }

/// Even where addresses vary: only in the arena can a run watch its input for changes.
void open_arena_if_input_is_watched(std::span<char*> words) {
  constexpr std::array flags{"--replications", "--precision", "--vary", "--check-rollback"};
  const auto is_given = [&](const char* flag) { return has_flag(words, flag); };
  if (!(has_other_ranks() || std::ranges::any_of(flags, is_given)) || is_under_memory_checker()) return;
  keep_pmix_away();
  InputArena::open();
}

/// Null if there is none.
const char* obstacle_to_starting_again(const StartupMap& map) {
  if (is_under_memory_checker()) return "a memory checker or another allocator is at work";
  const auto here = reinterpret_cast<std::uintptr_t>(&reason_for_varying);
  const bool is_in_program = std::ranges::any_of(map.segments, [&](const Segment& segment) {
    return segment.module == 0 && segment.begin <= here && here < segment.end;
  });
  if (!is_in_program) return "simwarp is part of a shared library";
  if (getauxval(AT_BASE) == 0 || getauxval(AT_SECURE) != 0) return "the program cannot start itself again";
  return nullptr;
}

// Linux puts the libraries below the room that the stack may grow to, and on ARM64 at 64 TB if that has no
// limit. So a high limit is lowered while the program starts, or they could lie in the arenas' ranges.
void lower_stack_limit() {
  constexpr rlim_t highest = rlim_t{1} << 40;
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur <= highest) return;
  setenv(stack_limit_name, std::to_string(std::exchange(limit.rlim_cur, highest)).c_str(), 1);
  setrlimit(RLIMIT_STACK, &limit);
}

void restore_stack_limit() {
  const char* const before = std::getenv(stack_limit_name);
  rlimit limit{};
  if (before == nullptr || getrlimit(RLIMIT_STACK, &limit) != 0) return;
  limit.rlim_cur = std::strtoull(before, nullptr, 10);
  setrlimit(RLIMIT_STACK, &limit);
  unsetenv(stack_limit_name);
  // The C library has taken the lowered limit for the size of every thread's stack.
  pthread_attr_t threads;
  if (pthread_getattr_default_np(&threads) != 0) return;
  pthread_attr_setstacksize(&threads, std::size_t{8} << 20);
  pthread_setattr_default_np(&threads);
  pthread_attr_destroy(&threads);
}

/// Returns only if it fails. The strings and the pointers to them lie at the top of the stack, and each of
/// the two is aligned to 16 bytes.
void start_again(char** argv) {
  constexpr std::size_t round_size = std::size_t{128} << 10;
  const auto* const path = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  std::size_t bytes = std::strlen(path) + 1;
  std::size_t strings = 0;
  const auto count = [&](const char* text) {
    bytes += std::strlen(text) + 1 + sizeof(char*);
    ++strings;
  };
  for (char** word = argv; *word != nullptr; ++word) count(*word);
  std::vector<char*> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) count(environment.emplace_back(*entry));

  std::vector<std::string> padding(2 + strings % 2);
  for (std::size_t place = 0; place < padding.size(); ++place)
    count(padding[place].append(padding_names[place]).append("=").c_str());
  const std::size_t missing = round_size - bytes % round_size;
  padding[0].append(missing / 2, '.');
  padding[1].append(missing - missing / 2, '.');
  for (std::string& entry : padding) environment.push_back(entry.data());
  environment.push_back(nullptr);

  const auto before = static_cast<unsigned long>(personality(ask_personality));
  if (personality((before | ADDR_NO_RANDOMIZE) & ~ADDR_COMPAT_LAYOUT) == -1) return;
  execve(path, argv, environment.data());
  personality(before);
}

void fix_addresses(std::span<char*> words) {
  const bool has_started_again = std::getenv(padding_names[0]) != nullptr;
  if (!has_started_again && !is_asked_for(words)) return;
  StartupMap map;
  dl_iterate_phdr(add_module, &map);
  if (!has_started_again) {
    reason_for_varying = obstacle_to_starting_again(map);
    if (reason_for_varying != nullptr) return;
    lower_stack_limit();
    start_again(words.data());
    restore_stack_limit();
    reason_for_varying = "this system does not let a program turn off address randomisation";
    return;
  }

  // Programs that this one starts get their usual environment and random addresses.
  for (const char* name : padding_names) unsetenv(name);
  restore_stack_limit();
  personality(static_cast<unsigned long>(personality(ask_personality) & ~ADDR_NO_RANDOMIZE));
  reason_for_varying =
      "the system refused 55 TB of unused addresses (see ulimit -v and vm.overcommit_memory)";
  std::ranges::sort(map.segments, {}, &Segment::begin);
  auto kept = std::make_unique<StartupMap>(std::move(map));
  if (!RunArena::open() || !Region::map_common_range()) return;
  keep_pmix_away();
  if (!InputArena::open()) return;
  reason_for_varying = "";
  startup_map = kept.release();
}

// It runs before the program's own statics are built.
[[gnu::constructor(101)]] void arrange_addresses(int argc, char** argv, char** /*environment*/) {
  const std::span words(argv, static_cast<std::size_t>(argc));
  fix_addresses(words);
  if (!InputArena::is_open()) open_arena_if_input_is_watched(words);
}

}  // namespace

std::string_view why_addresses_vary() { return reason_for_varying; }

std::span<const Segment> startup_segments() {
  return startup_map == nullptr ? std::span<const Segment>() : startup_map->segments;
}

std::uint64_t program_fingerprint() {
  std::vector<std::string_view> code;
  const auto add_first = [](dl_phdr_info* module, std::size_t /*size*/, void* list) {
    add_code(*module, *static_cast<std::vector<std::string_view>*>(list));
    return 1;
  };
  dl_iterate_phdr(add_first, &code);
  std::uint64_t fingerprint = 0;
  for (const std::string_view bytes : code) fingerprint = fold(fingerprint, ByteHash::of(bytes));
  return fingerprint;
}

std::uint64_t code_fingerprint() {
  if (startup_map == nullptr) return 0;
  std::uint64_t& fingerprint = startup_map->fingerprint;
  for (const std::string_view code : std::exchange(startup_map->code, {}))
    fingerprint = fold(fingerprint, ByteHash::of(code));
  return fold(fingerprint, reinterpret_cast<std::uintptr_t>(&startup_map));
}

std::uint64_t library_places_fingerprint() {
  std::uint64_t fingerprint = 0;
  for (const Segment& segment : startup_segments()) fingerprint = fold(fingerprint, segment.begin);
  return fingerprint;
}

}  // namespace simwarp::detail
