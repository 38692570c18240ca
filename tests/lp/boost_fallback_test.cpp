// Whatever Boost's binary archives carry arrives as it would through them.
#include "tests/lp/archive_elsewhere.hpp"

#include <simwarp/detail/lp/message/codec.hpp>

#include <gtest/gtest.h>
#include <boost/serialization/bitset.hpp>
#include <boost/serialization/complex.hpp>
#include <boost/serialization/deque.hpp>
#include <boost/serialization/export.hpp>
#include <boost/serialization/forward_list.hpp>
#include <boost/serialization/optional.hpp>
#include <boost/serialization/queue.hpp>
#include <boost/serialization/set.hpp>
#include <boost/serialization/shared_ptr.hpp>
#include <boost/serialization/unique_ptr.hpp>
#include <boost/serialization/unordered_map.hpp>
#include <boost/serialization/valarray.hpp>
#include <boost/serialization/variant.hpp>

namespace simwarp::testing {
namespace fallback {

using boost::archive::binary_iarchive;
using boost::archive::binary_oarchive;

struct Shape {
  virtual ~Shape() = default;
  int corners = 0;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& corners;
  }
};

struct Square : Shape {
  int side = 0;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& boost::serialization::base_object<Shape>(*this) & side;
  }
};

struct Drawing {
  std::vector<Square> squares;
  Square* chosen = nullptr;
  std::shared_ptr<Shape> shared, alias;
  std::unique_ptr<Square> owned;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& squares& chosen& shared& alias& owned;
  }
};

class NoTemplate {
 public:
  std::string name;

 private:
  friend class boost::serialization::access;
  void serialize(binary_oarchive& archive, unsigned /*version*/) const { archive << name; }
  void serialize(binary_iarchive& archive, unsigned /*version*/) { archive >> name; }
};

struct FreeNoTemplate {
  int kept = 0;
  int skipped = 0;
};
inline void serialize(binary_oarchive& archive, FreeNoTemplate& value, unsigned /*version*/) {
  archive << value.kept;
}
inline void serialize(binary_iarchive& archive, FreeNoTemplate& value, unsigned /*version*/) {
  archive >> value.kept;
}

struct Constructed {
  explicit Constructed(int start) : number(start) {}
  int number;
  template <class Archive>
  void serialize(Archive& /*archive*/, unsigned /*version*/) {}
};
template <class Archive>
void save_construct_data(Archive& archive, const Constructed* value, unsigned /*version*/) {
  archive << value->number;
}
template <class Archive>
void load_construct_data(Archive& archive, Constructed* place, unsigned /*version*/) {
  int number = 0;
  archive >> number;
  new (place) Constructed(number);
}

}  // namespace fallback
}  // namespace simwarp::testing

BOOST_CLASS_EXPORT(simwarp::testing::fallback::Square)

namespace simwarp::testing::fallback {
namespace {

template <class T>
T copied(const T& value) {
  return detail::decode<T>(detail::encode(value));
}

template <class T>
void expect_order_of_boost(const T& container) {
  std::stringbuf buffer;
  binary_oarchive(buffer, detail::archive_flags) << container;
  T expected;
  binary_iarchive(buffer, detail::archive_flags) >> expected;
  EXPECT_EQ(detail::Encoding<T>::boost_save, nullptr);
  EXPECT_TRUE(std::ranges::equal(copied(container), expected));
}

struct ByTens {
  bool operator()(int a, int b) const { return a / 10 < b / 10; }
};

struct LocalEnvelope {
  DefinedElsewhere whole;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& whole;
  }
};

TEST(BoostFallback, PointersKeepTheirTargetsAndTypes) {
  Drawing drawing;
  drawing.squares.resize(2);
  drawing.chosen = &drawing.squares[1];
  drawing.alias = drawing.shared = std::make_shared<Square>();
  dynamic_cast<Square&>(*drawing.shared).side = 5;
  drawing.owned = std::make_unique<Square>();
  drawing.owned->corners = 4;
  const Drawing copy = copied(drawing);
  EXPECT_EQ(copy.chosen, &copy.squares.at(1));
  EXPECT_EQ(copy.alias, copy.shared);
  EXPECT_EQ(dynamic_cast<Square&>(*copy.shared).side, 5);
  EXPECT_EQ(copy.owned->corners, 4);
}

TEST(BoostFallback, FunctionsWrittenForBoostsArchivesAreCalled) {
  EXPECT_EQ(copied(NoTemplate{"a"}).name, "a");
  EXPECT_EQ(copied(LocalEnvelope{{"b"}}).whole.name, "b");
  EXPECT_EQ(copied(SplitElsewhere{"c"}).name, "c");
  const FreeNoTemplate free = copied(std::vector<FreeNoTemplate>{{1, 2}}).at(0);
  EXPECT_EQ(std::pair(free.kept, free.skipped), std::pair(1, 0));
  EXPECT_EQ(copied(std::vector{Constructed(6)}).at(0).number, 6);
}

TEST(BoostFallback, TypesFromBoostsOtherHeadersWork) {
  const auto arrives = [](const auto& value) { return copied(value) == value; };
  EXPECT_TRUE(arrives(std::bitset<9>(300)));
  EXPECT_TRUE(arrives(std::vector<std::complex<double>>{{1, 2}}));
  EXPECT_TRUE(arrives(std::forward_list<int>{1, 2}));
  EXPECT_TRUE(arrives(boost::optional<std::string>("o")));
  EXPECT_TRUE(arrives(boost::variant<int, std::string>("v")));
  EXPECT_TRUE(arrives(std::queue<int>({3, 4})));
  EXPECT_EQ(copied(std::valarray<int>{5, 6})[1], 6);
}

TEST(BoostFallback, ContainersIterateInTheOrderThatBoostGives) {
  expect_order_of_boost(std::multimap<int, int>{{1, 1}, {1, 2}, {1, 3}, {2, 4}, {2, 5}});
  expect_order_of_boost(std::multiset<int, ByTens>{1, 2, 3, 11, 12});
  std::unordered_multimap<int, int> hashed;
  for (int number = 0; number < 100; ++number) hashed.emplace(number * number % 37, number);
  expect_order_of_boost(hashed);
  expect_order_of_boost(std::unordered_map<int, int>(hashed.begin(), hashed.end()));
}

}  // namespace
}  // namespace simwarp::testing::fallback
