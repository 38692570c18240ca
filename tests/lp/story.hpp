// Runs a short main program in every way there is, and returns what it said.
#pragma once

#include "tests/support/engines.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

namespace simwarp::testing {

template <class... Values>
void say(const Values&... values) {
  print(time(), ':', values...);
}

/// With one LP the run includes the rollback check and the system allocator.
Observed observe_story(Task (*main)(), LpId lps = 1);

/// The lines joined by spaces, and then any error.
std::string story(Task (*main)(), LpId lps = 1);

/// Runs `work`, and says the text of the Error that it throws.
Task say_error(Task work);

template <class Awaitable>
Task awaiting(Awaitable awaitable) {
  [[maybe_unused]] const auto value = co_await std::move(awaitable);
}

template <class Function>
void say_error_of(Function function) {
  try {
    static_cast<void>(function());
    say("no error");
  } catch (const Error& error) {
    say(error.what());
  }
}

/// A process that is destroyed when its owner says so.
struct Mortal : Process {
  explicit Mortal(Task given) : work(std::move(given)) { schedule(this); }
  Task body() override { return std::move(work); }
  Task work;
};

struct Farewell {
  explicit Farewell(const char* text) : words(text) {}
  ~Farewell() { say(words); }
  const char* words;
};

}  // namespace simwarp::testing
