// Where the program keeps what lies outside all LPs, and what it calls the things there.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace simwarp::detail {

using Bytes = std::span<std::byte>;

/// False where a tool forbids reading between variables, or keeps counters among them.
bool can_watch_variables();

/// The program's globals and statics, and this thread's thread_locals. Those of simwarp and of shared
/// libraries are left out.
std::vector<Bytes> variables_of_program();

/// This thread's frames from `lowest` up.
Bytes frames_above(const void* lowest);

/// Whether the byte is part of the counts that copies of a shared_ptr keep.
bool counts_owners(const std::byte* address);

/// Such as "the variable `next_id`", as far as the program's symbols tell.
std::string describe_memory(const std::byte* address);

}  // namespace simwarp::detail
