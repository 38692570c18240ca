// The sections that only some plants have: orders, lead times by product and step, paces, people, vehicles, stocks and the calendar.

const shareCell = (estimate) => percent(estimate.mean);

// `columns` maps each heading to a function of a row. `which` says what the rows of a long list are.
function appendList(parent, { rows, count }, columns, which = "busiest") {
  const cells = rows.map((row) => Object.values(columns).map((textOf) => textOf(row)));
  appendTable(parent, [Object.keys(columns), ...cells]);
  if (rows.length < count) {
    parent.append(remark(`These are the ${rows.length} ${which} of ${fixed(count, 0)}; --csv has all.`));
  }
}

// A column of shares, for `appendList`, that is there only if some row has any.
const columnIfAny = (rows, heading, key) => (rows.some((row) => row[key].mean > 0) ? { [heading]: (row) => shareCell(row[key]) } : {});

// As many as a chart holds, those of greatest weight, in their given order.
function worstRows(rows, weightOf) {
  const kept = new Set([...rows].sort((a, b) => weightOf(b) - weightOf(a)).slice(0, MOST_BARS));
  return rows.filter((row) => kept.has(row));
}

const appendBarCount = (parent, drawn, count, which) =>
  drawn.length < count && parent.append(remark(`The chart has the ${drawn.length} ${which} of ${fixed(count, 0)}.`));

const ORDER_FATES = {
  onTime: { name: "on time", colour: "#0072b2" },
  atRisk: { name: "late in some runs", colour: "#e69f00" },
  late: { name: "late", colour: "#d55e00" },
  open: { name: "not yet due, or no due date", colour: "#c4c9cf" },
};

function fateOf({ on_time: { mean: chance } }) {
  if (chance === null) return ORDER_FATES.open;
  return chance === 1 ? ORDER_FATES.onTime : chance === 0 ? ORDER_FATES.late : ORDER_FATES.atRisk;
}

function ordersChart(parent, orders, start, end) {
  const finishOf = (order) => Math.max(order.finished.mean ?? end, order.release);
  const times = orders.flatMap((order) => [order.release, finishOf(order), order.due ?? order.release]);
  const unit = timeUnit(Math.max(...times));
  const names = orders.map((order) => order.name);
  const markDueDates = (chart) => orders.forEach(({ due }, row) => {
    const [x, y] = [chart.scales.x.getPixelForValue(due / unit.seconds), chart.scales.y.getPixelForValue(row)];
    if (due !== null) strokeLine(chart, "#1d2733", [x, y - 10], [x, y + 10]);
  });
  const data = orders.map((order) => [order.release / unit.seconds, finishOf(order) / unit.seconds]);
  const range = { suggestedMin: Math.min(...times) / unit.seconds, suggestedMax: Math.max(...times) / unit.seconds };
  addChart(parent, Math.max(heightOfRows(names.length), 110), {
    type: "bar", plugins: [{ afterDatasetsDraw: markDueDates }],
    data: { labels: names, datasets: [{ data, backgroundColor: orders.map((order) => fateOf(order).colour), maxBarThickness: 14, minBarLength: 2 }] },
    options: { indexAxis: "y", scales: { x: timeAxis(start, unit, { ...range, beginAtZero: false }), y: nameAxis(names) } },
  });
}

function showOrders(id, title, { orders, start, end }) {
  if (orders.count === 0) return;
  const lateness = (order) => order.lateness.mean ?? (order.on_time.mean === null ? -Number.MAX_VALUE : Number.MAX_VALUE);
  const drawn = worstRows(orders.rows, lateness);
  const part = drawn.length < orders.count ? `The ${drawn.length} latest of ${fixed(orders.count, 0)}. ` : "";
  const parent = section(id, title, `${part}A bar runs from the release to the mean finish, or else to the end of the run. The stroke is the due date.`);
  ordersChart(parent, drawn, start, end);
  parent.append(legend(Object.values(ORDER_FATES).filter((fate) => drawn.some((order) => fateOf(order) === fate))));
  const moment = (time) => {
    if (time === null) return "–";
    return start === undefined ? timeText(time) : dateText(start, time).slice(0, 16);
  };
  const unit = timeUnit(Math.max(...orders.rows.map((order) => Math.abs(order.lateness.mean))));
  appendList(parent, orders, {
    Order: (order) => order.name, product: (order) => order.product, quantity: (order) => fixed(order.quantity, 0),
    completed: (order) => cell(order.completed), due: (order) => moment(order.due), finished: (order) => moment(order.finished.mean),
    [`lateness (${unit.name})`]: (order) => cell(order.lateness, unit.seconds), "on time": (order) => shareCell(order.on_time),
  }, "latest");
}

function showProducts({ products }) {
  if (products.count < 2) return;
  const unit = timeUnit(Math.max(...products.rows.map((product) => product.mean.mean)));
  const parent = section("products", "Lead time by product");
  const drawn = worstRows(products.rows, (product) => product.completed.mean);
  estimateBars(parent, drawn, { key: "mean", title: `mean (${unit.name})`, per: unit.seconds }, () => COLOURS[0]);
  appendBarCount(parent, drawn, products.count, "commonest");
  const times = ["mean", "p50", "p95", "max"].map((key) => [`${key} (${unit.name})`, (product) => cell(product[key], unit.seconds)]);
  appendList(parent, products, { Product: (product) => product.name, completed: (product) => cell(product.completed), ...Object.fromEntries(times) }, "commonest");
}

function showSteps({ steps }) {
  if (steps.count === 0) return;
  const unit = timeUnit(Math.max(...steps.rows.map((step) => step.lead_time.mean)));
  const drawn = worstRows(steps.rows, (step) => step.waiting.mean * step.parts.mean);
  const parent = section("steps", "Lead time by step", drawn.length < steps.count ? `The ${drawn.length} steps at which parts wait longest in all.` : "");
  const parts = [
    { name: "waiting", colour: "#e69f00", values: drawn.map((step) => step.waiting.mean / unit.seconds) },
    { name: "the rest", colour: "#009e73", values: drawn.map((step) => (step.lead_time.mean - step.waiting.mean) / unit.seconds) },
  ];
  stackedBars(parent, drawn.map((step) => `${step.name} at ${step.station}`), parts, axis(`mean for a part (${unit.name})`));
  parent.append(legend(parts));
  appendList(parent, steps, {
    Step: (step) => step.name, station: (step) => step.station, parts: (step) => cell(step.parts),
    [`waiting (${unit.name})`]: (step) => cell(step.waiting, unit.seconds), [`lead time (${unit.name})`]: (step) => cell(step.lead_time, unit.seconds),
  }, "with the most waiting");
}

function showPaces({ paces, stops, stock_stops: bins, helpers }) {
  if (paces.count === 0) return;
  const stood = stops.rows.some((station) => station.stopped.mean > 0);
  const parent = section("paces", "Paced lines", stood ? "The bars show which station kept its line standing beyond the takt." : "No station kept its line standing.");
  if (stood) estimateBars(parent, stops.rows, { key: "stopped", title: "% of the time", per: 0.01 }, () => COLOURS[1]);
  if (stood) appendBarCount(parent, stops.rows, stops.count, "worst");
  appendList(parent, paces, {
    Pace: (pace) => pace.name, takt: (pace) => timeText(pace.takt), moves: (pace) => cell(pace.moves), "empty places": (pace) => cell(pace.empty_places),
    "stood beyond takt": (pace) => shareCell(pace.stopped), "of that, no room": (pace) => shareCell(pace.blocked),
  }, "most stopped");
  // A cut list has the greatest, so if it holds a 0 then nothing above 0 is missing from it.
  const appendAboveZero = (list, key, columns) => {
    const rows = list.rows.filter((row) => row[key].mean > 0).sort((a, b) => b[key].mean - a[key].mean);
    if (rows.length > 0) appendList(parent, { rows, count: rows.length < list.rows.length ? rows.length : list.count }, columns, "worst");
  };
  appendAboveZero(bins, "stopped", { "Missing bins": (row) => row.name, "kept the line standing": (row) => shareCell(row.stopped) });
  appendAboveZero(helpers, "helped", { Station: (row) => row.name, "a helper was at work": (row) => shareCell(row.helped) });
}

function showCrews({ crews, crew_shifts: inShifts }) {
  if (crews.count === 0) return;
  const parent = section("crews", "Crews", "Busy is a share of the time that the people are there.");
  const staffed = inShifts.rows.filter((row) => row.present.mean > 0);
  const drawn = worstRows(staffed.length > 0 ? staffed : crews.rows, (row) => row.busy.mean);
  estimateBars(parent, drawn, { key: "busy", title: "% busy", per: 0.01 }, () => COLOURS[0]);
  appendBarCount(parent, drawn, staffed.length > 0 ? staffed.length : crews.count, "busiest");
  appendList(parent, crews, {
    Crew: (crew) => crew.name, size: (crew) => (crew.size > 0 ? fixed(crew.size, 0) : "by shift"),
    busy: (crew) => shareCell(crew.busy), ...columnIfAny(crews.rows, "walking", "walking"), "requests waiting": (crew) => cell(crew.waiting),
  });
  if (inShifts.count === 0) return;
  appendList(parent, inShifts, { Crew: (row) => row.crew, shift: (row) => row.shift, present: (row) => cell(row.present), busy: (row) => shareCell(row.busy) });
}

function showCarriers({ carriers }) {
  if (carriers.count === 0) return;
  appendList(section("carriers", "Carriers"), carriers, {
    Carriers: (row) => row.name, count: (row) => fixed(row.count, 0), "in use": (row) => shareCell(row.busy), "requests waiting": (row) => cell(row.waiting),
  });
}

function showVehicles({ vehicles }) {
  if (vehicles.count === 0) return;
  const duties = ["loaded", "empty", "idle", "down"].map((duty) => [duty, (row) => shareCell(row[duty])]);
  appendList(section("vehicles", "Vehicles"), vehicles, {
    Vehicles: (row) => row.name, count: (row) => fixed(row.count, 0), ...Object.fromEntries(duties), "calls waiting": (row) => cell(row.waiting),
  });
}

function showStocks(data) {
  const { stocks, timeline } = data;
  if (stocks.count === 0) return;
  const levels = timeline?.stocks ?? [];
  const part = levels.length < stocks.count ? `the ${levels.length} of ${fixed(stocks.count, 0)} stocks with the most backlog` : "each stock";
  const parent = section("stocks", "Stocks", levels.length > 0 ? `The charts show ${part} in the first replication.` : "");
  appendList(parent, stocks, {
    Stock: (stock) => stock.name, "on hand": (stock) => cell(stock.on_hand), backlog: (stock) => cell(stock.backlog),
    orders: (stock) => cell(stock.orders), "cost an hour": (stock) => cell(stock.cost_per_hour), ...columnIfAny(stocks.rows, "machines starved", "starved"),
  }, "with the most backlog");
  const frames = panels(parent, levels.map(({ name }, place) => [`stock-${place}`, name]));
  levels.forEach(({ values }, place) => levelChart(frames[place], data, values, "on hand", levels.length > 3 ? 150 : 220));
}

function showCalendar({ days, shifts, per_day: perDay }) {
  if (days.count + shifts.count === 0) return;
  const parent = section("calendar", "Output by day and shift", `${cell(perDay)} products a day on average.`);
  if (days.count > 0) {
    addChart(parent, 220, {
      type: "bar",
      data: { labels: days.rows.map((day) => day.name), datasets: [{ data: days.rows.map((day) => day.completed.mean), backgroundColor: COLOURS[0], maxBarThickness: 60 }] },
      options: { scales: { x: { grid: { display: false }, ticks: { maxRotation: 0 } }, y: axis("products") } },
    });
  }
  if (shifts.count === 0) return;
  appendList(parent, shifts, { Shift: (shift) => shift.name, products: (shift) => cell(shift.completed), "in one shift": (shift) => cell(shift.completed_per_shift) });
}

function showTopics(data) {
  for (const show of [showPaces, showProducts, showSteps, showCalendar, showCrews, showCarriers, showVehicles, showStocks]) show(data);
}
