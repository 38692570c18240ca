#include <simwarp/detail/kernel/substrate/system/code_map.hpp>

#include <dlfcn.h>
#include <link.h>
#include <ucontext.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace simwarp::detail {
namespace {

enum class CodeOwner : std::uint8_t { other, model, maths, cpp_runtime };

struct CodeRange {
  bool holds(std::uintptr_t address) const { return address - begin < size; }

  std::uintptr_t begin = 0;
  std::size_t size = 0;
  CodeOwner owner = CodeOwner::other;
};

struct CodeMap {
  CodeOwner owner_of(std::uintptr_t address) const {
    const auto range =
        std::ranges::find_if(ranges, [&](const CodeRange& each) { return each.holds(address); });
    return range == ranges.end() ? CodeOwner::other : range->owner;
  }

  std::array<CodeRange, 8> ranges;
  std::size_t used = 0;
  std::array<const void*, 8> string_functions{};
};

CodeMap code_map;

int add_code_ranges(dl_phdr_info* module, std::size_t /*size*/, void* /*unused*/) {
  const std::string_view name = module->dlpi_name;
  for (const ElfW(Phdr) & header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    if (header.p_type != PT_LOAD || (header.p_flags & PF_X) == 0) continue;
    CodeRange range{module->dlpi_addr + header.p_vaddr, header.p_memsz};
    if (name.empty() || range.holds(reinterpret_cast<std::uintptr_t>(&map_code)))
      range.owner = CodeOwner::model;
    if (name.find("/libm.so") != std::string_view::npos) range.owner = CodeOwner::maths;
    if (name.find("/libstdc++.so") != std::string_view::npos) range.owner = CodeOwner::cpp_runtime;
    if (range.owner != CodeOwner::other && code_map.used < code_map.ranges.size())
      code_map.ranges[code_map.used++] = range;
  }
  return 0;
}

struct Registers {
  std::uintptr_t instruction = 0;
  std::uintptr_t caller = 0;  // if the function has no frame
};

Registers registers_in([[maybe_unused]] const mcontext_t& machine, [[maybe_unused]] bool with_caller) {
#if defined(__x86_64__)
  return {static_cast<std::uintptr_t>(machine.gregs[REG_RIP]),
          with_caller ? *reinterpret_cast<const std::uintptr_t*>(machine.gregs[REG_RSP]) : 0};
#elif defined(__aarch64__)
  return {machine.pc, machine.regs[30]};
#else
  return {UINTPTR_MAX, 0};
#endif
}

}  // namespace

void map_code() {
  [[maybe_unused]] static const bool is_mapped = [] {
    dl_iterate_phdr(add_code_ranges, nullptr);
    constexpr std::array names{"memcpy", "memmove", "memset", "memcmp", "memchr", "strlen", "strcmp", "bcmp"};
    std::ranges::transform(names, code_map.string_functions.begin(),
                           [](const char* name) { return dlsym(RTLD_DEFAULT, name); });
    return true;
  }();
}

bool holds_no_lock(const void* machine, bool after_fault) {
  const mcontext_t& state = static_cast<const ucontext_t*>(machine)->uc_mcontext;
  const std::uintptr_t instruction = registers_in(state, false).instruction;
  const CodeOwner owner = code_map.owner_of(instruction);
  if (owner == CodeOwner::model || owner == CodeOwner::maths) return true;
  if (!after_fault) return false;
  if (owner == CodeOwner::cpp_runtime) return true;

  // What is left is safe if the model itself has called it: no function at all, or one like memcpy.
  const void* const function = _Unwind_FindEnclosingFunction(reinterpret_cast<void*>(instruction + 1));
  return (function == nullptr || std::ranges::count(code_map.string_functions, function) > 0) &&
         code_map.owner_of(registers_in(state, true).caller) != CodeOwner::other;
}

}  // namespace simwarp::detail
