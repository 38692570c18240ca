#include "models/line/loading/survey.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "models/line/loading/block_survey.hpp"
#include "models/line/loading/table_facts.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

constexpr std::int64_t block_bytes = 64 << 10;
constexpr std::int64_t longest_row = 16 * limits::value_bytes;

using Keys = std::vector<std::uint64_t>;

Keys sorted_union(const std::vector<Keys>& lists) {
  Keys all;
  for (const Keys& list : lists) all.insert(all.end(), list.begin(), list.end());
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

/// What a rank has found in its blocks.
struct Tally {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& marks& quoted_borders& is_readable& rows& cells;
  }

  void add(const Tally& other) {
    marks |= other.marks;
    quoted_borders.insert(quoted_borders.end(), other.quoted_borders.begin(), other.quoted_borders.end());
    is_readable = is_readable && other.is_readable;
    rows += other.rows;
    cells += other.cells;
  }

  Table::Marks marks;
  std::vector<std::int64_t> quoted_borders;
  bool is_readable = true;
  std::size_t rows = 0, cells = 0;
};

/// The blocks go by the size of the file alone, so the outline is the same on any number of ranks.
class Surveyor {
 public:
  Surveyor(const Cluster& cluster, const InputFile& file, TableFacts facts, std::string_view changes)
      : cluster_(cluster), facts_(std::move(facts)), blocks_(file.size() / block_bytes) {
    context_.changes = lower(changes);
    table_.file = &file;
    table_.path = facts_.path;
    context_.study.route_file = facts_.route_file;
    for (const std::string& name : facts_.products) context_.study.products.push_back({.name = name});
  }

  /// Collective. Null if it would not pay. Throws InputError.
  std::unique_ptr<Outline> outline() {
    bool pays = false;
    cluster_.together([&] { pays = cluster_.rank() == 0 && read_head() && sample_folds_well(); });
    cluster_.broadcast(pays);
    if (!pays) return nullptr;
    cluster_.broadcast(table_.head);
    cluster_.broadcast(table_.form);
    if (!survey_blocks()) return nullptr;
    const Keys named = names_that_stay();
    Outline::Part own;
    std::uint64_t fingerprint = 0;
    cluster_.together([&] {
      for (const auto& [number, block] : own_) block.add_to(own, named);
      if (cluster_.rank() == 0) fingerprint = fingerprint_of(*table_.file, facts_.fingerprint);
    });
    cluster_.broadcast(fingerprint);
    return std::make_unique<Outline>(Outline{table_, cluster_.gather_all(own), fingerprint});
  }

 private:
  /// A block begins with a line.
  std::int64_t border(std::int64_t block) const {
    if (block == 0 || block == blocks_) return block == 0 ? 0 : table_.file->size();
    constexpr std::int64_t step = 256;
    for (std::int64_t at = block * block_bytes; at < block * block_bytes + longest_row; at += step) {
      const std::string text = table_.file->read(at, step);
      if (const std::size_t end = text.find('\n'); end != std::string::npos || std::ssize(text) < step)
        return at + (end != std::string::npos ? static_cast<std::int64_t>(end) + 1 : std::ssize(text));
    }
    refuse("a line is too long");
  }

  bool read_head() {
    std::string text = table_.file->read(0, longest_row + 3);
    const std::size_t mark = drop_byte_order_mark(text);
    const HeaderPlace place = table_.form.place = find_header(text);
    const std::vector<std::uint32_t> ends = Table::preview_row_ends(text, place.separator);
    if (place.known_columns == 0 || ends.size() < place.row + 3) return false;
    table_.head = text.substr(0, ends[place.row + 1]);
    table_.form.notation = Table::preview(text, place.separator).notation();
    return ends[place.row + 2] + mark <= block_bytes;
  }

  bool sample_folds_well() {
    constexpr std::int64_t samples = 6;
    std::size_t rows = 0;
    std::size_t folded = 0;
    Table::Marks marks;
    for (std::int64_t sample = 0; sample < samples; ++sample) {
      const std::int64_t number = (2 * sample + 1) * blocks_ / (2 * samples);
      const BlockSurvey block(context_, border(number), border(number + 1));
      Outline::Part part;
      block.add_to(part, sorted_union({block.names_used}));
      for (const Outline::Gap& gap : part.gaps) folded += gap.fold.count;
      rows += block.stations.size();
      marks |= block.marks;
    }
    table_.form.notation = notation_for(marks, table_.form.place.separator);
    const bool is_far_too_long =
        rows * static_cast<std::size_t>(blocks_) / samples > limits::stations / 4 * 5;
    return 2 * folded > rows && !is_far_too_long;
  }

  Tally survey_own_blocks() {
    const auto first_of = [&](int rank) { return blocks_ * rank / cluster_.size(); };
    Tally tally;
    for (std::int64_t number = first_of(cluster_.rank()); number < first_of(cluster_.rank() + 1); ++number) {
      std::int64_t next = number + 1;
      while (quoted_borders_.contains(next)) ++next;
      if (quoted_borders_.contains(number) || (own_.contains(number) && own_.at(number).end != border(next)))
        own_.erase(number);
      if (quoted_borders_.contains(number)) continue;
      const BlockSurvey& block =
          own_.try_emplace(number, context_, border(number), border(next)).first->second;
      tally.add(
          {block.marks, {}, block.outcome == BlockSurvey::Outcome::read, block.filled_rows, block.cells});
      if (block.outcome == BlockSurvey::Outcome::ends_in_quotes && next < blocks_)
        tally.quoted_borders.push_back(next);
    }
    return tally;
  }

  // Neither where rows begin nor which decimal mark holds is known before all is read. So it guesses, and
  // reads again where that was wrong.
  bool survey_blocks() {
    constexpr int most_rounds = 16;
    for (int round = 0; round < most_rounds; ++round) {
      Tally own;
      cluster_.together([&] { own = survey_own_blocks(); });
      Tally all;
      for (const Tally& each : cluster_.gather_all(own)) all.add(each);
      quoted_borders_.insert(all.quoted_borders.begin(), all.quoted_borders.end());
      if (!all.quoted_borders.empty()) continue;
      const Notation notation = notation_for(all.marks, table_.form.place.separator);
      if (std::exchange(table_.form.notation, notation) == notation)
        return all.is_readable && all.rows <= limits::stations + table_.form.place.row + 2 &&
               all.cells <= limits::station_cells;
      own_.clear();
    }
    return false;
  }

  /// Those that are used elsewhere, and those that several stations have. Each rank looks for twins among its
  /// share of the keys.
  Keys names_that_stay() const {
    std::vector<Keys> used{cluster_.rank() == 0 ? facts_.names_used : Keys()};
    std::vector<Keys> for_each(static_cast<std::size_t>(cluster_.size()));
    for (const auto& [number, block] : own_) {
      used.push_back(block.names_used);
      for (const BlockSurvey::Row& row : block.stations)
        for_each[row.name % for_each.size()].push_back(row.name);
    }
    Keys keys;
    for (const Keys& sent : cluster_.exchange(for_each)) keys.insert(keys.end(), sent.begin(), sent.end());
    std::ranges::sort(keys);
    Keys& twins = used.emplace_back();
    for (auto key = keys.begin(); (key = std::adjacent_find(key, keys.end())) != keys.end(); ++key)
      twins.push_back(*key);
    return sorted_union(cluster_.gather_all(sorted_union(used)));
  }

  const Cluster& cluster_;
  const TableFacts facts_;
  const std::int64_t blocks_;
  SurveyContext context_;
  FoldedText& table_ = context_.table;
  std::set<std::int64_t> quoted_borders_;
  std::map<std::int64_t, BlockSurvey> own_;
};

}  // namespace

void Survey::make(const Cluster& cluster, const std::string& plant_file, std::string_view changes) {
  const ScratchMemory scratch;
  TableFacts facts;
  cluster.together([&] {
    if (cluster.rank() == 0) facts = facts_of_table(plant_file);
  });
  cluster.broadcast(facts);
  if (facts.path.empty()) return;
  try {
    file_.emplace(cluster, facts.path);
    outline_ = Surveyor(cluster, *file_, std::move(facts), changes).outline();
  } catch (const InputError&) {  // loading it whole gives the better message
  }
  if (!outline_) file_.reset();
}

}  // namespace simwarp::line
