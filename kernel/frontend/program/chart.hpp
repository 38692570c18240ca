// A line chart as SVG.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace simwarp::detail {

struct Curve {
  struct Point {
    double x;
    double y;
    double margin;  // NaN if there is none
  };

  std::string name;
  std::vector<Point> points;  // by rising x, and all finite
};

/// A curve's colour is that of the style class `c` and its place. Many points are drawn as their means and
/// range.
void write_chart(std::ostream& out, std::string_view title, std::string_view x_label,
                 const std::vector<Curve>& curves);

std::string html_text(std::string_view text);

}  // namespace simwarp::detail
