#include <simwarp/detail/kernel/frontend/experiment/journal_line.hpp>

#include <simwarp/detail/kernel/frontend/experiment/journal_migrations.hpp>
#include <simwarp/detail/lp/base/hash.hpp>

#include <fmt/format.h>
#include <boost/algorithm/hex.hpp>
#include <nlohmann/json.hpp>

namespace simwarp::detail {
namespace {

using Document = nlohmann::json;

constexpr std::size_t checksum_digits = 16;

std::string journal_checksum(std::string_view fields) { return fmt::format("{:016x}", fold_text(0, fields)); }

// What a model prints need not be UTF-8.
Document as_bytes(const std::string& text) { return Document::binary({text.begin(), text.end()}); }

std::string as_text(const Document& bytes) { return {bytes.get_binary().begin(), bytes.get_binary().end()}; }

JournalEntry entry_in(const Document& document) {
  JournalEntry entry{as_text(document.at("scenario")), document.at("replication"), {}, document.at("build")};
  Results& results = entry.result.results;
  document.at("ending").get_to(results.ending);
  document.at("end_time").get_to(results.end_time);
  document.at("digest").get_to(results.digest);
  document.at("events").get_to(results.events_committed);
  document.at("dropped").get_to(results.dropped_messages);
  document.at("lps").get_to(results.lps);
  document.at("waiting").get_to(results.waiting_mains);
  document.at("values").get_to(entry.result.figures.values);
  for (const Document& name : document.at("names"))
    entry.result.figures.names.push_back({as_text(name.at(0)), as_text(name.at(1))});
  for (const Document& warning : document.at("warnings")) results.warnings.push_back(as_text(warning));
  document.at("output_lines").get_to(entry.piece_lines_size);
  entry.result.output = as_text(document.at("output"));
  entry.result.fault.text = as_text(document.at("deadlock"));
  results.waiting_processes = document.value("waiting_processes", std::vector<LpId>());
  entry.reports = document.value("reports", std::uint64_t{0});
  if (const auto found = document.find("records"); found != document.end()) {
    entry.result.records = {found->at("takers"), found->at("types"), found->at("checksum"),
                            found->at("watched")};
    found->at("measured").get_to(entry.result.is_measured);
    found->at("like_build").get_to(entry.like_build);
  }
  return entry;
}

bool is_piece(PieceOf kind, std::string_view fields) { return fields.starts_with(static_cast<char>(kind)); }

std::optional<JournalEntry> from_fields(std::string_view fields) {
  for (const PieceOf kind : {PieceOf::output, PieceOf::table, PieceOf::records}) {
    if (is_piece(kind, fields)) return {};
  }
  if (!fields.starts_with(':')) return from_version_1_fields(fields);
  try {
    return entry_in(Document::from_cbor(boost::algorithm::unhex(std::string(fields.substr(1)))));
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace

std::string sealed_journal_line(std::string_view fields) { return journal_checksum(fields).append(fields); }

std::string to_journal_line(const JournalEntry& entry) {
  const JobResult& result = entry.result;
  Document names = Document::array();
  for (const FigureName& name : result.figures.names)
    names.push_back({as_bytes(name.subject), as_bytes(name.figure)});
  Document warnings = Document::array();
  for (const std::string& warning : result.results.warnings) warnings.push_back(as_bytes(warning));
  Document document{{"scenario", as_bytes(entry.scenario)},
                    {"replication", entry.replication},
                    {"build", entry.build},
                    {"reports", entry.reports},
                    {"ending", result.results.ending},
                    {"end_time", result.results.end_time},
                    {"digest", result.results.digest},
                    {"events", result.results.events_committed},
                    {"dropped", result.results.dropped_messages},
                    {"lps", result.results.lps},
                    {"waiting", result.results.waiting_mains},
                    {"waiting_processes", result.results.waiting_processes},
                    {"values", result.figures.values},
                    {"names", std::move(names)},
                    {"warnings", std::move(warnings)},
                    {"output_lines", entry.piece_lines_size},
                    {"output", as_bytes(result.output)},
                    {"deadlock", as_bytes(result.fault.text)}};
  if (const RecordLog::Label& records = result.records; records.checksum != 0) {
    document["records"] = {{"takers", records.takers},       {"types", records.types},
                           {"checksum", records.checksum},   {"watched", records.is_watched},
                           {"measured", result.is_measured}, {"like_build", entry.like_build}};
  }
  std::string bytes;
  Document::to_cbor(document, bytes);
  return sealed_journal_line(':' + boost::algorithm::hex(bytes));
}

std::string to_piece_line(PieceOf kind, std::string_view piece) {
  return sealed_journal_line(static_cast<char>(kind) + boost::algorithm::hex(std::string(piece)));
}

std::optional<std::string> from_piece_line(PieceOf kind, std::string_view line) {
  const std::string_view fields = line.substr(std::min(line.size(), checksum_digits));
  if (!is_piece(kind, fields) || !line.starts_with(journal_checksum(fields))) return {};
  return boost::algorithm::unhex(std::string(fields.substr(1)));
}

std::optional<JournalEntry> from_journal_line(std::string_view line) {
  const std::string_view fields = line.substr(std::min(line.size(), checksum_digits));
  if (!line.starts_with(journal_checksum(fields))) return {};
  std::optional<JournalEntry> entry = from_fields(fields);
  if (!entry) return {};
  JobResult& result = entry->result;
  const auto& [values, names] = result.figures;
  if (result.results.ending >= Ending::interrupted || (!names.empty() && names.size() != values.size()))
    return {};
  if (!result.fault.text.empty()) result.fault.kind = Fault::Kind::deadlock;
  result.resumed = true;
  return entry;
}

}  // namespace simwarp::detail
