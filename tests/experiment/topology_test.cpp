#include <simwarp/topology.hpp>

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace simwarp {
namespace {

using Lps = std::vector<LpId>;

TEST(Grid, HasEdgesWhereATorusWraps) {
  EXPECT_EQ(Grid(4, 3).neighbours(0), (Lps{1, 4}));
  EXPECT_EQ(Grid(4, 3).with_diagonals().neighbours(5), (Lps{0, 1, 2, 4, 6, 8, 9, 10}));
  EXPECT_EQ(Grid::torus(4, 3).neighbours(0), (Lps{8, 3, 1, 4}));
  EXPECT_EQ(Grid::ring(2).neighbours(0), Lps{1});
  EXPECT_EQ(Grid(4, 3).neighbour(3, 1, 0), std::nullopt);
  EXPECT_EQ(Grid::torus(4, 3).at(-9, 7), 7);
  EXPECT_EQ(Grid(4, 3).graph().edges.size(), 17U);
  EXPECT_THROW(Grid(0, 3), InputError);
  EXPECT_THROW(Grid(INT64_MAX, 3), InputError);
}

std::string links_in(const std::string& text, Network::Direction direction = Network::Direction::one_way) {
  const auto path = std::filesystem::temp_directory_path() / ("edges-" + std::to_string(getpid()));
  std::ofstream(path) << text;
  std::string links;
  try {
    const Network network = Network::read(path, direction);
    for (LpId lp = 0; lp < network.size(); ++lp) {
      for (std::size_t link = 0; link < network.neighbours(lp).size(); ++link) {
        links += std::to_string(lp) + '>' + std::to_string(network.neighbours(lp)[link]) + ':' +
                 std::to_string(network.weights(lp)[link]).substr(0, 3) + ' ';
      }
    }
  } catch (const InputError& error) {
    links = std::string(error.what()).substr(path.string().size() + 2);
  }
  std::filesystem::remove(path);
  return links;
}

TEST(Network, ReadsAListHoweverItWasSaved) {
  for (const char* text :
       {"0 1 2.5\n2   0\n", "from,to,km\r\n0,1,2.5\r\n\r\n2,0,\r\n",
        "\xEF\xBB\xBFRoads 2026;;\n;;\nA;B;C\n0;1;2,5\n2;0;1",
        "# a comment\nWeight\tTarget\tSource\tnote\n2.5\t1\t0\tx\n1\t0\t2\n", "\"0\", \"1\", \"2.5\"\r2,0\r"})
    EXPECT_EQ(links_in(text), "0>1:2.5 2>0:1.0 ") << text;
  EXPECT_EQ(links_in("0 1 2.5", Network::Direction::both_ways), "0>1:2.5 1>0:2.5 ");
}

TEST(Network, NamesTheLineAtFault) {
  EXPECT_EQ(links_in("0 1\n2\n"), "line 2: an edge needs two nodes");
  EXPECT_EQ(links_in("0 1\n2 -1\n"), "line 2: a node is a whole number from 0 to 99999999, not '-1'");
  EXPECT_EQ(links_in("a,1\n2,1\n"), "line 1: a node is a whole number from 0 to 99999999, not 'a'");
  EXPECT_EQ(links_in("0,1,far\n"), "line 1: the weight 'far' is not a number");
  EXPECT_EQ(links_in("Oslo,Bergen\n"), " has no edges: each line needs the numbers of two nodes");
  EXPECT_THROW(Network({{0, -1}}), InputError);
}

}  // namespace
}  // namespace simwarp
