#include <simwarp/detail/kernel/checkpoint/manifest.hpp>

#include <simwarp/detail/lp/message/codec.hpp>

#include <fmt/format.h>

namespace simwarp::detail {
namespace {

std::string heading_of_manifest(std::string_view body) {
  return fmt::format("simwarp checkpoint {}\n{:016x}\n", checkpoint_format, ByteHash::of(body));
}

}  // namespace

std::optional<Manifest> Manifest::read(const Path& path) {
  const std::string bytes = read_whole_file(path);
  const std::string_view body =
      std::string_view(bytes).substr(std::min(heading_of_manifest({}).size(), bytes.size()));
  if (!bytes.starts_with(heading_of_manifest(body))) return std::nullopt;
  return decode<Manifest>(body);
}

// Only this build reads it, so the encoding of messages will do.
void Manifest::write(const Path& path) const {
  const std::string body = encode(*this);
  write_whole_file(path, heading_of_manifest(body) + body);
}

}  // namespace simwarp::detail
