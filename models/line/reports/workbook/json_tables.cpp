#include "models/line/reports/workbook/json_tables.hpp"

#include <nlohmann/json.hpp>
#include <simwarp/simwarp.hpp>

namespace simwarp::line {
namespace {

std::string dotted_path(const std::string& path, const std::string& key) {
  return path.empty() || key.empty() ? path + key : path + '.' + key;
}

class JsonTables : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit JsonTables(const TakeReportRow& take) : take_(take) {}

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(static_cast<double>(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return add({}); }

  bool key(string_t& name) override {
    key_ = std::move(name);
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    if (levels_.empty() || levels_.back().is_list) {
      begin_row();
      levels_.push_back({.starts_row = true});
    } else {
      levels_.push_back({.path = path_of_key(), .first_cell = rows_.back().cells.size()});
    }
    return true;
  }

  bool end_object() override {
    const Level level = std::move(levels_.back());
    levels_.pop_back();
    std::vector<ReportCell>& cells = rows_.back().cells;
    if (level.starts_row) {
      end_row();
    } else if (cells.size() == level.first_cell + 2 &&
               cells.back().column == dotted_path(level.path, "ci95")) {
      cells[level.first_cell].column = level.path;
    }
    return true;
  }

  bool start_array(std::size_t /*size*/) override {
    const bool is_in_list = levels_.back().is_list;
    if (is_in_list) begin_row();
    levels_.push_back({.path = dotted_path(rows_.back().table, is_in_list ? "values" : path_of_key()),
                       .is_list = true,
                       .starts_row = is_in_list});
    return true;
  }

  bool end_array() override {
    if (levels_.back().starts_row) rows_.pop_back();
    levels_.pop_back();
    return true;
  }

  bool parse_error(std::size_t /*place*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    throw Error(std::string("the report could not be turned into a workbook: ") + error.what());
  }

 private:
  struct Level {
    std::string path{};  // of a list, its table; of an object, the start of its columns' names
    bool is_list = false;
    bool starts_row = false;
    std::size_t first_cell = 0;
    double rows = 0;
  };
  struct OpenRow {
    std::string table;
    std::vector<ReportCell> cells;
    std::size_t owners = 0;  // the first cells, which say where it lies
    double number = 0;
  };

  std::string path_of_key() const { return dotted_path(levels_.back().path, key_ == "results" ? "" : key_); }

  /// "scenario" for the table `scenarios`.
  static std::string singular_of(const std::string& table) {
    std::string name = table.substr(table.rfind('.') + 1);
    if (name.ends_with('s')) name.pop_back();
    return name;
  }

  void begin_row() {
    OpenRow row;
    if (!levels_.empty()) {
      row.table = levels_.back().path;
      row.number = ++levels_.back().rows;
    }
    if (rows_.size() > 1) {
      const OpenRow& owner = rows_.back();
      const auto own = owner.cells.begin() + static_cast<std::ptrdiff_t>(owner.owners);
      row.cells.assign(owner.cells.begin(), own);
      const bool has_name = own != owner.cells.end() && std::holds_alternative<std::string>(own->value);
      row.cells.push_back({singular_of(owner.table), has_name ? own->value : owner.number});
      row.owners = row.cells.size();
    }
    rows_.push_back(std::move(row));
  }

  void end_row() {
    const OpenRow row = std::move(rows_.back());
    rows_.pop_back();
    if (!rows_.empty()) return take_(row.table, row.cells);
    for (auto cell = row.cells.begin(); cell != row.cells.end(); ++cell) {
      std::vector<ReportCell> total{{"figure", cell->column}, {"value", cell->value}};
      if (cell + 1 != row.cells.end() && cell[1].column == cell->column + ".ci95")
        total.push_back({"ci95", (++cell)->value});
      take_("totals", total);
    }
  }

  bool add(ReportValue value) {
    if (!levels_.back().is_list) {
      rows_.back().cells.push_back({path_of_key(), std::move(value)});
      return true;
    }
    begin_row();
    rows_.back().cells.push_back({singular_of(rows_.back().table), std::move(value)});
    end_row();
    return true;
  }

  const TakeReportRow& take_;
  std::vector<Level> levels_;
  std::vector<OpenRow> rows_;
  std::string key_;
};

}  // namespace

void for_each_report_row(std::istream& json, const TakeReportRow& take) {
  JsonTables tables(take);
  nlohmann::json::sax_parse(json, &tables);
}

}  // namespace simwarp::line
