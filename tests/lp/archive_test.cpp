// What the light archive carries by itself.
#include "tests/lp/archive_elsewhere.hpp"

#include <simwarp/detail/lp/message/codec.hpp>

#include <gtest/gtest.h>
#include <boost/serialization/base_object.hpp>

namespace simwarp::testing {

// For boost_fallback_test.cpp, which must not see the bodies.
template <class Archive>
void DefinedElsewhere::serialize(Archive& archive, unsigned /*version*/) {
  archive& name;
}
template <class Archive>
void SplitElsewhere::save(Archive& archive, unsigned /*version*/) const {
  archive << name;
}
template <class Archive>
void SplitElsewhere::load(Archive& archive, unsigned /*version*/) {
  archive >> name;
}

template void DefinedElsewhere::serialize(boost::archive::binary_oarchive&, unsigned);
template void DefinedElsewhere::serialize(boost::archive::binary_iarchive&, unsigned);
template void SplitElsewhere::save(boost::archive::binary_oarchive&, unsigned) const;
template void SplitElsewhere::load(boost::archive::binary_iarchive&, unsigned);

namespace {

using detail::decode;
using detail::encode;

template <class T>
T lightly_copied(const T& value) {
  EXPECT_EQ(detail::Encoding<T>::boost_save, nullptr);
  return decode<T>(encode(value));
}

struct Padded {
  char kind;
  double weight;
  bool operator==(const Padded&) const = default;
};

struct NoDefault {
  explicit NoDefault(int start) : number(start) {}
  int number;
  bool operator==(const NoDefault&) const = default;
};

class Forgetful {
 public:
  int kept = 0;
  int skipped = 0;

 private:
  friend class boost::serialization::access;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& kept;
  }
};

struct FreelyForgetful {
  int kept = 0;
  int skipped = 0;
};

template <class Archive>
void serialize(Archive& archive, FreelyForgetful& value, unsigned /*version*/) {
  archive& value.kept;
}

struct Tree {
  std::string label;
  std::vector<Tree> children;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& label& children;
  }
};

struct Versioned : Tree {
  std::string words[2];
  short numbers[3] = {};
  char raw[2] = {};
  unsigned version_seen = 0;

  template <class Archive>
  void save(Archive& archive, unsigned /*version*/) const {
    using namespace boost::serialization;
    archive << base_object<Tree>(*this) << BOOST_SERIALIZATION_NVP(words) << make_array(numbers, 2)
            << make_binary_object(raw, 2);
  }
  template <class Archive>
  void load(Archive& archive, unsigned version) {
    using namespace boost::serialization;
    archive >> base_object<Tree>(*this) >> BOOST_SERIALIZATION_NVP(words) >> make_array(numbers, 2) >>
        make_binary_object(raw, 2);
    version_seen = version;
  }
  BOOST_SERIALIZATION_SPLIT_MEMBER()
};

struct Nesting {
  std::string text;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& text;
    EXPECT_EQ(encode(std::string(2000, 'i')).back(), 'i');
    if (text.starts_with('!')) throw std::runtime_error("refused");
  }
};

}  // namespace
}  // namespace simwarp::testing

BOOST_CLASS_VERSION(simwarp::testing::Versioned, 3)

namespace simwarp::testing {
namespace {

TEST(LightArchive, AContainerCostsItsBytesAndACount) {
  EXPECT_EQ(encode(std::string("abc")), "\3abc");
  EXPECT_EQ(encode(std::vector<int>(254)).size(), 1U + 254 * 4);
  EXPECT_EQ(encode(std::vector<int>(255)).size(), 9U + 255 * 4);
  for (const std::size_t size : {0, 254, 255, 256, 5000, 3'000'000})
    EXPECT_EQ(lightly_copied(std::string(size, 'x')), std::string(size, 'x'));
}

TEST(LightArchive, CarriesStandardTypesAndPlainStructsAsTheyAre) {
  using Choice = std::variant<std::monostate, Padded, std::string>;
  const std::tuple value{std::vector<Padded>{{'a', 1.5}, {'b', 2.5}},
                         std::vector<NoDefault>{NoDefault(4)},
                         std::vector<bool>{true, false, true},
                         std::deque<Choice>{{}, Padded{'c', 3}, "text"},
                         std::list<std::optional<int>>{1, {}},
                         std::array<std::string, 2>{"x", "y"},
                         std::map<std::string, std::set<int>>{{"k", {3, 1}}},
                         std::unordered_map<int, Padded>{{7, {'d', 4}}}};
  EXPECT_EQ(lightly_copied(value), value);
}

TEST(LightArchive, CallsTheSerializeOfATriviallyCopyableMember) {
  const auto [members, free] = lightly_copied(
      std::pair{std::vector<std::array<Forgetful, 1>>{{{{1, 2}}}}, std::vector<FreelyForgetful>{{3, 4}}});
  EXPECT_EQ(std::tuple(members[0][0].kept, members[0][0].skipped, free[0].kept, free[0].skipped),
            std::tuple(1, 0, 3, 0));
}

TEST(LightArchive, TakesBoostsWrappersVersionsAndSplitFunctions) {
  const Versioned copy =
      lightly_copied(Versioned{{"root", {{"leaf", {}}}}, {"a", "b"}, {1, 2, 3}, {'p', 'q'}});
  EXPECT_EQ(copy.label + copy.children.at(0).label + copy.words[1] + copy.raw[1], "rootleafbq");
  EXPECT_EQ(std::tuple(copy.numbers[1], copy.numbers[2], copy.version_seen), std::tuple(2, 0, 3U));
}

TEST(LightArchive, PaddingIsClearedOrElseNotCompared) {
  const auto encoded_over = [](int filling) {
    std::vector<Padded> values(2);
    std::memset(values.data(), filling, 2 * sizeof(Padded));
    for (Padded& value : values) {
      value.kind = 'a';
      value.weight = 1;
    }
    return encode(values);
  };
  EXPECT_EQ(detail::has_comparable_bytes(detail::type_id<std::vector<Padded>>),
            encoded_over(1) == encoded_over(2));
  EXPECT_TRUE(detail::has_comparable_bytes(detail::type_id<Tree>));
}

TEST(LightArchive, SurvivesNestingAndExceptions) {
  EXPECT_THROW(encode(Nesting{std::string(1000, '!')}), std::runtime_error);
  EXPECT_EQ(lightly_copied(Nesting{std::string(1000, 'o')}).text, std::string(1000, 'o'));
  EXPECT_THROW(decode<std::string>("\3ab"), boost::archive::archive_exception);
}

}  // namespace
}  // namespace simwarp::testing
