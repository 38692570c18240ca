#include <simwarp/detail/kernel/frontend/program/chart.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <ranges>
#include <span>

namespace simwarp::detail {
namespace {

struct ChartAxis {
  void cover(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }

  double pixel(double value) const {
    return first_pixel + (last_pixel - first_pixel) * (value - low) / (high - low);
  }

  std::vector<double> ticks() const {
    const double rough = (high - low) / 5;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    std::vector<double> all;
    for (int tick = 0; tick < 7; ++tick) {
      if (const double value = (std::ceil(low / step) + tick) * step; value <= high) all.push_back(value);
    }
    return all;
  }

  double first_pixel;
  double last_pixel;
  double low = INFINITY;
  double high = -INFINITY;
};

struct ChartMark {
  double x = 0;
  double y = 0;
  double low = INFINITY;
  double high = -INFINITY;
};

std::vector<ChartMark> marks_of(std::span<const Curve::Point> points) {
  constexpr std::size_t most_marks = 400;
  const std::size_t together = points.size() / most_marks + 1;
  std::vector<ChartMark> marks;
  for (std::size_t first = 0; first < points.size(); first += together) {
    const auto group = points.subspan(first, std::min(together, points.size() - first));
    ChartMark& mark = marks.emplace_back();
    for (const auto [x, y, margin] : group) {
      mark.x += x / static_cast<double>(group.size());
      mark.y += y / static_cast<double>(group.size());
      mark.low = std::min(mark.low, y - (std::isfinite(margin) ? margin : 0));
      mark.high = std::max(mark.high, y + (std::isfinite(margin) ? margin : 0));
    }
  }
  return marks;
}

void write_curve(std::ostream& out, const std::vector<ChartMark>& marks, const ChartAxis& x,
                 const ChartAxis& y) {
  const auto point = [&](double across, double up) {
    out << fmt::format("{:.1f},{:.1f} ", x.pixel(across), y.pixel(up));
  };
  out << "<polygon points='";
  for (const ChartMark& mark : marks) point(mark.x, mark.high);
  for (auto mark = marks.rbegin(); mark != marks.rend(); ++mark) point(mark->x, mark->low);
  out << "'/><polyline points='";
  for (const ChartMark& mark : marks) point(mark.x, mark.y);
  if (marks.size() == 1) point(marks[0].x, marks[0].y);  // its round ends then make a dot
  out << "'/>";
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool is_markup = std::string_view("<>&'\"").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

void write_chart(std::ostream& out, std::string_view title, std::string_view x_label,
                 const std::vector<Curve>& curves) {
  ChartAxis x{64, 460};
  ChartAxis y{200, 10, 0, 0};
  std::vector<std::vector<ChartMark>> all_marks;
  for (const Curve& curve : curves) {
    for (const ChartMark& mark : all_marks.emplace_back(marks_of(curve.points))) {
      x.cover(mark.x);
      y.cover(mark.low);
      y.cover(mark.high);
    }
  }
  if (x.low > x.high) return;
  for (ChartAxis* axis : {&x, &y}) {
    if (axis->low == axis->high) axis->high += std::max(1.0, std::abs(axis->low));
  }

  out << fmt::format(
      "<figure><figcaption>{0}</figcaption><svg viewBox='0 0 480 240' role='img' aria-label='{0}'>",
      html_text(title));
  for (const double tick : y.ticks()) {
    out << fmt::format(
        "<path d='M64,{0:.1f}H460'/><text x='58' y='{0:.1f}' dy='4' text-anchor='end'>{1:.4g}</text>",
        y.pixel(tick), tick + 0.0);
  }
  for (const double tick : x.ticks())
    out << fmt::format("<text x='{:.1f}' y='217'>{:.7g}</text>", x.pixel(tick), tick + 0.0);
  out << fmt::format("<text x='262' y='235'>{}</text>", html_text(x_label));
  for (std::size_t place = 0; place < curves.size(); ++place) {
    out << fmt::format("<g class='c{}'><title>{}</title>", place, html_text(curves[place].name));
    write_curve(out, all_marks[place], x, y);
    out << "</g>";
  }
  out << "</svg></figure>\n";
}

}  // namespace simwarp::detail
