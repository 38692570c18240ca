// One finished run as one line of a journal: a checksum, a colon, and a CBOR map in hexadecimal.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/job.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace simwarp::detail {

struct JournalEntry {
  std::string scenario;
  std::uint64_t replication = 0;
  JobResult result;                   // only what does not depend on the ranks
  std::uint64_t build = 0;            // of the program that made it; 0 if that is not known
  std::uint64_t reports = 0;          // stands for the reports that its job was asked for
  std::uint64_t like_build = 0;       // another, in which this run had the very same record log
  std::int64_t piece_lines_size = 0;  // in bytes; they stand right before its own
};

/// Without a line end. Numbers come back exactly.
std::string to_journal_line(const JournalEntry& entry);

/// Nothing for a line that is torn or damaged.
std::optional<JournalEntry> from_journal_line(std::string_view line);

/// A piece of a run's earlier output, table or record log has one of these for the colon, and only bytes.
enum class PieceOf : char { output = '+', table = '*', records = '&' };
std::string to_piece_line(PieceOf kind, std::string_view piece);
std::optional<std::string> from_piece_line(PieceOf kind, std::string_view line);

/// Puts the checksum in front of the fields.
std::string sealed_journal_line(std::string_view fields);

}  // namespace simwarp::detail
