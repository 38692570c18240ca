// Sets, references and create(). Simula's own rules for sets are in tests/simula.
#include "tests/lp/story.hpp"

#include <memory>

namespace simwarp::testing {
namespace {

struct Card : Link {
  explicit Card(int given) : number(given) {}
  ~Card() override { say("~", number); }
  int number;
};

TEST(Simset, ASetKeepsACreatedLinkAliveAndAMoveBetweenSetsDoesNotDropIt) {
  EXPECT_EQ(story([]() -> Task {
              Head<Card> hand;
              {
                Head<Card> deck;
                for (const int number : {1, 2, 3}) create<Card>(number)->into(deck);
                Card* const top = deck.first().get();
                top->into(hand);
                top->into(hand);
                say(deck.cardinal(), hand.cardinal());
              }
              hand.first()->follow(nullptr);
              say(hand.empty());
              co_return;
            }),
            "0:21 0:~2 0:~3 0:~1 0:1");
}

TEST(Simset, ALoopMayRemoveTheMemberInHand) {
  EXPECT_EQ(story([]() -> Task {
              Head<Card> deck;
              for (const int number : {1, 2, 3, 4}) create<Card>(number)->into(deck);
              for (Card& card : deck) {
                if (card.number != 3) card.out();
                say(card.number);
              }
              co_return;
            }),
            "0:1 0:~1 0:2 0:~2 0:3 0:4 0:~4 0:~3");
}

TEST(Simset, ALinkThatWasNotCreatedIsNeverDeletedAndLeavesItsSetWhenDestroyed) {
  EXPECT_EQ(story([]() -> Task {
              Head<Card> deck;
              Ref<Card> outlives;
              {
                Card card(1);
                card.into(deck);
                outlives = &card;
                card.out();
                card.into(deck);
              }
              say(deck.empty());
              co_return;
            }),
            "0:~1 0:1");
}

TEST(Simset, NeighboursOfAnotherClassAreNone) {
  EXPECT_EQ(story([]() -> Task {
              Head<> set;
              Link plain;
              Card card(1);
              plain.into(set);
              card.into(set);
              say(plain.suc<Card>()->number, !card.pred<Card>(), plain.prev() == &set);
              co_return;
            }),
            "0:111 0:~1");
}

TEST(Create, AConstructorMayHandOutItsObjectCreateOthersOrThrow) {
  struct Eager : Card {
    Eager(Head<Card>& set, int own) : Card(own) {
      const Ref<Eager> briefly = this;
      if (own == 1) static_cast<void>(create<Eager>(set, 2));
      into(set);
      if (own == 3) throw Error("refused");
    }
    Link part;  // not counted, though it is built during a create
  };
  EXPECT_EQ(story([]() -> Task {
              Head<Card> set;
              static_cast<void>(create<Eager>(set, 1));
              say_error_of([&] { return create<Eager>(set, 3); });
              say(set.cardinal());
              co_return;
            }),
            "0:~3 0:refused 0:2 0:~2 0:~1");
}

TEST(Create, FindsTheLinkBehindAnotherBase) {
  struct Ballast {
    virtual ~Ballast() = default;
    double weight = 1;
  };
  struct Heavy : Ballast, Card {
    Heavy() : Card(7) {}
  };
  EXPECT_EQ(story([]() -> Task {
              Ref<Card> card = create<Heavy>();
              say(card->number);
              card = nullptr;
              say("end");
              co_return;
            }),
            "0:7 0:~7 0:end");
}

}  // namespace
}  // namespace simwarp::testing
