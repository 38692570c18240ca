// Types whose serialize() is defined in another file, for Boost's archives only.
#pragma once

#include <boost/serialization/split_member.hpp>

#include <string>

namespace simwarp::testing {

struct DefinedElsewhere {
  std::string name;
  template <class Archive>
  void serialize(Archive& archive, unsigned version);
};

struct SplitElsewhere {
  std::string name;
  template <class Archive>
  void save(Archive& archive, unsigned version) const;
  template <class Archive>
  void load(Archive& archive, unsigned version);
  BOOST_SERIALIZATION_SPLIT_MEMBER()
};

}  // namespace simwarp::testing
