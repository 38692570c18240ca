#include <simwarp/detail/kernel/substrate/model/record_takers.hpp>

namespace simwarp::detail {

const RecordTakers::Taker* RecordTakers::find(const Model& model, std::string_view name) {
  for (const auto& [type, take] : of(model)) {
    if (lasting_type_name(type) == name) return &take;
  }
  return nullptr;
}

}  // namespace simwarp::detail
