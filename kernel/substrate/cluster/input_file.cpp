#include <simwarp/detail/kernel/substrate/cluster/input_file.hpp>

#include <simwarp/detail/kernel/substrate/cluster/agreement.hpp>
#include <simwarp/detail/kernel/substrate/cluster/communicator.hpp>
#include <simwarp/detail/kernel/substrate/cluster/opened_input.hpp>
#include <simwarp/detail/kernel/substrate/cluster/scratch_memory.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace simwarp {
namespace {

/// Collective over the first rank of each machine. Null where the copy cannot be written.
detail::File copy_to_machines(const Cluster& leaders, const detail::OpenedInput& original) {
  constexpr std::int64_t piece_bytes = 1 << 20;
  detail::File copy = detail::open_temporary_file();
  if (!detail::is_within_file_size_limit(static_cast<std::size_t>(original.size()))) copy.reset();
  std::string piece;
  for (std::int64_t offset = 0; offset < original.size(); offset += piece_bytes) {
    leaders.together([&] {
      piece.resize(static_cast<std::size_t>(std::min(piece_bytes, original.size() - offset)));
      if (leaders.rank() == 0) original.read(offset, piece);
    });
    if (leaders.size() > 1) detail::Communicator::of(leaders).broadcast(piece, 0);
    if (copy && pwrite(fileno(copy.get()), piece.data(), piece.size(), offset) != std::ssize(piece))
      copy.reset();
  }
  if (leaders.rank() == 0) original.require_unchanged();
  return copy;
}

}  // namespace

struct InputFile::Source {
  detail::OpenedInput input;
  bool is_copy = false;
};

InputFile::InputFile(const Cluster& cluster, const std::string& path) {
  const ScratchMemory scratch;
  cluster.together([&] { source_ = std::make_shared<Source>(Source{detail::OpenedInput(path)}); });
  source_->input.require_same_everywhere(cluster);
  const Cluster machine = detail::split_by_machine(cluster);
  const Cluster leaders = detail::split(cluster, machine.rank() == 0 ? 0 : 1);
  detail::File copy(nullptr, std::fclose);
  cluster.together([&] {
    if (machine.rank() == 0) copy = copy_to_machines(leaders, source_->input);
  });
  detail::FileLink link = copy ? detail::link_to(copy.get()) : detail::FileLink();
  machine.broadcast(link);
  cluster.together([&] {
    if (machine.rank() > 0) copy = detail::open_linked(link);
  });
  source_->is_copy = copy != nullptr;
  if (copy) source_->input.read_from(std::move(copy));
}

std::int64_t InputFile::size() const { return source_->input.size(); }

std::string InputFile::read(std::int64_t offset, std::int64_t bytes) const {
  const detail::OpenedInput& input = source_->input;
  if (offset < 0 || bytes < 0) input.refuse(fmt::format("it has no {} bytes at {}", bytes, offset));
  std::string text(static_cast<std::size_t>(std::clamp<std::int64_t>(size() - offset, 0, bytes)), '\0');
  input.read(offset, text);
  if (!source_->is_copy) input.require_unchanged();
  return text;
}

}  // namespace simwarp
