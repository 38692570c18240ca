// The kernel's view of the functions that a model has given to on_record.
#pragma once

#include <simwarp/detail/kernel/substrate/model/model.hpp>

#include <string>
#include <string_view>

namespace simwarp::detail {

struct RecordTakers {
  using Taker = std::function<void(std::string_view)>;

  /// By the number of their type.
  static auto& of(Model& model) { return model.record_takers_; }
  static const auto& of(const Model& model) { return model.record_takers_; }

  /// By lasting_type_name(). Null if there is none.
  static const Taker* find(const Model& model, std::string_view name);

  /// Whether the bytes of some record are known to mean nothing where the program lies elsewhere.
  static bool take_pointers(const Model& model) { return model.takes_pointers_; }
};

/// What report() records. Only an experiment takes it.
struct ReportedNumber {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& figure& value;
  }

  std::string figure;
  double value = 0;
};

}  // namespace simwarp::detail
