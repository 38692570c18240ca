// The charts that only plants have.

// `wholeOf` gives the share of a station's time that counts as 100%.
function stateChart(parent, stations, states, title, wholeOf = () => 1) {
  const parts = states.map((state) => ({ ...state, values: stations.map((station) => (100 * station.shares[state.index]) / wholeOf(station)) }));
  stackedBars(parent, stations.map((station) => station.name), parts, axis(title, { max: 100 }));
  parent.append(legend(states));
}

function histogramChart(parent, { start, width, counts }) {
  const unit = timeUnit(start + (width * counts.length) / 2);
  const bars = counts.map((count, bin) => ({ x: (start + (bin + 0.5) * width) / unit.seconds, y: count }));
  addChart(parent, 260, {
    type: "bar",
    data: { datasets: [{ data: bars, backgroundColor: COLOURS[0], barPercentage: 0.95, categoryPercentage: 1, maxBarThickness: 60 }] },
    options: { scales: { x: axis(`lead time (${unit.name})`, { offset: false, grid: { offset: false } }), y: axis("products") } },
  });
}

// `values` are the means over the bins of the timeline.
function levelChart(parent, { timeline: { width, warmup }, start }, values, title, height = 260) {
  const unit = timeUnit(width * values.length);
  const points = values.map((y, bin) => ({ x: ((bin + 0.5) * width) / unit.seconds, y }));
  const shadeWarmup = ({ ctx, chartArea, scales }) => {
    ctx.fillStyle = "#eceff2";
    const right = Math.min(scales.x.getPixelForValue(warmup / unit.seconds), chartArea.right);
    ctx.fillRect(chartArea.left, chartArea.top, right - chartArea.left, chartArea.height);
  };
  lineChart(parent, [{ name: title, points }], timeAxis(start, unit, { min: 0, max: (width * values.length) / unit.seconds }),
    axis(title, { beginAtZero: true }), { height, plugins: [{ beforeDraw: shadeWarmup }] });
}

function curveChart(parent, curves, figure, title, unit) {
  const labels = [...new Set(curves.points.map((point) => point.label))];
  const numeric = curves.by_stock || labels.every((label) => Number.isFinite(Number(label)));
  const xOf = (point) => (curves.by_stock ? point.stock.mean : numeric ? Number(point.label) : point.label);
  const lines = [...new Set(curves.points.map((point) => point.series))].map((name) => {
    const points = curves.points.filter((point) => point.series === name).map((point) => {
      const { mean, ci95 } = point[figure];
      return {
        x: xOf(point), y: mean === null ? null : mean / unit, ci95: ci95 / unit,
        title: `${point.label} ${name}`, isBest: curves.by_stock && point.label === "best",
      };
    });
    return { name, points: numeric ? points.sort((a, b) => a.x - b.x) : points };
  });
  lineChart(parent, lines, axis(curves.axis, { type: numeric ? "linear" : "category" }), axis(title), { labels: numeric ? [] : labels });
}
