#include "models/tables/synonyms.hpp"

#include <algorithm>
#include <array>

#include "models/tables/text.hpp"

namespace simwarp::tables {
namespace {

struct Meaning {
  std::string_view key;
  std::string_view words;  // as key_of() gives them
};

constexpr auto meanings = std::to_array<Meaning>({
    {"workers", "operator operators people staff crew crews labour labor headcount personnel manning"},
    {"scrap", "yield fpy firstpassyield reject rejects rejectrate defects defectrate waste"},
    {"cycle", "ct time duration processtime processingtime runtime operationtime machinetime"},
    {"machines", "capacity servers parallel units tools resources"},
    {"buffer_after", "queue wip places storage"},
    {"setup", "changeover changeovertime toolchange"},
    {"mtbf", "uptime mttf availability"},
    {"mttr", "downtime repair repairtime"},
    {"repair_crew", "technicians mechanics fitters"},
    {"service", "maintenance pm"},
    {"shift", "calendar schedule"},
    {"travel", "transport transporttime transfer move movetime conveyor"},
    {"from", "predecessor predecessors input inputs upstream"},
    {"with", "components materials bom"},
    {"pick", "rule dispatch dispatching dispatchrule"},
    {"batch", "lotsize lot load"},
    {"pace", "takt takttime"},
    {"visit", "sampling probability"},
    {"station", "machine workcenter workcentre workstation resource toolgroup"},
    {"step", "operation op opno opno. operationno operationno. opseq seq sequence stepno stepno."},
    {"product", "part partnumber item article sku material model variant"},
    {"order", "name id job workorder orderno ordernumber orderid lot"},
    {"quantity", "qty amount pieces pcs count"},
    {"release", "releasedate releasetime released start startdate arrival"},
    {"due", "duedate duetime deadline deliverydate"},
    {"priority", "prio"},
    {"fifo", "fcfs"},
    {"due", "edd"},
    {"shortest", "spt"},
    {"least_slack", "slack"},
});

}  // namespace

std::string_view meant_by(std::string_view word, std::span<const std::string_view> known) {
  const std::string key = key_of(word);
  for (const Meaning& meaning : meanings) {
    if (std::ranges::find(known, meaning.key) == known.end()) continue;
    const std::vector<std::string_view> words = split(meaning.words, ' ');
    if (std::ranges::find(words, key) != words.end()) return meaning.key;
  }
  return {};
}

}  // namespace simwarp::tables
