#include <simwarp/detail/kernel/frontend/experiment/record_log.hpp>

#include <simwarp/detail/kernel/substrate/model/record_takers.hpp>
#include <simwarp/detail/kernel/substrate/system/byte_hash.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/base/hash.hpp>

#include <algorithm>
#include <utility>
#include <vector>

// Each item has a heading, and then its bytes. A type is named before its first record, as the numbers of
// types differ from build to build.
namespace simwarp::detail {
namespace {

struct ItemHeading {
  std::uint64_t item : 20;
  std::uint64_t size : 44;
};

}  // namespace

RecordLog::RecordLog(Sink sink) : sink_(std::move(sink)) {}

void RecordLog::tap(Model& model, Options& options, bool diverts) {
  for (auto& [type, take] : RecordTakers::of(model)) {
    take = [this, type = type, next = diverts ? nullptr : std::move(take),
            item = std::optional<Item>()](std::string_view bytes) mutable {
      if (!item) item = add_type(type);
      add(*item, bytes);
      if (next) next(bytes);
    };
  }
  lines_.next = std::exchange(options.output, &lines_.stream);
  if (options.trace != nullptr) trace_.next = std::exchange(options.trace, &trace_.stream);
}

std::streamsize RecordLog::Tap::xsputn(const char* text, std::streamsize size) {
  log_.add(item_, {text, static_cast<std::size_t>(size)});
  return next->write(text, size) ? size : 0;
}

RecordLog::Item RecordLog::add_type(std::uint16_t type) {
  const std::string name = lasting_type_name(type);
  add(Item::type_name, name);
  types_ += fold_text(0, name);
  return static_cast<Item>(static_cast<std::uint32_t>(Item::first_type) + type_count_++);
}

void RecordLog::add(Item item, std::string_view bytes) {
  const ItemHeading heading{static_cast<std::uint32_t>(item) & 0xf'ffffU, bytes.size() & 0xfff'ffff'ffffU};
  piece_.append(reinterpret_cast<const char*>(&heading), sizeof heading).append(bytes);
  if (piece_.size() >= LongText::piece_size) pass_on();
}

void RecordLog::add_closing(std::string_view closing) { add(Item::closing, closing); }

void RecordLog::pass_on() {
  checksum_ = fold(checksum_, ByteHash::of(piece_));
  sink_(std::exchange(piece_, {}));
}

void RecordLog::close(Label& label) {
  pass_on();
  label.types = types_;
  label.checksum = checksum_ | 1;
}

std::optional<std::string> RecordLog::replay(const LongText& log, const Model& model, std::ostream* output,
                                             std::ostream* trace) {
  std::optional<std::string> closing;
  std::vector<const RecordTakers::Taker*> takers;  // by the order of their types in the log
  const auto take = [&](Item item, std::string_view bytes) {
    if (item >= Item::first_type) {
      if (const auto* taker =
              takers.at(static_cast<std::size_t>(item) - static_cast<std::size_t>(Item::first_type)))
        (*taker)(bytes);
    } else if (item == Item::type_name) {
      takers.push_back(RecordTakers::find(model, bytes));
    } else if (item == Item::closing) {
      closing = bytes;
    } else if (std::ostream* const stream = item == Item::line ? output : trace) {
      *stream << bytes;
    }
  };
  std::string unread;
  log.for_each_piece([&](std::string_view piece) {
    std::string_view rest = unread.append(piece);
    while (rest.size() >= sizeof(ItemHeading)) {
      const auto heading = decode<ItemHeading>(rest);
      if (rest.size() - sizeof heading < heading.size) break;
      take(static_cast<Item>(heading.item), rest.substr(sizeof heading, heading.size));
      rest.remove_prefix(sizeof heading + heading.size);
    }
    unread.erase(0, unread.size() - rest.size());
  });
  if (output != nullptr && !output->flush()) throw Error("the model's output could not be written");
  if (trace != nullptr && !trace->flush()) throw Error("the trace could not be written");
  return closing;
}

}  // namespace simwarp::detail
