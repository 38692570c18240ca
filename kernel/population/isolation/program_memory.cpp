#include <simwarp/detail/kernel/population/isolation/program_memory.hpp>

#include <simwarp/detail/lp/base/own_variables.hpp>
#include <simwarp/detail/lp/base/symbols.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <cstring>

// These exist only in a program built with a sanitizer, or for coverage.
extern "C" [[gnu::weak]] void simwarp_asan_marker() __asm__("__asan_init");
extern "C" [[gnu::weak]] void simwarp_gcov_marker() __asm__("__gcov_init");
extern "C" [[gnu::weak]] void simwarp_llvm_coverage_marker() __asm__("__llvm_profile_write_file");

// The linker's bounds of the program's writable globals, and the loader's of the first thread's stack.
extern "C" std::byte data_start[], end[];
extern "C" std::byte* simwarp_end_of_stack __asm__("__libc_stack_end");

namespace simwarp::detail {
namespace {

struct ProgramModule {
  std::uintptr_t base = 0;
  const ElfW(Dyn) * dynamic = nullptr;
  Bytes thread_locals;
};

ProgramModule program_module() {
  ProgramModule program;
  const auto take_first = [](dl_phdr_info* module, std::size_t /*size*/, void* result) {
    auto& found = *static_cast<ProgramModule*>(result);
    found.base = module->dlpi_addr;
    for (const ElfW(Phdr) & header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      if (header.p_type == PT_DYNAMIC)
        found.dynamic = reinterpret_cast<const ElfW(Dyn)*>(module->dlpi_addr + header.p_vaddr);
      if (header.p_type == PT_TLS && module->dlpi_tls_data != nullptr)
        found.thread_locals = {static_cast<std::byte*>(module->dlpi_tls_data), header.p_memsz};
    }
    return 1;
  };
  dl_iterate_phdr(take_first, &program);
  return program;
}

Bytes globals_of_program() {
  return {data_start, reinterpret_cast<std::uintptr_t>(::end) - reinterpret_cast<std::uintptr_t>(data_start)};
}

bool lies_within(Bytes bytes, const std::byte* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(bytes.data()) <
         bytes.size();
}

using Places = std::vector<std::span<const std::byte>>;

/// The linker puts a library's variables among the program's if that names them, as with MPI_COMM_WORLD.
Places variables_of_libraries(const ProgramModule& program) {
  const auto value_of = [&](ElfW(Sxword) tag) -> std::uintptr_t {
    for (const ElfW(Dyn)* entry = program.dynamic; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
  };
  const auto address_of = [&](ElfW(Sxword) tag) {
    const std::uintptr_t value = value_of(tag);  // some loaders have added the base
    return value < program.base ? program.base + value : value;
  };
  const auto* const symbols = reinterpret_cast<const ElfW(Sym)*>(address_of(DT_SYMTAB));
  const std::span relocations(reinterpret_cast<const ElfW(Rela)*>(address_of(DT_RELA)),
                              value_of(DT_RELASZ) / sizeof(ElfW(Rela)));
  Places places;
  for (const ElfW(Rela) & relocation : relocations) {
    // Of all relocations, only a copy is made to the very place of its symbol.
    const ElfW(Sym)& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
    if (symbol.st_value == relocation.r_offset)
      places.emplace_back(reinterpret_cast<const std::byte*>(program.base + symbol.st_value), symbol.st_size);
  }
  // Some linkers also put the addresses of functions there, which the loader fills in at their first call.
  const std::span calls(reinterpret_cast<const ElfW(Rela)*>(address_of(DT_JMPREL)),
                        value_of(DT_PLTRELSZ) / sizeof(ElfW(Rela)));
  for (const ElfW(Rela) & call : calls) {
    const auto* const place = reinterpret_cast<const std::byte*>(program.base + call.r_offset);
    if (lies_within(globals_of_program(), place)) places.emplace_back(place, sizeof(void*));
  }
  return places;
}

/// `gaps` must be in rising order.
void add_around(const Places& gaps, Bytes area, std::vector<Bytes>& parts) {
  for (const std::span<const std::byte> gap : gaps) {
    if (!lies_within(area, gap.data())) continue;
    const auto before = static_cast<std::size_t>(gap.data() - area.data());
    if (before > 0) parts.push_back(area.first(before));
    area = area.subspan(std::min(area.size(), before + gap.size()));
  }
  if (!area.empty()) parts.push_back(area);
}

/// Null unless `address` lies in the program or a library.
const char* pointer_in_module(const char* address) {
  const char* pointer = nullptr;
  if (Dl_info module; dladdr(address, &module) != 0) std::memcpy(&pointer, address, sizeof pointer);
  return pointer;
}

const char* last_table_of_counts = nullptr;

const OwnVariables variables_of_program_memory([](OwnVariables::List& list) {
  list.add(last_table_of_counts);
});

}  // namespace

bool can_watch_variables() {
  return simwarp_asan_marker == nullptr && simwarp_gcov_marker == nullptr &&
         simwarp_llvm_coverage_marker == nullptr;
}

std::vector<Bytes> variables_of_program() {
  const ProgramModule program = program_module();
  static const Places& of_libraries = *new Places(variables_of_libraries(program));
  Places gaps = OwnVariables::of_this_thread().places;
  gaps.insert(gaps.end(), of_libraries.begin(), of_libraries.end());
  std::ranges::sort(gaps, {}, &std::span<const std::byte>::data);
  std::vector<Bytes> parts;
  add_around(gaps, globals_of_program(), parts);
  add_around(gaps, program.thread_locals, parts);
  return parts;
}

Bytes frames_above(const void* lowest) {
  constexpr std::uintptr_t gap_below_stack = std::uintptr_t{128} << 20;  // the least that Linux leaves
  const auto begin = reinterpret_cast<std::uintptr_t>(lowest);
  auto top = reinterpret_cast<std::uintptr_t>(simwarp_end_of_stack);
  // Another thread's stack ends in the C library's variables, so only its frames tell how far to go.
  if (top - begin > gap_below_stack) {
    top = begin;
    const auto raise_top = [](_Unwind_Context* frame, void* highest) {
      auto& so_far = *static_cast<std::uintptr_t*>(highest);
      so_far = std::max<std::uintptr_t>(so_far, _Unwind_GetCFA(frame));
      return _URC_NO_REASON;
    };
    _Unwind_Backtrace(raise_top, &top);
  }
  return {reinterpret_cast<std::byte*>(begin), top - begin};
}

// Such a block begins with its virtual table, and the counts follow. The table leads to the name of its type.
bool counts_owners(const std::byte* address) {
  constexpr std::size_t word = sizeof(void*);
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) % (2 * word);
  if (offset < word || !InputArena::contains(address)) return false;
  const char* table = nullptr;
  std::memcpy(&table, address - offset, word);
  if (table == nullptr) return false;
  if (table == last_table_of_counts) return true;
  const char* const type = pointer_in_module(table - word);
  const char* const name = type != nullptr ? pointer_in_module(type + word) : nullptr;
  if (Dl_info module; name == nullptr || dladdr(name, &module) == 0) return false;
  constexpr std::string_view mark = "_Sp_counted_";
  if (std::string_view(name, strnlen(name, 2 * mark.size())).find(mark) == std::string_view::npos)
    return false;
  last_table_of_counts = table;
  return true;
}

std::string describe_memory(const std::byte* address) {
  if (counts_owners(address)) return "the count of a shared_ptr that was made outside the LP";
  if (InputArena::contains(address)) {
    for (const InputArena::Used& shelf : InputArena::used()) {
      if (shelf.holds_statics && lies_within(shelf.bytes, address)) return "the contents of a static";
    }
    return "memory that was allocated before the run, such as input or the contents of a global";
  }
  const ProgramModule program = program_module();
  if (lies_within(program.thread_locals, address)) {
    const std::string name = symbol_at(address - program.thread_locals.data(), STT_TLS);
    return name.empty() ? "a thread_local variable" : "the thread_local variable `" + name + '`';
  }
  if (!lies_within(globals_of_program(), address))
    return "a local variable of the program that the model has captured";
  const std::string name = symbol_at(reinterpret_cast<std::uintptr_t>(address) - program.base, STT_OBJECT);
  return name.empty() ? "a global or static variable" : "the global or static variable `" + name + '`';
}

}  // namespace simwarp::detail
