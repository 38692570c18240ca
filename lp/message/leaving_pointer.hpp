// A message or record whose type can hold a pointer, and which may thus point into its LP.
#pragma once

#include <simwarp/detail/lp/memory/outside_observer.hpp>
#include <simwarp/detail/lp/memory/region.hpp>

#include <cstddef>
#include <cstring>

namespace simwarp::detail {

template <class Value>
void note_leaving_pointers(const Value& value) {
  if (outside_observer == nullptr) return;
  for (std::size_t offset = 0; offset + sizeof(void*) <= sizeof(Value); offset += alignof(Value)) {
    const void* word = nullptr;
    std::memcpy(&word, reinterpret_cast<const std::byte*>(&value) + offset, sizeof word);
    if (Region::contains(word)) outside_observer->forbids("sends or records a pointer into an LP");
  }
}

}  // namespace simwarp::detail
