// The pieces of reports: JSON written as it goes, CSV cells, and estimates and tables as text.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/estimate.hpp>

#include <concepts>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp {
namespace detail {

/// With its quotation marks.
std::string json_string(std::string_view text);

}  // namespace detail

/// It keeps no document, so a report of a million rows costs no memory.
class JsonWriter {
 public:
  explicit JsonWriter(std::ostream& out) : out_(out) {}

  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  /// `<` is escaped, so the text is also safe inside an HTML script element.
  JsonWriter& value(std::string_view text);

  /// A value as the user wrote it: a number if it is one, and otherwise text.
  JsonWriter& setting(std::string_view text);

  /// NaN and infinities are null.
  JsonWriter& value(double number);

  /// {"mean": x, "ci95": h}
  JsonWriter& value(const Estimate& estimate);

  template <std::integral Integer>
  JsonWriter& value(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      return literal(number ? "true" : "false");
    } else {
      return literal(std::to_string(number));
    }
  }

  template <class Value>
  JsonWriter& member(std::string_view name, const Value& content) {
    return key(name).value(content);
  }

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& literal(std::string_view text);
  void separate();
  void new_line();

  std::ostream& out_;
  int depth_ = 0;
  bool first_ = true;
  bool after_key_ = false;
};

/// Quoted where needed. Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_cell(std::string_view text);

/// Empty for NaN.
std::string csv_cell(double number);

/// `12.35 ± 0.21`, to as many digits as the interval supports.
std::string to_text(const Estimate& estimate);

/// UTF-8 with a space for each control character, which a terminal might obey.
std::string without_control_characters(std::string_view text);

/// In columns, of which the first `labels` are aligned left and the others right.
void write_table(std::ostream& out, const std::vector<std::vector<std::string>>& rows,
                 std::size_t labels = 1);

}  // namespace simwarp
