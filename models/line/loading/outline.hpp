// What is left of a long station table once its plain runs are folded.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/line/input/folded_text.hpp"
#include "models/line/plant/plant.hpp"

namespace simwarp::line {

struct Outline {
  /// Where a fold was taken out of the text.
  struct Gap {
    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive& fold& text_before& rows_before& rows;
    }

    Fold fold;
    std::size_t text_before = 0;
    std::uint32_t rows_before = 0;  // in its part, and with empty ones, like the next
    std::uint32_t rows = 0;
  };

  /// What one rank has surveyed.
  struct Part {
    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive& text& gaps& rows;
    }

    std::string text;
    std::vector<Gap> gaps;
    std::uint32_t rows = 0;
  };

  FoldedText table;
  std::vector<Part> parts;
  std::uint64_t fingerprint = 0;  // of the plant's files, up to and with this one
};

/// Gives the plant its stations and folds. Throws InputError.
void read_outline(const Outline& outline, Plant& plant, Files& files);

}  // namespace simwarp::line
