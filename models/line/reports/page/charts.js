// The charts, drawn by Chart.js.

const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1d2733", "#8a96a3"];

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.locale = "en";
Chart.defaults.plugins.legend.display = false;
Chart.defaults.plugins.legend.labels.boxWidth = 12;

function addChart(parent, height, config) {
  const canvas = html("canvas", { role: "img", "aria-label": parent.querySelector("h2, h3").textContent });
  parent.append(html("div", { class: "chart", style: `height:${height}px` }, canvas));
  return new Chart(canvas, config);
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
  const known = points.filter((point) => point[along] !== null);
  return {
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

// `wholeOf` gives the share of a station's time that counts as 100%.
function stateChart(parent, stations, states, title, wholeOf = () => 1) {
  const parts = states.map((state) => ({ ...state, values: stations.map((station) => (100 * station.shares[state.index]) / wholeOf(station)) }));
  stackedBars(parent, stations.map((station) => station.name), parts, axis(title, { max: 100 }));
  parent.append(legend(states));
}

// A bar for each entry's estimate of one figure, which `colourOf` gets.
function estimateBars(parent, entries, { key, title, per }, colourOf) {
  if (entries.every((entry) => !entry[key].mean)) {
    parent.append(html("p", { class: "note" }, "It is 0 for all."));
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

function histogramChart(parent, { start, width, counts }) {
  const unit = timeUnit(start + (width * counts.length) / 2);
  const data = counts.map((count, bin) => ({ x: (start + (bin + 0.5) * width) / unit.seconds, y: count }));
  addChart(parent, 260, {
    type: "bar",
    data: { datasets: [{ data, backgroundColor: COLOURS[0], barPercentage: 0.95, categoryPercentage: 1, maxBarThickness: 60 }] },
    options: { scales: { x: axis(`lead time (${unit.name})`, { offset: false, grid: { offset: false } }), y: axis("products") } },
  });
}

function timelineChart(parent, { width, warmup, wip, stocks }) {
  const unit = timeUnit(width * wip.length);
  const datasets = [{ name: "in the line (wip)", values: wip }, ...stocks].map(({ name, values }, place) => ({
    label: shortened(name, 24), borderColor: COLOURS[place], backgroundColor: COLOURS[place], borderWidth: 1.5, pointRadius: 0,
    yAxisID: place === 0 ? "y" : "items",
    data: values.map((y, bin) => ({ x: ((bin + 0.5) * width) / unit.seconds, y })),
  }));
  const shadeWarmup = ({ ctx, chartArea, scales }) => {
    ctx.fillStyle = "#eceff2";
    const right = Math.min(scales.x.getPixelForValue(warmup / unit.seconds), chartArea.right);
    ctx.fillRect(chartArea.left, chartArea.top, right - chartArea.left, chartArea.height);
  };
  addChart(parent, 260, {
    type: "line", data: { datasets }, plugins: [{ beforeDraw: shadeWarmup }],
    options: {
      interaction: { mode: "index", intersect: false }, plugins: { legend: { display: stocks.length > 0 } },
      scales: {
        x: axis(`time (${unit.name})`, { min: 0, max: (width * wip.length) / unit.seconds }),
        y: axis("products in the line", { beginAtZero: true }),
        items: axis("items on hand", { display: "auto", position: "right", beginAtZero: true, grid: { display: false } }),
      },
    },
  });
}

function curveChart(parent, curves, figure, title, unit) {
  const labels = [...new Set(curves.points.map((point) => point.label))];
  const numeric = curves.by_stock || labels.every((label) => Number.isFinite(Number(label)));
  const xOf = (point) => (curves.by_stock ? point.stock.mean : numeric ? Number(point.label) : point.label);
  const names = [...new Set(curves.points.map((point) => point.series))];
  const datasets = names.map((name, place) => {
    const data = curves.points.filter((point) => point.series === name).map((point) => {
      const { mean, ci95 } = point[figure];
      return { x: xOf(point), y: mean === null ? null : mean / unit, ci95: ci95 / unit, point };
    });
    if (numeric) data.sort((a, b) => a.x - b.x);
    const isBest = data.map(({ point }) => curves.by_stock && point.label === "best");
    return {
      label: name, data, borderColor: COLOURS[place], backgroundColor: COLOURS[place], borderWidth: 1.5, clip: false,
      pointRadius: isBest.map((best) => (best ? 7 : data.length > 100 ? 0 : 3)),
      pointBackgroundColor: isBest.map((best) => (best ? "#d55e00" : COLOURS[place])),
    };
  });
  const callbacks = {
    title: ([{ raw }]) => `${raw.point.label} ${raw.point.series}`,
    label: ({ raw }) => estimateTexts(raw.point[figure], unit).join(""),
  };
  addChart(parent, 260, {
    type: "line", data: { labels: numeric ? [] : labels, datasets }, plugins: [whiskers("y")],
    options: {
      plugins: { legend: { display: names.length > 1 }, tooltip: { callbacks } },
      scales: {
        x: axis(curves.axis, { type: numeric ? "linear" : "category" }),
        y: axis(title, intervalRange(datasets.flatMap((dataset) => dataset.data), "y")),
      },
    },
  });
}
