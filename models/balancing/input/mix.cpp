// Reads --mix.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/balancing/input/readers.hpp"
#include "models/tables/error.hpp"
#include "models/tables/text.hpp"
#include "models/tables/values.hpp"

namespace simwarp::balancing {
namespace {

using tables::refuse;

std::size_t product_named(std::string_view name, const std::vector<std::string>& products) {
  name = tables::trim(name);
  const auto found = std::ranges::find(products, tables::lower(name), tables::lower);
  if (found != products.end()) return static_cast<std::size_t>(found - products.begin());
  const std::vector<std::string_view> known(products.begin(), products.end());
  refuse("the table has no column time.{}; its products are {}", tables::printable(name),
         tables::list_of(known));
}

void read_shares(const std::vector<std::string_view>& terms, TaskList& list) {
  for (const std::string_view term : terms) {
    const std::size_t equals = term.rfind('=');
    if (equals == std::string_view::npos)
      refuse("{} has no share; write such as A=60%,B=40%, or a sequence such as 2*A,B", tables::quote(term));
    double& share = list.shares[product_named(term.substr(0, equals), list.products)];
    if (share > 0) refuse("{} is there twice", tables::quote(term.substr(0, equals)));
    share = tables::parse_share(term.substr(equals + 1));
  }
  const double sum = std::reduce(list.shares.begin(), list.shares.end());
  if (std::abs(sum - 1) > 0.0101) refuse("the shares add up to {:.6g}%; they must add up to 100%", 100 * sum);
}

void read_sequence(const std::vector<std::string_view>& terms, TaskList& list) {
  for (std::string_view term : terms) {
    std::size_t count = 1;
    if (const std::size_t star = term.find('*'); star != std::string_view::npos) {
      count = static_cast<std::size_t>(tables::parse_count(term.substr(0, star), 1, limits::mix_sequence));
      term.remove_prefix(star + 1);
    }
    const std::size_t product = product_named(term, list.products);
    list.sequence.insert(list.sequence.end(), count, product);
    list.shares[product] += static_cast<double>(count);
    if (list.sequence.size() > limits::mix_sequence)
      refuse("it has more than {} parts, which is the limit", limits::mix_sequence);
  }
}

void drop_product(std::size_t product, TaskList& list) {
  const auto erase = [product](auto& all) { all.erase(all.begin() + static_cast<std::ptrdiff_t>(product)); };
  erase(list.products);
  erase(list.shares);
  for (Task& task : list.tasks) erase(task.times);
  for (std::size_t& other : list.sequence) other -= other > product ? 1 : 0;
}

}  // namespace

void apply_mix(std::string_view text, TaskList& list) {
  if (list.products.empty())
    refuse("the tasks have no times by product; give them in columns such as time.A");
  list.shares.assign(list.products.size(), 0);
  const auto terms = tables::split(text, text.find(';') == std::string_view::npos ? ',' : ';');
  text.find('=') == std::string_view::npos ? read_sequence(terms, list) : read_shares(terms, list);
  const double sum = std::reduce(list.shares.begin(), list.shares.end());
  for (std::size_t product = list.products.size(); product-- > 0;) {
    list.shares[product] /= sum;
    if (list.shares[product] == 0) drop_product(product, list);
  }
}

}  // namespace simwarp::balancing
