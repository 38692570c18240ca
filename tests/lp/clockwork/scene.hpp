// Lets a test write a model as one coroutine, whose locals are the parts of a complex.
#pragma once

#include <simwarp/simwarp.hpp>

#include "tests/support/engines.hpp"

#include <gtest/gtest.h>

#include <string>

namespace simwarp::testing {

using Script = Task (*)();

inline Model scene(Script script, LpId lps = 1) {
  struct Stage : LogicalProcess {
    explicit Stage(Script given) : script(given) {}
    Task main() override { return script(); }
    Script script;
  };
  Model model = model_of<Stage>(lps, script);
  model.end = 1000;
  model.may_cut_off_processes = true;
  return model;
}

/// What the script prints, with `|` for each line end, and then its error. It is the same in every engine.
inline std::string played(Script script, LpId lps = 1) {
  Observed seen = expect_same_without_rollbacks(scene(script, lps));
  for (char& letter : seen.output) {
    if (letter == '\n') letter = '|';
  }
  return seen.output + seen.error;
}

inline ::testing::AssertionResult says(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

}  // namespace simwarp::testing
