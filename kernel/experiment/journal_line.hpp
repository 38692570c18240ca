// One finished run as one line of a journal: a checksum, then fields with a space before each.
#pragma once

#include <simwarp/kernel/experiment/job.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace simwarp::detail {

struct JournalEntry {
  std::string scenario;
  std::uint64_t replication = 0;
  JobResult result;  // only what does not depend on the ranks
};

/// Without a line end. Numbers come back exactly.
std::string to_journal_line(const JournalEntry& entry);

/// Nothing for a line that is torn or damaged.
std::optional<JournalEntry> from_journal_line(std::string_view line);

/// Puts the checksum in front of the fields.
std::string sealed_journal_line(std::string_view fields);

}  // namespace simwarp::detail
