#include "models/tables/workbook/archive.hpp"

#include <expat.h>
#include <zip.h>

#include <algorithm>
#include <charconv>
#include <exception>
#include <new>

#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::tables {
namespace {

constexpr char after_namespace = ' ';

std::string_view local_name(std::string_view name) { return name.substr(name.rfind(after_namespace) + 1); }

bool is_of_compatibility(std::string_view name) {
  return name.starts_with("http://schemas.openxmlformats.org/markup-compatibility/");
}

/// A program may store a thing twice: as a Choice for those who know its extension, and as a Fallback.
bool is_extension(std::string_view name) { return name.ends_with(" Choice") && is_of_compatibility(name); }

std::string plain_name(std::string_view part) {
  std::string name = lower(part);
  std::ranges::replace(name, '\\', '/');
  return name.erase(0, name.starts_with('/') ? 1 : 0);
}

/// Drives Expat. No exception may pass through its C frames, so one is kept and thrown again outside.
class XmlStream {
 public:
  XmlStream(const std::string& part, XmlReader& reader)
      : part_(part), reader_(reader), parser_(XML_ParserCreateNS(nullptr, after_namespace), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_open, on_close);
    XML_SetCharacterDataHandler(parser_.get(), on_text);
    XML_SetStartDoctypeDeclHandler(parser_.get(), on_doctype);
  }

  /// An empty block ends the text.
  void feed(std::string_view block) {
    since_event_ += block.size();
    const XML_Status status =
        XML_Parse(parser_.get(), block.data(), static_cast<int>(block.size()), block.empty() ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (status != XML_STATUS_OK) fail(XML_ErrorString(XML_GetErrorCode(parser_.get())));
    if (since_event_ > longest_tag) fail("a tag does not end");
  }

 private:
  // Past these Expat needs far more time or memory than the part's size, and no spreadsheet comes near them.
  static constexpr std::size_t longest_tag = std::size_t{8} << 20U;
  static constexpr int deepest = 1000;

  [[noreturn]] void fail(std::string_view cause) const {
    refuse_damaged_workbook(fmt::format("{}: {}", printable(part_), cause));
  }

  template <class Action>
  static void guarded(void* self, const Action& action) {
    XmlStream& stream = *static_cast<XmlStream*>(self);
    if (stream.failure_) return;
    stream.since_event_ = 0;
    try {
      action(stream);
    } catch (...) {
      stream.failure_ = std::current_exception();
      XML_StopParser(stream.parser_.get(), XML_FALSE);
    }
  }

  static void on_open(void* self, const char* name, const char** attributes) {
    guarded(self, [&](XmlStream& stream) {
      if (++stream.depth_ > deepest) stream.fail("its elements are nested too deeply");
      if (stream.skipped_from_ == 0 && is_extension(name)) stream.skipped_from_ = stream.depth_;
      if (stream.skipped_from_ == 0 && !is_of_compatibility(name))
        stream.reader_.open(local_name(name), XmlAttributes(attributes));
    });
  }
  static void on_close(void* self, const char* name) {
    guarded(self, [&](XmlStream& stream) {
      if (stream.skipped_from_ == 0 && !is_of_compatibility(name)) stream.reader_.close(local_name(name));
      if (stream.skipped_from_ == stream.depth_--) stream.skipped_from_ = 0;
    });
  }
  static void on_text(void* self, const char* text, int size) {
    guarded(self, [&](XmlStream& stream) {
      if (stream.skipped_from_ == 0) stream.reader_.text({text, static_cast<std::size_t>(size)});
    });
  }
  // Its entities could unfold to any size.
  static void on_doctype(void* self, const char* /*name*/, const char* /*system*/, const char* /*id*/,
                         int has_own_entities) {
    if (has_own_entities != 0) guarded(self, [](XmlStream& stream) { stream.fail("it defines entities"); });
  }

  const std::string& part_;
  XmlReader& reader_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;
  std::size_t since_event_ = 0;
  int depth_ = 0;
  int skipped_from_ = 0;  // a depth
};

zip_t* open_zip(const std::string& bytes) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  zip_t* archive = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error);
  zip_error_fini(&error);
  if (archive != nullptr) return archive;
  zip_source_free(source);
  refuse_damaged_workbook("it is not a whole zip archive");
}

}  // namespace

std::string_view XmlAttributes::get(std::string_view name, std::string_view in_namespace) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    const std::string_view full = pair[0];
    if (full.ends_with(name) && local_name(full) == name && full.find(in_namespace) != std::string_view::npos)
      return pair[1];
  }
  return {};
}

std::uint32_t XmlAttributes::count(std::string_view name, std::uint32_t if_missing) const {
  const std::string_view text = get(name);
  if (text.empty()) return if_missing;
  std::uint32_t value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size())
    refuse_damaged_workbook(fmt::format("{} is {}", name, quote(text)));
  return value;
}

Archive::Archive(std::string bytes) : bytes_(std::move(bytes)), zip_(open_zip(bytes_), zip_discard) {
  list_parts();
}

Archive::Archive(const std::filesystem::path& own_file)
    : zip_(zip_open(own_file.c_str(), ZIP_RDONLY, nullptr), zip_discard), bytes_left_(UINT64_MAX) {
  if (!zip_) refuse_damaged_workbook("it is not a whole zip archive");
  list_parts();
}

void Archive::list_parts() {
  const auto count = static_cast<std::uint64_t>(zip_get_num_entries(zip_.get(), 0));
  for (std::uint64_t index = 0; index < count; ++index) {
    if (const char* name = zip_get_name(zip_.get(), index, 0)) indices_.emplace(plain_name(name), index);
  }
}

bool Archive::has(const std::string& part) const { return indices_.contains(plain_name(part)); }

std::vector<std::string> Archive::parts() const {
  std::vector<std::string> names;
  names.reserve(indices_.size());
  for (const auto& entry : indices_) names.push_back(entry.first);
  return names;
}

void Archive::read(const std::string& part, XmlReader& reader) {
  const auto fail = [&](const char* cause) { refuse_damaged_workbook(printable(part) + ": " + cause); };
  zip_stat_t status{};
  if (!has(part) || zip_stat_index(zip_.get(), indices_.at(plain_name(part)), 0, &status) != 0)
    fail("it is missing");
  if (status.size > bytes_left_) {
    refuse("unpacked it is larger than {} MB, which is the limit; save the sheet as CSV",
           limits::unpacked_bytes >> 20U);
  }
  bytes_left_ -= status.size;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(zip_.get(), status.index, 0),
                                                               zip_fclose);
  if (!file) fail(zip_strerror(zip_.get()));
  XmlStream stream(part, reader);
  std::string block(std::size_t{1} << 18U, '\0');
  for (std::uint64_t left = status.size;;) {
    const zip_int64_t size = zip_fread(file.get(), block.data(), block.size());
    if (size < 0) fail(zip_file_strerror(file.get()));
    if (static_cast<std::uint64_t>(size) > left) fail("it is longer than the archive says");
    left -= static_cast<std::uint64_t>(size);
    stream.feed({block.data(), static_cast<std::size_t>(size)});
    if (size == 0 || reader.has_enough()) return;
  }
}

void refuse_damaged_workbook(std::string_view cause) {
  refuse("the workbook is damaged ({}); open it in a spreadsheet program and save it again", cause);
}

}  // namespace simwarp::tables
