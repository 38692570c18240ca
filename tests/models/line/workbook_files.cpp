#include "tests/models/line/workbook_files.hpp"

#include <fmt/format.h>
#include <zip.h>

namespace simwarp::line::testing {

std::string zipped(const Parts& parts) {
  zip_source_t* buffer = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(buffer);
  zip_t* archive = zip_open_from_source(buffer, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, text] : parts) {
    const auto index =
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
    zip_set_file_compression(archive, static_cast<zip_uint64_t>(index), ZIP_CM_STORE, 0);
  }
  zip_close(archive);
  zip_stat_t status;
  zip_source_stat(buffer, &status);
  std::string bytes(status.size, '\0');
  zip_source_open(buffer);
  zip_source_read(buffer, bytes.data(), bytes.size());
  zip_source_close(buffer);
  zip_source_free(buffer);
  return bytes;
}

std::string xlsx_of(const Parts& sheets, const std::string& format, const std::string& settings) {
  const auto relation = [](const std::string& type, const std::string& part) {
    return fmt::format("<Relationship Id='{0}' Type='/{1}' Target='{0}.xml'/>", part, type);
  };
  Parts parts;
  std::string names;
  std::string relations = relation("styles", "styles");
  for (const auto& [name, rows] : sheets) {
    names += fmt::format("<sheet name='{0}' id='{0}'/>", name);
    relations += relation("worksheet", name);
    parts["xl/" + name + ".xml"] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>";
  }
  parts["_rels/.rels"] = "<Relationships>" + relation("officeDocument", "xl/workbook") + "</Relationships>";
  parts["xl/workbook.xml"] = "<workbook>" + settings + names + "</workbook>";
  parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + relations + "</Relationships>";
  parts["xl/styles.xml"] = "<styleSheet><numFmts><numFmt numFmtId='200' formatCode='" + format +
                           "'/></numFmts><cellXfs><xf/><xf numFmtId='200'/></cellXfs></styleSheet>";
  return zipped(parts);
}

std::string ods_of(const std::string& rows) {
  return zipped({{"content.xml", "<document xmlns:o='urn:office:1'><spreadsheet><table name='stations'>" +
                                     rows + "</table></spreadsheet></document>"}});
}

}  // namespace simwarp::line::testing
