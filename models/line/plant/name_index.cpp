#include "models/line/plant/name_index.hpp"

#include <memory_resource>

#include "models/line/plant/in_pieces.hpp"
#include "models/line/plant/limits.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"

namespace simwarp::line {
namespace {

std::uint32_t hash_of_name(std::string_view name) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
}

}  // namespace

/// It goes by hashes, so that it is filled without a look at the names, which lie all over the plant.
struct NameIndex::Shard {
  std::uint32_t find(std::uint32_t hash, const std::string_view& name,
                     const std::vector<std::string_view>& names) const {
    for (auto [entry, end] = numbers.equal_range(hash); entry != end; ++entry) {
      if (names[entry->second] == name) return entry->second;
    }
    return none;
  }

  std::uint32_t add(std::uint32_t hash, std::uint32_t number, const std::vector<std::string_view>& names) {
    const std::uint32_t twin = find(hash, names[number], names);
    if (twin == none) numbers.emplace(hash, number);
    return twin;
  }

  std::pmr::monotonic_buffer_resource nodes;  // in large blocks, which go back to the system
  std::pmr::unordered_multimap<std::uint32_t, std::uint32_t> numbers{&nodes};
  std::uint32_t first_repeat = none;
};

NameIndex::NameIndex(std::size_t count, const std::function<std::string_view(std::uint32_t)>& name_at)
    : shards_(count > 4 * indices_in_piece ? 64 : 1) {
  names_.reserve(count + count / 8);  // room for those that are added later
  names_.resize(count);
  std::vector<std::uint32_t> hashes(count);
  std::string shard_numbers(count, 0);
  for_each_index(count, [&](std::uint32_t index) {
    names_[index] = name_at(index);
    hashes[index] = hash_of_name(names_[index]);
    shard_numbers[index] = static_cast<char>(hashes[index] % shards_.size());
  });
  for_each_piece(shards_.size(), [&](std::size_t number) {
    Shard& shard = *(shards_[number] = std::make_shared<Shard>());
    shard.numbers.reserve(count / shards_.size() * 9 / 8);
    const auto next_from = [&](std::size_t start) {
      return shard_numbers.find(static_cast<char>(number), start);
    };
    for (std::size_t index = next_from(0); index < count; index = next_from(index + 1)) {
      const auto own = static_cast<std::uint32_t>(index);
      if (shard.add(hashes[index], own, names_) != none)
        shard.first_repeat = std::min(shard.first_repeat, own);
    }
  });
}

std::uint32_t NameIndex::first_repeat() const {
  return std::ranges::min(shards_, {}, &Shard::first_repeat)->first_repeat;
}

std::uint32_t NameIndex::look_up_exactly(std::string_view name) const {
  const std::uint32_t hash = hash_of_name(name);
  return shards_[hash % shards_.size()]->find(hash, name, names_);
}

std::uint32_t NameIndex::add(std::string_view name) {
  const std::uint32_t hash = hash_of_name(name);
  names_.push_back(name);
  return shards_[hash % shards_.size()]->add(hash, static_cast<std::uint32_t>(names_.size() - 1), names_);
}

std::uint32_t NameIndex::look_up(std::string_view name) {
  if (const std::uint32_t found = look_up_exactly(name); found != none) return found;
  if (caseless_.empty()) {
    for (std::uint32_t index = 0; index < names_.size(); ++index) {
      const auto [entry, added] = caseless_.emplace(lower(names_[index]), index);
      if (!added) entry->second = none;
    }
  }
  const auto found = caseless_.find(lower(name));
  return found != caseless_.end() ? found->second : none;
}

std::uint32_t NameIndex::find(std::string_view name, std::string_view what) {
  if (const std::uint32_t found = look_up(name); found != none) return found;
  for (const std::string_view known : names_) {
    if (is_slip_for(name, known)) refuse("{} is not {}; did you mean {}?", quote(name), what, quote(known));
  }
  refuse("{} is not {}; {}", quote(name), what,
         names_.empty() ? "a study (.toml) must define it" : "the plant has " + list_of(names_, 10));
}

}  // namespace simwarp::line
