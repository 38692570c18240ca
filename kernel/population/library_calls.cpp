// These take the place of the library's functions for the whole process, and pass on every call that is not
// an LP's. Of an LP's calls:
//   - text for standard output or error is held until its step is committed;
//   - one that ends the program leaves the step instead, if that may yet be undone;
//   - any other is left undone if the run is watched, which voids the run.
#include <simwarp/detail/kernel/population/library_calls.hpp>

#include <simwarp/detail/kernel/population/last_words.hpp>
#include <simwarp/detail/kernel/population/step_guard.hpp>
#include <simwarp/detail/kernel/population/step_text.hpp>
#include <simwarp/detail/lp/base/own_variables.hpp>
#include <simwarp/detail/lp/memory/outside_observer.hpp>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <string>

namespace simwarp::detail {
namespace {

constexpr std::array<std::string_view, 32> call_names{
    "write",         "writev",           "pwrite",  "fwrite",   "fputs",          "puts",
    "fputc",         "fflush",           "perror",  "vfprintf", "__vfprintf_chk", "vdprintf",
    "fopen",         "fopen64",          "open",    "read",     "fread",          "fgets",
    "fgetc",         "__isoc99_vfscanf", "rand",    "random",   "srand",          "srandom",
    "drand48",       "lrand48",          "mrand48", "srand48",  "abort",          "exit",
    "__assert_fail", "fwrite_unlocked"};

std::array<std::atomic<void*>, call_names.size()> original_calls{};

struct CallName {
  consteval CallName(const char* name)
      : number(static_cast<std::size_t>(std::ranges::find(call_names, std::string_view(name)) -
                                        call_names.begin())) {
    static_cast<void>(call_names.at(number));
  }

  std::size_t number;
};

void* find_call(std::size_t number) {
  void* call = original_calls[number].load(std::memory_order_relaxed);
  if (call == nullptr) {
    call = dlsym(RTLD_NEXT, call_names[number].data());
    original_calls[number].store(call, std::memory_order_relaxed);
  }
  return call;
}

template <class Result, class... Arguments>
Result pass_on(CallName name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(find_call(name.number))(arguments...);
}

/// The files that the running step has opened. To read these leaves no trace outside it.
struct FilesOfStep {
  void add(int file) {
    if (!(step == context.lp->last_step)) *this = {context.lp->last_step};
    if (file >= 0) files[count++ % files.size()] = file + 1;
  }
  bool holds(int file) const {
    return step == context.lp->last_step && std::ranges::count(files, file + 1) > 0;
  }

  Key step{};
  std::array<int, 16> files{};
  std::size_t count = 0;
};

// Runs take turns, so one thread at a time uses these.
FilesOfStep files_of_step;
std::uint64_t void_drawings = 0;

const OwnVariables variables_of_library_calls([](OwnVariables::List& list) {
  list.add(original_calls, files_of_step, void_drawings);
});

/// Not within a ScratchMemory, which is for caches of input.
bool is_watched_lp() {
  return outside_observer != nullptr && is_code_of_lp() &&
         (context.heap != nullptr || context.run->system_allocator);
}

bool is_forbidden(const char* deed) { return is_watched_lp() && outside_observer->forbids(deed); }

/// Whether an LP's text has been dealt with here.
bool takes_text(int file, std::string_view text) {
  if (!is_code_of_lp()) return false;
  if (file != STDOUT_FILENO && file != STDERR_FILENO) return is_forbidden("writes to a file");
  hold_text(file == STDOUT_FILENO ? Outlet::Channel::output : Outlet::Channel::errors, text);
  return true;
}

bool takes_text(std::FILE* file, std::string_view text) {
  if (!is_code_of_lp()) return false;
  const int number = fileno(file);  // one in memory has none
  return number >= 0 && takes_text(number, text);
}

template <class File>
bool takes_formatted(File file, const char* format, std::va_list values, int& size) {
  if (!is_code_of_lp()) return false;
  const auto print_to = [&](std::span<char> room) {
    std::va_list copy;
    va_copy(copy, values);
    size = std::vsnprintf(room.data(), room.size(), format, copy);
    va_end(copy);
    return std::string_view(room.data(), static_cast<std::size_t>(std::max(size, 0)));
  };
  std::array<char, 256> line;
  if (const std::string_view text = print_to(line); text.size() < line.size()) return takes_text(file, text);
  std::string longer(static_cast<std::size_t>(size) + 1, '\0');
  return takes_text(file, print_to(longer));
}

int print_formatted(std::FILE* file, int checks, const char* format, std::va_list values) {
  if (int size = 0; takes_formatted(file, format, values, size)) return size;
  using Plain = int (*)(std::FILE*, const char*, std::va_list);
  using Checking = int (*)(std::FILE*, int, const char*, std::va_list);
  if (checks == 0)
    return reinterpret_cast<Plain>(find_call(CallName("vfprintf").number))(file, format, values);
  return reinterpret_cast<Checking>(find_call(CallName("__vfprintf_chk").number))(file, checks, format,
                                                                                  values);
}

bool is_reading_forbidden(int file) {
  return is_watched_lp() && file >= 0 && !files_of_step.holds(file) &&
         is_forbidden("reads on in a file that was opened before this step");
}

bool is_reading_forbidden(std::FILE* file) { return is_watched_lp() && is_reading_forbidden(fileno(file)); }

std::FILE* note_opened(std::FILE* file) {
  if (file != nullptr && is_watched_lp()) files_of_step.add(fileno(file));
  return file;
}

bool is_drawing_forbidden() { return is_forbidden("uses the C library's random generator, as rand() does"); }

/// 31 bits for a run that is void, so that its step comes to an end.
int void_drawing() { return static_cast<int>(scramble(++void_drawings) >> 33); }

/// Returns only if the program is indeed to end.
void before_abort() {
  if (context.lp == nullptr) return;
  StepGuard::consider_abort();
  show_last_lines();
}

void before_exit(int status) {
  if (context.lp == nullptr) return;
  StepGuard::consider_exit();
  say_last_words(
      [status] { return context.lp->whereabouts() + ": it called exit(" + std::to_string(status) + ")"; });
}

}  // namespace

void find_library_calls() {
  for (std::size_t number = 0; number < call_names.size(); ++number) find_call(number);
}

// The assembler names keep these apart from the library's declarations. A program's own function of such a
// name takes precedence.
#define SIMWARP_REPLACES(name, Result, parameters)            \
  extern "C" Result simwarp_##name parameters __asm__(#name); \
  extern "C" [[gnu::weak, gnu::used]] Result simwarp_##name parameters

// For a function whose last named parameter is `format`.
#define SIMWARP_WITH_VALUES(call) \
  std::va_list values;            \
  va_start(values, format);       \
  const int result = call;        \
  va_end(values);                 \
  return result

SIMWARP_REPLACES(write, ssize_t, (int file, const char* bytes, std::size_t size)) {
  return takes_text(file, {bytes, size}) ? static_cast<ssize_t>(size)
                                         : pass_on<ssize_t>("write", file, bytes, size);
}

SIMWARP_REPLACES(writev, ssize_t, (int file, const iovec* parts, int count)) {
  if (!takes_text(file, {})) return pass_on<ssize_t>("writev", file, parts, count);
  std::size_t size = 0;
  for (const iovec& part : std::span(parts, static_cast<std::size_t>(count))) {
    takes_text(file, {static_cast<const char*>(part.iov_base), part.iov_len});
    size += part.iov_len;
  }
  return static_cast<ssize_t>(size);
}

SIMWARP_REPLACES(pwrite, ssize_t, (int file, const char* bytes, std::size_t size, off_t offset)) {
  return takes_text(file, {bytes, size}) ? static_cast<ssize_t>(size)
                                         : pass_on<ssize_t>("pwrite", file, bytes, size, offset);
}

SIMWARP_REPLACES(fwrite, std::size_t,
                 (const char* bytes, std::size_t size, std::size_t count, std::FILE* file)) {
  return takes_text(file, {bytes, size * count}) ? count
                                                 : pass_on<std::size_t>("fwrite", bytes, size, count, file);
}

SIMWARP_REPLACES(fwrite_unlocked, std::size_t,
                 (const char* bytes, std::size_t size, std::size_t count, std::FILE* file)) {
  return takes_text(file, {bytes, size * count})
             ? count
             : pass_on<std::size_t>("fwrite_unlocked", bytes, size, count, file);
}

SIMWARP_REPLACES(fputs, int, (const char* text, std::FILE* file)) {
  return takes_text(file, text) ? 1 : pass_on<int>("fputs", text, file);
}

SIMWARP_REPLACES(puts, int, (const char* text)) {
  return takes_text(stdout, text) && takes_text(stdout, "\n") ? 1 : pass_on<int>("puts", text);
}

SIMWARP_REPLACES(fputc, int, (int letter, std::FILE* file)) {
  const auto byte = static_cast<char>(letter);
  return takes_text(file, {&byte, 1}) ? static_cast<unsigned char>(letter)
                                      : pass_on<int>("fputc", letter, file);
}

SIMWARP_REPLACES(putc, int, (int letter, std::FILE* file)) { return simwarp_fputc(letter, file); }

SIMWARP_REPLACES(putchar, int, (int letter)) { return simwarp_fputc(letter, stdout); }

SIMWARP_REPLACES(fflush, int, (std::FILE * file)) {
  return is_code_of_lp() && (file == stdout || file == stderr) ? 0 : pass_on<int>("fflush", file);
}

SIMWARP_REPLACES(perror, void, (const char* text)) {
  if (!is_code_of_lp()) return pass_on<void>("perror", text);
  const char* const reason = std::strerror(errno);
  takes_text(STDERR_FILENO,
             (text != nullptr && *text != '\0' ? std::string(text) + ": " : "") + reason + '\n');
}

SIMWARP_REPLACES(vfprintf, int, (std::FILE * file, const char* format, std::va_list values)) {
  return print_formatted(file, 0, format, values);
}

SIMWARP_REPLACES(vprintf, int, (const char* format, std::va_list values)) {
  return print_formatted(stdout, 0, format, values);
}

SIMWARP_REPLACES(fprintf, int, (std::FILE * file, const char* format, ...)) {
  SIMWARP_WITH_VALUES(print_formatted(file, 0, format, values));
}

SIMWARP_REPLACES(printf, int, (const char* format, ...)) {
  SIMWARP_WITH_VALUES(print_formatted(stdout, 0, format, values));
}

// What the last four become under _FORTIFY_SOURCE.
SIMWARP_REPLACES(__vfprintf_chk, int,
                 (std::FILE * file, int checks, const char* format, std::va_list values)) {
  return print_formatted(file, checks, format, values);
}

SIMWARP_REPLACES(__vprintf_chk, int, (int checks, const char* format, std::va_list values)) {
  return print_formatted(stdout, checks, format, values);
}

SIMWARP_REPLACES(__fprintf_chk, int, (std::FILE * file, int checks, const char* format, ...)) {
  SIMWARP_WITH_VALUES(print_formatted(file, checks, format, values));
}

SIMWARP_REPLACES(__printf_chk, int, (int checks, const char* format, ...)) {
  SIMWARP_WITH_VALUES(print_formatted(stdout, checks, format, values));
}

SIMWARP_REPLACES(vdprintf, int, (int file, const char* format, std::va_list values)) {
  if (int size = 0; takes_formatted(file, format, values, size)) return size;
  using Call = int (*)(int, const char*, std::va_list);
  return reinterpret_cast<Call>(find_call(CallName("vdprintf").number))(file, format, values);
}

SIMWARP_REPLACES(dprintf, int, (int file, const char* format, ...)) {
  SIMWARP_WITH_VALUES(simwarp_vdprintf(file, format, values));
}

SIMWARP_REPLACES(fopen, std::FILE*, (const char* path, const char* mode)) {
  return note_opened(pass_on<std::FILE*>("fopen", path, mode));
}

SIMWARP_REPLACES(fopen64, std::FILE*, (const char* path, const char* mode)) {
  return note_opened(pass_on<std::FILE*>("fopen64", path, mode));
}

SIMWARP_REPLACES(open, int, (const char* path, int flags, ...)) {
  std::va_list rest;
  va_start(rest, flags);
  const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  using Call = int (*)(const char*, int, ...);
  const int file = reinterpret_cast<Call>(find_call(CallName("open").number))(path, flags, mode);
  if (is_watched_lp()) files_of_step.add(file);
  return file;
}

SIMWARP_REPLACES(read, ssize_t, (int file, void* bytes, std::size_t size)) {
  return is_reading_forbidden(file) ? 0 : pass_on<ssize_t>("read", file, bytes, size);
}

SIMWARP_REPLACES(fread, std::size_t, (void* bytes, std::size_t size, std::size_t count, std::FILE* file)) {
  return is_reading_forbidden(file) ? 0 : pass_on<std::size_t>("fread", bytes, size, count, file);
}

SIMWARP_REPLACES(fgets, char*, (char* text, int size, std::FILE* file)) {
  return is_reading_forbidden(file) ? nullptr : pass_on<char*>("fgets", text, size, file);
}

SIMWARP_REPLACES(fgetc, int, (std::FILE * file)) {
  return is_reading_forbidden(file) ? EOF : pass_on<int>("fgetc", file);
}

SIMWARP_REPLACES(getc, int, (std::FILE * file)) { return simwarp_fgetc(file); }

SIMWARP_REPLACES(__isoc99_vfscanf, int, (std::FILE * file, const char* format, std::va_list values)) {
  using Call = int (*)(std::FILE*, const char*, std::va_list);
  if (is_reading_forbidden(file)) return EOF;
  return reinterpret_cast<Call>(find_call(CallName("__isoc99_vfscanf").number))(file, format, values);
}

SIMWARP_REPLACES(__isoc99_fscanf, int, (std::FILE * file, const char* format, ...)) {
  SIMWARP_WITH_VALUES(simwarp___isoc99_vfscanf(file, format, values));
}

SIMWARP_REPLACES(rand, int, ()) { return is_drawing_forbidden() ? void_drawing() : pass_on<int>("rand"); }

SIMWARP_REPLACES(random, long, ()) {
  return is_drawing_forbidden() ? void_drawing() : pass_on<long>("random");
}

SIMWARP_REPLACES(lrand48, long, ()) {
  return is_drawing_forbidden() ? void_drawing() : pass_on<long>("lrand48");
}

SIMWARP_REPLACES(mrand48, long, ()) {
  return is_drawing_forbidden() ? void_drawing() : pass_on<long>("mrand48");
}

SIMWARP_REPLACES(drand48, double, ()) {
  return is_drawing_forbidden() ? void_drawing() * 0x1p-31 : pass_on<double>("drand48");
}

SIMWARP_REPLACES(srand, void, (unsigned seed)) {
  if (!is_drawing_forbidden()) pass_on<void>("srand", seed);
}

SIMWARP_REPLACES(srandom, void, (unsigned seed)) {
  if (!is_drawing_forbidden()) pass_on<void>("srandom", seed);
}

SIMWARP_REPLACES(srand48, void, (long seed)) {
  if (!is_drawing_forbidden()) pass_on<void>("srand48", seed);
}

SIMWARP_REPLACES(abort, void, ()) {
  before_abort();
  pass_on<void>("abort");
}

SIMWARP_REPLACES(exit, void, (int status)) {
  before_exit(status);
  context.lp = nullptr;  // what runs at exit is no part of the step
  context.heap = nullptr;
  pass_on<void>("exit", status);
}

SIMWARP_REPLACES(__assert_fail, void,
                 (const char* condition, const char* file, unsigned line, const char* function)) {
  if (is_code_of_lp()) {
    // The text must stay with the step, which may be undone, or committed as an error.
    std::array<char, 1024> text{};
    std::snprintf(text.data(), text.size(), "%s:%u: %s: Assertion `%s' failed.\n", file, line, function,
                  condition);
    hold_text(Outlet::Channel::errors, text.data());
    simwarp_abort();
  }
  before_abort();
  pass_on<void>("__assert_fail", condition, file, line, function);
}

#undef SIMWARP_REPLACES
#undef SIMWARP_WITH_VALUES

}  // namespace simwarp::detail
