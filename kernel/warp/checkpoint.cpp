#include <simwarp/kernel/warp/checkpoint.hpp>

#include <simwarp/lp/errors.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace simwarp::detail {
namespace {

std::FILE* open_nameless_file() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "simwarp-XXXXXX";
  const int descriptor = error ? -1 : mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  unlink(path.c_str());
  return fdopen(descriptor, "w+b");
}

// Writing past this limit would end the process with a signal.
bool is_within_file_size_limit(std::size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && 2 * bytes + 4096 < limit.rlim_cur;
}

}  // namespace

// The LPs' spans with their bytes, an empty span, the number of messages, and each with its long payload.
bool Checkpoint::write(const Population& population) {
  if (!file_) file_.reset(open_nameless_file());
  if (!file_ || !is_within_file_size_limit(population.bytes())) return false;
  std::rewind(file_.get());
  const auto put = [&](const void* bytes, std::size_t size) { fwrite_unlocked(bytes, 1, size, file_.get()); };
  for (std::uint32_t slot = 0; slot < population.placement.size(); ++slot) {
    population.lp_in(slot).heap.for_each_span([&](Heap::Span span) {
      put(&span, sizeof span);
      put(span.begin, span.size);
    });
  }
  const Heap::Span last{};
  put(&last, sizeof last);
  const std::size_t messages = population.queue.size();
  put(&messages, sizeof messages);
  population.queue.visit_all([&](const Event& event) {
    put(&event, sizeof event);
    if (event.is_long()) put(event.long_payload.bytes, event.long_payload.size);
  });
  return std::fflush(file_.get()) == 0 && std::ferror(file_.get()) == 0;
}

void Checkpoint::read(Population& population) const {
  std::rewind(file_.get());
  const auto get = [&](void* bytes, std::size_t size) {
    if (fread_unlocked(bytes, 1, size, file_.get()) == size) return;
    population.abandon_lps();
    throw Error("the run's temporary file could not be read back");
  };
  for (Heap::Span span{}; get(&span, sizeof span), span.begin != nullptr;) get(span.begin, span.size);
  for (std::uint32_t slot = 0; slot < population.placement.size(); ++slot) {
    const Lp& lp = population.lp_in(slot);
    population.note_restored(lp);
    population.wakes.set(slot, lp.next_notice());
  }

  population.queue.clear();
  std::size_t messages = 0;
  get(&messages, sizeof messages);
  for (std::string payload; messages > 0; --messages) {
    Event event{};
    get(&event, sizeof event);
    if (event.is_long()) {
      payload.resize(event.long_payload.size);
      get(payload.data(), payload.size());
      event.set_payload(payload);
    }
    population.queue.push(event);
    population.queue.top();  // lets the calendar take shape while it fills
  }
}

}  // namespace simwarp::detail
