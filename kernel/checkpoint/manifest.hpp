// What a checkpoint consists of. Its manifest is written last, so one that has a manifest is whole.
#pragma once

#include <simwarp/detail/kernel/checkpoint/disk.hpp>
#include <simwarp/detail/lp/event/event.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace simwarp::detail {

inline constexpr int checkpoint_format = 1;

/// The start of a file, and the checksum of that.
struct Prefix {
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;

  friend bool operator==(const Prefix&, const Prefix&) = default;
};

struct Manifest {
  /// The file of one rank.
  struct Part {
    Prefix content;
    std::uint32_t first_lp = 0;
    std::uint32_t last_lp = 0;
  };

  /// A zone outside the LPs that one of them points into.
  struct Need {
    std::uint32_t zone = 0;
    std::uint32_t lp = 0;
    std::uint64_t fingerprint = 0;
  };

  /// Nothing if the file is missing, altered or of another format.
  static std::optional<Manifest> read(const Path& path);

  /// Throws Error.
  void write(const Path& path) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& input& number& time& reported_until& steps& top& output& parts& needs& builders_of_statics&
        model;
  }

  std::uint64_t input = 0;  // stands for the build, the flags, the files and the run
  std::uint64_t number = 0;
  Time time = 0;  // every step up to it has been taken, and none after
  Stamp reported_until;
  std::uint64_t steps = 0;
  std::uint64_t top = 0;  // of the region
  Prefix output;          // of the run's log, with the effects before `reported_until`
  std::vector<Part> parts;
  std::vector<Need> needs;
  std::vector<std::uint32_t> builders_of_statics;  // LPs, in the order in which their constructors did so
  std::uint64_t model = 0;                         // stands for what the kernel knows of it, but for its end
};

}  // namespace simwarp::detail
