// The names of the program's functions and variables, from its table of symbols.
#pragma once

#include <cstdint>
#include <string>

namespace simwarp::detail {

/// Of the symbol of that ELF type which covers `value`. Empty if the file is stripped.
std::string symbol_at(std::uintptr_t value, unsigned char type, const char* path = "/proc/self/exe");

/// The same for the code at an address, in the program or a library.
std::string function_at(const void* address);

}  // namespace simwarp::detail
