#include <simwarp/detail/kernel/substrate/system/zones.hpp>

#include <simwarp/detail/kernel/substrate/system/fixed_addresses.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/memory/routing.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace simwarp::detail {
namespace {

std::uintptr_t number_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

std::size_t zone_of_segment(const Segment& segment) {
  if (!segment.is_writable) return segment.module == 0 ? Zones::code : Zones::libraries;
  return std::min<std::size_t>(Zones::first_variables + segment.module, Zones::first_shelf - 1);
}

std::size_t zone_of_static(const LateStatic& late) {
  for (const Segment& segment : startup_segments()) {
    if (number_of(late.guard) - segment.begin < segment.end - segment.begin) return zone_of_segment(segment);
  }
  return Zones::elsewhere;
}

}  // namespace

Zones::Fingerprints Zones::fingerprints() {
  Fingerprints all{};
  for (const LateStatic& late : late_statics()) all[zone_of_static(late)] += scramble(number_of(late.guard));
  all[code] = code_fingerprint();
  all[libraries] = library_places_fingerprint();
  all[stack] = number_of(InputArena::stack_boundary());
  for (std::size_t shelf = 0; shelf < InputArena::shelves; ++shelf)
    all[first_shelf + shelf] = InputArena::fingerprint(shelf);
  return all;
}

Zones::Set Zones::built_by_steps() {
  Set zones;
  for (const LateStatic& late : late_statics()) {
    if (!late.constructor) zones.set(zone_of_static(late));
  }
  return zones;
}

std::string Zones::describe(std::size_t zone) {
  if (zone == code) return "code, and the program or its libraries differ";
  if (zone == libraries)
    return "a shared library, which lies elsewhere under another LD_LIBRARY_PATH or ulimit -s";
  if (zone == stack) return "a local variable of the program, whose stack differs";
  if (zone == elsewhere)
    return "memory from malloc, mmap or another thread, or of a static that a step was the first to reach";
  if (holds_variables(zone))
    return "a global or a static, and some static is built only when an LP reaches it";
  return "input that the program does not always allocate alike";
}

std::vector<PointerScan::Range> PointerScan::read_mappings() {
  std::vector<Range> ranges;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    char* rest = nullptr;
    const std::uintptr_t begin = std::strtoull(line.c_str(), &rest, 16);
    const std::uintptr_t end = std::strtoull(rest + 1, &rest, 16);
    if (rest[1] == 'r')
      ranges.push_back({begin, end, line.ends_with("[stack]") ? Zones::stack : Zones::elsewhere});
  }
  if (ranges.empty()) throw Error("/proc/self/maps cannot be read");
  return ranges;
}

PointerScan::PointerScan() : boundary_(number_of(InputArena::stack_boundary())) {
  static const std::vector<Range> first_mappings = read_mappings();
  lowest_ = first_mappings.front().begin;
  for (const Segment& segment : startup_segments())
    known_.push_back({segment.begin, segment.end, zone_of_segment(segment)});
  known_.push_back({number_of(&context), number_of(&context + 1), stale});

  // No frame of a step outlasts it, so nothing below the program's own frames can be in use.
  if (const Range* stack = find(first_mappings, boundary_); stack != nullptr && stack->zone == Zones::stack) {
    known_.push_back({stack->begin, boundary_, stale});
    known_.push_back({boundary_, stack->end, Zones::stack});
  }
  std::ranges::sort(known_, {}, &Range::begin);
}

const PointerScan::Range* PointerScan::find(const std::vector<Range>& ranges, std::uintptr_t address) {
  const auto after = std::ranges::upper_bound(ranges, address, {}, &Range::begin);
  return after != ranges.begin() && address < after[-1].end ? &after[-1] : nullptr;
}

std::size_t PointerScan::zone_of_unknown(const void* address) {
  if (InputArena::contains(address)) {
    const std::size_t shelf = InputArena::shelf_of(address);
    return shelf == InputArena::late_lane ? Zones::elsewhere : Zones::first_shelf + shelf;
  }
  if (RunArena::contains(address)) return stale;
  if (mapped_.empty()) mapped_ = read_mappings();
  const Range* mapped = find(mapped_, number_of(address));
  if (mapped == nullptr) return stale;
  const bool is_below_program = mapped->zone == Zones::stack && number_of(address) < boundary_;
  return is_below_program ? stale : Zones::elsewhere;
}

void PointerScan::scan(const void* bytes, std::size_t size, Zones::Set& zones) {
  constexpr std::uintptr_t end_of_addresses = std::uintptr_t{1} << 48;
  const std::uintptr_t lowest = lowest_;
  const std::uintptr_t extent = end_of_addresses - lowest;
  const Range* last = &known_.front();  // most pointers that leave an LP are to the program's own code
  for (std::size_t offset = 0; offset + sizeof(void*) <= size; offset += sizeof(void*)) {
    const void* address = nullptr;
    std::memcpy(&address, static_cast<const char*>(bytes) + offset, sizeof address);
    const std::uintptr_t number = number_of(address);
    // One branch, as the kinds of words follow each other at random.
    if ((int{number - lowest >= extent} | int{Region::contains(address)}) != 0) continue;
    std::size_t zone = last->zone;
    if (number - last->begin >= last->end - last->begin) {
      const Range* known = find(known_, number);
      last = known != nullptr ? known : last;
      zone = known != nullptr ? known->zone : zone_of_unknown(address);
    }
    if (zone != stale) zones[zone] = true;
    if (zone > Zones::first_variables && zone < Zones::first_shelf) zones[Zones::libraries] = true;
  }
}

void PointerScan::scan(const Lp& lp, std::span<const Event* const> messages, Zones::Set& zones) {
  for (const Event* message : messages) scan(message->payload().data(), message->payload().size(), zones);
  lp.heap.for_each_span([&](Heap::Span span) { scan(span.begin, span.size, zones); });
}

}  // namespace simwarp::detail
