// Gives the program the same addresses in every rank and every later job, so that an LP's bytes mean the
// same.
//
// Before main, a process that has other ranks or `--checkpoint` starts itself again without address
// randomisation, and with its environment padded so that the stack begins at one place.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace simwarp::detail {

/// Empty if the addresses are fixed.
std::string_view why_addresses_vary();

/// A part of the program, or of a library that it started with.
struct Segment {
  std::uintptr_t begin;
  std::uintptr_t end;
  std::uint32_t module;
  bool is_writable;
};

/// In rising order. Empty unless the addresses are fixed.
std::span<const Segment> startup_segments();

/// Of all the code in them, and of where the program lies.
std::uint64_t code_fingerprint();

/// Of where the libraries lie. The loader's own memory is among them, so even LD_LIBRARY_PATH shifts them.
std::uint64_t library_places_fingerprint();

/// Of the program's own code, wherever it lies.
std::uint64_t program_fingerprint();

}  // namespace simwarp::detail
