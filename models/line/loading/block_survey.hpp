// Reads one block of a station table, and finds the runs in it that can be folded.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "models/line/layout/station_scale.hpp"
#include "models/line/loading/outline.hpp"

namespace simwarp::line {

/// The same for all spellings that may stand for one name.
std::uint64_t key_of_name(std::string_view name);
void add_keys_of(const std::vector<Term>& terms, std::vector<std::uint64_t>& keys);

/// What all blocks of a rank share.
struct SurveyContext {
  FoldedText table;
  Plant study;          // only its products and its route file
  std::string changes;  // in lower case; a station whose name is part of it stays
  Files files = Files::only_plain_ones();
};

class BlockSurvey {
 public:
  enum class Outcome : std::uint8_t { read, ends_in_quotes, unreadable };

  BlockSurvey(SurveyContext& context, std::int64_t first_byte, std::int64_t end_byte);

  /// `named` has the keys of the stations that must stay, in rising order.
  void add_to(Outline::Part& part, const std::vector<std::uint64_t>& named) const;

  struct Row {
    std::uint64_t name;
    double capacity, failures_per_hour;
    std::uint32_t end;  // in the block's text
    std::uint32_t number;
    std::uint32_t machines, start_with;
    FailureClock clock;
    bool is_plain;       // it needs no more than to be counted, unless another names it
    bool is_like_above;  // to the Flow
    bool is_random;
    StationScale scale;
  };

  std::int64_t begin, end;
  Outcome outcome = Outcome::unreadable;
  Table::Marks marks;
  std::size_t filled_rows = 0, cells = 0;
  std::vector<Row> stations;
  std::vector<std::uint64_t> names_used;

 private:
  void read(SurveyContext& context);
  Fold fold_of(std::span<const Row> rows, std::uint32_t from, std::string_view text) const;
  std::string text() const;

  const FoldedText& table_;
  std::uint32_t all_rows_ = 0;
};

}  // namespace simwarp::line
