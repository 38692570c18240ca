#include <simwarp/detail/kernel/frontend/experiment/spool.hpp>

#include <simwarp/detail/kernel/substrate/system/temporary_file.hpp>
#include <simwarp/detail/lp/base/errors.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <unordered_map>
#include <vector>

namespace simwarp::detail {

struct SpoolPages::State {
  struct Page {
    std::size_t number = 0;
    std::vector<char> bytes;  // empty until it is used
    bool has_changed = false;
  };

  off_t offset_of(const Page& page) const { return static_cast<off_t>(page.number * page_bytes); }

  void put_away(Page& page) {
    if (!page.has_changed) return;
    if (!file) file = open_temporary_file();
    const bool is_written =
        file && is_within_file_size_limit((page.number + 1) * page_bytes) &&
        pwrite(fileno(file.get()), page.bytes.data(), page_bytes, offset_of(page)) == std::ssize(page.bytes);
    if (!is_written) unwritten[page.number] = page.bytes;
  }

  void fetch(Page& page, std::size_t number) {
    page.number = number;
    page.bytes.assign(page_bytes, 0);
    auto kept = unwritten.extract(number);
    page.has_changed = !kept.empty();
    if (kept) {
      page.bytes = std::move(kept.mapped());
    } else if (file && pread(fileno(file.get()), page.bytes.data(), page_bytes, offset_of(page)) < 0) {
      throw Error("results could not be read back from the temporary folder (TMPDIR)");
    }
  }

  std::size_t items;
  std::size_t item_bytes;
  std::size_t items_in_page = std::clamp<std::size_t>(4096 / item_bytes, 1, std::max<std::size_t>(items, 1));
  std::size_t page_bytes = items_in_page * item_bytes;
  std::vector<Page> held{std::min(items / items_in_page, (std::size_t{4} << 20) / page_bytes) + 1};
  File file{nullptr, std::fclose};
  std::unordered_map<std::size_t, std::vector<char>> unwritten;
};

SpoolPages::SpoolPages(std::size_t items, std::size_t item_bytes) : state_(new State{items, item_bytes}) {}
SpoolPages::~SpoolPages() = default;
SpoolPages::SpoolPages(SpoolPages&&) noexcept = default;
SpoolPages& SpoolPages::operator=(SpoolPages&&) noexcept = default;

std::size_t SpoolPages::size() const { return state_ ? state_->items : 0; }

void* SpoolPages::find(std::size_t item, bool changes) const {
  if (item >= size()) throw Error(fmt::format("a spool of {} items has no item {}", size(), item));
  const std::size_t number = item / state_->items_in_page;
  State::Page& page = state_->held[number % state_->held.size()];
  if (page.bytes.empty() || page.number != number) {
    state_->put_away(page);
    state_->fetch(page, number);
  }
  page.has_changed = page.has_changed || changes;
  return page.bytes.data() + item % state_->items_in_page * state_->item_bytes;
}

}  // namespace simwarp::detail
