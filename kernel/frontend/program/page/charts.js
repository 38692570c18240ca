// The charts, drawn by Chart.js.

const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1d2733", "#8a96a3"];

const hasCharts = typeof Chart !== "undefined";

if (hasCharts) {
  Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, locale: "en" });
  Chart.defaults.plugins.legend.display = false;
} else {
  report.append(html("p", { class: "warning wide" }, "This program was built without Chart.js, so the page has no charts."));
}

function addChart(parent, height, config) {
  if (!hasCharts) return null;
  const canvas = html("canvas", { role: "img", "aria-label": parent.querySelector("h2, h3").textContent });
  parent.append(html("div", { class: "chart", style: `height:${height}px` }, canvas));
  const chart = new Chart(canvas, config);
  whenResized(() => {
    chart.options.devicePixelRatio = Math.max(devicePixelRatio, isPrinting() ? 2 : 1);
    chart.resize();
  });
  return chart;
}

const axis = (text, more = {}) => ({ type: "linear", title: { display: true, text }, ...more });

// Names get at most two fifths of a narrow chart.
const nameAxis = (names) => ({
  type: "category", grid: { display: false },
  ticks: {
    autoSkip: false,
    callback(place) {
      return shortenedInside(names[place], clamped(Math.floor(this.chart.width / 17), 10, 32));
    },
  },
});

const heightOfRows = (rows) => 60 + 21 * rows;

function strokeLine(chart, colour, ...corners) {
  chart.ctx.save();
  chart.ctx.strokeStyle = colour;
  chart.ctx.lineWidth = 1.5;
  chart.ctx.stroke(new Path2D("M" + corners.join(" L")));
  chart.ctx.restore();
}

// A whisker for the 95% interval of each point that has a `ci95`.
const whiskers = (along) => ({
  afterDatasetDraw(chart, { index, meta }) {
    const { data, borderColor } = chart.data.datasets[index];
    meta.data.forEach((mark, place) => {
      const point = data[place];
      if (!point.ci95) return;
      const ends = [-1, 1].map((side) => chart.scales[along].getPixelForValue(point[along] + side * point.ci95));
      strokeLine(chart, borderColor, ...ends.map((end) => (along === "x" ? [end, mark.y] : [mark.x, end])));
    });
  },
});

function intervalRange(points, along) {
  const known = points.filter((point) => point[along] !== null && point.ci95 !== undefined);
  return known.length === 0 ? {} : {
    suggestedMin: Math.min(...known.map((point) => point[along] - point.ci95)),
    suggestedMax: Math.max(...known.map((point) => point[along] + point.ci95)),
  };
}

// Each of `parts` has a name, a colour, and a value for each bar.
function stackedBars(parent, names, parts, scale) {
  const datasets = parts.map(({ name, colour, values }) => ({ label: name, backgroundColor: colour, data: values, maxBarThickness: 40 }));
  addChart(parent, Math.max(heightOfRows(names.length), 150), {
    type: "bar", data: { labels: names, datasets },
    options: { indexAxis: "y", scales: { x: { ...scale, stacked: true }, y: { ...nameAxis(names), stacked: true } } },
  });
}

// A bar for each entry's estimate of one figure, which `colourOf` gets.
function estimateBars(parent, entries, { key, title, per }, colourOf) {
  if (entries.every((entry) => !entry[key].mean)) {
    parent.append(remark("It is 0 for all."));
    return;
  }
  const names = entries.map((entry) => entry.name);
  const data = entries.map(({ name, [key]: { mean, ci95 } }) => ({ y: name, x: mean === null ? null : mean / per, ci95: ci95 / per }));
  const label = ({ dataIndex }) => `${estimateTexts(entries[dataIndex][key], per).join("")} ${title}`;
  const backgroundColor = entries.map((entry) => colourOf(entry[key]));
  addChart(parent, Math.max(heightOfRows(names.length), 110), {
    type: "bar", plugins: [whiskers("x")],
    data: { labels: names, datasets: [{ data, borderColor: "#1d2733", backgroundColor, maxBarThickness: 26, minBarLength: 2 }] },
    options: {
      indexAxis: "y", plugins: { tooltip: { callbacks: { label } } },
      scales: { x: axis(title, { ...intervalRange(data, "x"), ticks: { maxRotation: 0 } }), y: nameAxis(names) },
    },
  });
}

// A band between the `low` and `high` of each line's points.
const bands = {
  beforeDatasetDraw({ ctx, data: { datasets }, scales }, { index }) {
    const { data: points, borderColor } = datasets[index];
    if (points[0]?.low === undefined) return;
    const edge = (side) => points.map((point) => [scales.x.getPixelForValue(point.x), scales.y.getPixelForValue(point[side])]);
    ctx.fillStyle = `${borderColor}26`;
    ctx.fill(new Path2D(`M${[...edge("low"), ...edge("high").reverse()].join(" L")}`));
  },
};

// Each line has a name and points. A point has x and y, and may have a `ci95` or a `low` and `high`, a `title` and `isBest`.
function lineChart(parent, lines, x, y, { height = 260, labels = [], plugins = [] } = {}) {
  const datasets = lines.map(({ name, points }, place) => ({
    label: name, data: points, borderColor: COLOURS[place], backgroundColor: COLOURS[place], borderWidth: 1.5, clip: false,
    pointRadius: points.map(({ isBest }) => (isBest ? 7 : points.length > 60 ? 0 : 3)),
    pointBackgroundColor: points.map(({ isBest }) => COLOURS[isBest ? 1 : place]),
  }));
  const ends = lines.flatMap(({ points }) => points).map((point) =>
    (point.low === undefined ? point : { y: (point.low + point.high) / 2, ci95: (point.high - point.low) / 2 }));
  const callbacks = {
    title: ([{ raw, label }]) => raw.title ?? label,
    label: ({ raw, dataset }) => (raw.title || !dataset.label ? "" : `${dataset.label}: `) + cell({ mean: raw.y, ci95: raw.ci95 }),
  };
  addChart(parent, height, {
    type: "line", data: { labels, datasets }, plugins: [bands, whiskers("y"), ...plugins],
    options: {
      interaction: { mode: "nearest", intersect: false }, plugins: { tooltip: { callbacks } },
      scales: { x, y: { ...intervalRange(ends, "y"), ...y } },
    },
  });
  if (lines.length > 1) parent.append(legend(lines.map(({ name }, place) => ({ name, colour: COLOURS[place] }))));
}
