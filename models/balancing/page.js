// The page of `simwarp balance`: each station's tasks against the takt, and the balances that were simulated.

const seconds = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });

// The n-th part of each bar is the station's n-th task.
function loadChart(parent, stations, takt, times) {
  const mostTasks = 40;
  const depth = Math.max(...stations.map(({ tasks }) => tasks.length));
  const names = stations.map(({ name }) => name);
  const datasets = depth > mostTasks
    ? [{ data: stations.map(({ load }) => load), backgroundColor: COLOURS[0] }]
    : Array.from({ length: depth }, (_, place) => ({
      data: stations.map(({ tasks }) => times.get(tasks[place]) ?? null), tasks: stations.map(({ tasks }) => tasks[place]),
      backgroundColor: place % 2 === 0 ? COLOURS[0] : "#3d93c6", borderColor: "#fff", borderWidth: { right: 1 }, maxBarThickness: 40,
    }));
  const annotate = (chart) => {
    const { ctx, chartArea, scales } = chart;
    Object.assign(ctx, { fillStyle: "#fff", font: "11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    datasets.forEach(({ tasks = [] }, place) => tasks.forEach((task, row) => {
      const { x, y, base } = chart.getDatasetMeta(place).data[row];
      if (task !== undefined && x - base > 30) ctx.fillText(shortened(task, Math.floor((x - base) / 7)), (x + base) / 2, y);
    }));
    strokeLine(chart, COLOURS[1], [scales.x.getPixelForValue(takt), chartArea.top], [scales.x.getPixelForValue(takt), chartArea.bottom]);
  };
  const label = ({ dataset, dataIndex, raw }) => `${dataset.tasks?.[dataIndex] ?? "load"}: ${seconds(raw)} s`;
  addChart(parent, Math.max(60 + 30 * names.length, 130), {
    type: "bar", data: { labels: names, datasets }, plugins: [{ afterDatasetsDraw: annotate }],
    options: {
      indexAxis: "y", plugins: { tooltip: { callbacks: { label } } },
      scales: { x: axis("mean time (s)", { stacked: true, suggestedMax: 1.02 * takt }), y: { ...nameAxis(names), stacked: true } },
    },
  });
}

function showStations({ stations, takt, mix }, times) {
  const mostBars = 100;
  const part = stations.length > mostBars ? ` It has the first ${mostBars} of ${fixed(stations.length, 0)} stations, and the table has all.` : "";
  const parent = section("loads", "Stations", `The chart shows each station's tasks, and the line is the takt.${part}`);
  loadChart(parent, stations.slice(0, mostBars), takt, times);
  const products = Object.keys(mix);
  appendTable(parent, [["Station", "load (s)", "of takt", "sd (s)", ...products.map((product) => `${product} (s)`), "tasks"],
    ...stations.map(({ name, load, sd, product_loads: loads, tasks }) =>
      [name, seconds(load), percent(load / takt), seconds(sd), ...products.map((product) => seconds(loads[product])), tasks.join(", ")])]);
}

function showCandidates(candidates, recommended) {
  const parent = section("candidates", "Balances", `All were simulated on the same random numbers, and ${recommended} makes most. Whiskers are 95% intervals.`);
  const best = candidates.find(({ name }) => name === recommended).throughput_per_hour;
  estimateBars(parent, candidates, { key: "throughput_per_hour", title: "products an hour", per: 1 }, (rate) => (rate === best ? COLOURS[0] : COLOURS[7]));
  appendTable(parent, [["Balance", "aim", "longest load (s)", "an hour", "less the recommended", "lead time (s)"],
    ...candidates.map((each) => [each.name, each.aim, seconds(each.longest_load), cell(each.throughput_per_hour),
      each.name === recommended ? "" : cell(each.difference), cell(each.lead_time)])]);
}

function showBalance({ file, conclusions, balance, candidates, task_times: times }) {
  showHeader(file, "simwarp balance", data);
  showConclusions(conclusions);
  const { throughput_per_hour: rate, lead_time: leadTime } = candidates.find(({ name }) => name === balance.recommended);
  const exactly = (mean) => ({ mean, ci95: null });
  showTiles([tile("Stations", exactly(balance.station_count)), tile("Takt, s", exactly(balance.takt)), tile("Efficiency, %", exactly(balance.efficiency), 0.01),
    tile("Throughput, an hour", rate), tile("Mean lead time, s", leadTime)]);
  showStations(balance, new Map(times));
  const simulated = candidates.filter((each) => each.throughput_per_hour.mean !== null);
  if (simulated.length > 1) showCandidates(simulated, balance.recommended);
}

showBalance(data);
