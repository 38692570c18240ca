// The records of one run, with its printed lines and trace among them, as bytes. From such a log the first
// rank gives on_record functions what they would have got from a run of its own.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/long_text.hpp>
#include <simwarp/detail/kernel/substrate/model/model.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

namespace simwarp::detail {

class RecordLog {
 public:
  /// What a journal must know of a log to tell whether a later job can use it. All is 0 without a log.
  struct Label {
    std::uint64_t takers = 0;  // see takers_of()
    std::uint64_t types = 0;   // stands for those that the run has recorded
    std::uint64_t checksum = 0;
    bool is_watched = false;
  };

  using Sink = std::function<void(std::string&&)>;

  /// `sink` gets the log in pieces.
  explicit RecordLog(Sink sink);
  RecordLog(const RecordLog&) = delete;
  RecordLog& operator=(const RecordLog&) = delete;

  /// From now on the log gets the run's records, lines and trace. If it `diverts` them, the model's
  /// functions get no records.
  void tap(Model& model, Options& options, bool diverts);

  /// The `closing` of a run that did not fail comes back from replay().
  void add_closing(std::string_view closing);

  /// Gives the sink the rest, and fills in the types and the checksum.
  void close(Label& label);

  /// The streams may be null.
  static std::optional<std::string> replay(const LongText& log, const Model& model, std::ostream* output,
                                           std::ostream* trace);

 private:
  enum class Item : std::uint32_t { line, trace, closing, type_name, first_type };

  class Tap : public std::streambuf {
   public:
    Tap(RecordLog& log, Item item) : log_(log), item_(item) {}

    std::ostream* next = nullptr;
    std::ostream stream{this};

   private:
    std::streamsize xsputn(const char* text, std::streamsize size) override;
    int sync() override { return next->flush() ? 0 : -1; }

    RecordLog& log_;
    Item item_;
  };

  void add(Item item, std::string_view bytes);
  Item add_type(std::uint16_t type);
  void pass_on();

  Sink sink_;
  std::string piece_;
  std::uint32_t type_count_ = 0;
  std::uint64_t types_ = 0;
  std::uint64_t checksum_ = 1;
  Tap lines_{*this, Item::line};
  Tap trace_{*this, Item::trace};
};

}  // namespace simwarp::detail
