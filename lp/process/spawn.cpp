#include <simwarp/detail/lp/process/spawn.hpp>

#include <simwarp/detail/lp/base/symbols.hpp>
#include <simwarp/detail/lp/base/type_registry.hpp>
#include <simwarp/detail/lp/process/annex.hpp>

#include <algorithm>
#include <cstring>

namespace simwarp::detail {
namespace {

/// "Shop::serve" for any part that a compiler has split that coroutine into, and "lambda in Shop::main".
std::string plain_name(std::string_view symbol) {
  if (symbol.empty()) return "spawned";
  std::size_t start = 0;  // after the return type of a template
  std::size_t end = 0;
  for (int depth = 0; end < symbol.size() && (symbol[end] != '(' || depth > 0); ++end) {
    depth += (symbol[end] == '<' ? 1 : 0) - (symbol[end] == '>' ? 1 : 0);
    if (symbol[end] == ' ' && depth == 0) start = end + 1;
  }
  const std::string_view name = symbol.substr(start, end - start);
  // GCC calls a closure {lambda()#1}, and Clang also $_0. One among the parameters does not count.
  const std::size_t closure = std::min(symbol.find("::{lambda"), symbol.find("::$_"));
  const std::string_view before = symbol.substr(0, closure);
  if (closure == std::string_view::npos ||
      std::ranges::count(before, '(') != std::ranges::count(before, ')') ||
      std::ranges::count(before, '<') != std::ranges::count(before, '>'))
    return name.starts_with("{lambda") || name.starts_with("$_") ? "lambda" : std::string(name);
  return "lambda in " + std::string(name.substr(0, closure - std::min(closure, start)));
}

}  // namespace

static_assert(sizeof(SpawnedTask) == sizeof(Promise<void>));

std::string Spawned::name() const {
  const Annex* const annex = Annex::find(*this);
  return annex != nullptr && annex->name ? *annex->name : name_of_function();
}

void Spawned::give_name(std::string_view name) {
  Annex::of(*this).name = std::make_unique<std::string>(name);
}

std::string Spawned::name_of_code(const void* address) {
  const std::string* name = nullptr;
  {
    const OutsideHeap outside;
    const auto [entry, is_new] = context.run->function_names.try_emplace(address);
    if (is_new) entry->second = plain_name(function_at(address));
    name = &entry->second;
  }
  return *name;
}

std::string Spawned::name_of_class(const std::type_info& type) { return plain_name(type_name(type)); }

// A frame begins with the addresses of the code that resumes it and that destroys it. Only the second stays
// when the coroutine has ended.
std::string SpawnedTask::name_of_function() const {
  const void* destroy = nullptr;
  std::memcpy(&destroy, frame() + sizeof(void*), sizeof destroy);
  return name_of_code(destroy);
}

std::byte* SpawnedTask::frame() const {
  Frame& promise = *reinterpret_cast<Frame*>(const_cast<SpawnedTask*>(this));
  return static_cast<std::byte*>(std::coroutine_handle<Frame>::from_promise(promise).address());
}

Ref<Process> SpawnedTask::start(std::string_view name, Task work, When when) {
  running_lp();
  SpawnedTask& task = in_frame_of(std::move(work));
  Ref<Process> process = task.hand_over();
  task.give_name(name);
  schedule(process, when);
  return process;
}

Ref<Process> SpawnedTask::place(When when) {
  Ref<Process> process = hand_over();
  schedule(process, when);
  return process;
}

void SpawnedTask::operator delete(SpawnedTask* process, std::destroying_delete_t) {
  if (!process->terminated()) Scheduler::terminate(*process);
  std::byte* const frame = process->frame();
  const auto bytes = static_cast<std::size_t>(static_cast<std::byte*>(process->resume_point_) - frame);
  process->~SpawnedTask();
  delete_bare(frame, bytes);
}

}  // namespace simwarp::detail
