// Lays the report out from its data: the answer first, then the plant.

const statesIn = (stations) => STATES.filter((state) => stations.some((station) => station.shares[state.index] > 0));

function showHeader(data) {
  document.title = `${data.file} - simwarp ${data.command}`;
  const [plant] = data.assumptions.split("\n");
  const header = html("header", {}, html("h1", {}, data.file),
    html("p", { class: "note" }, `simwarp ${data.command} · ${plant.slice(plant.lastIndexOf(": ") + 2)}`));
  const warnings = data.partial ? ["Partial results: the runs were stopped early.", ...data.warnings] : data.warnings;
  header.append(...warnings.map((text) => html("p", { class: "warning" }, text)));
  document.getElementById("report").append(header);
}

function showAnswer(data) {
  if (data.conclusions.length === 0) return;
  const answer = html("section", { id: "answer", class: "wide" },
    ...data.conclusions.map((text, place) => html("p", { class: place === 0 ? "answer" : "note" }, text)));
  const choices = data.best.map(([field, value]) => html("span", {}, `${field} = `, html("b", {}, value)));
  if (choices.length > 0) answer.append(html("div", { class: "choices" }, ...choices));
  document.getElementById("report").append(answer);
}

function showHeadline(data) {
  const { throughput, wip, lead_time: leadTime, on_time: onTime, last_finish: lastFinish, cost } = data.headline;
  const hasShifts = data.per_scheduled_hour.mean !== null;
  const unit = timeUnit(leadTime.mean);
  const tile = (title, estimate, per = 1) => {
    const [mean, interval] = estimateTexts(estimate, per);
    return html("div", { class: "tile" }, html("span", {}, title), html("b", {}, mean, html("small", {}, interval)));
  };
  const tiles = html("div", { id: "headline", class: "tiles" },
    tile(hasShifts ? "Throughput, a calendar hour" : "Throughput, an hour", throughput),
    ...(hasShifts ? [tile("Throughput, a scheduled hour", data.per_scheduled_hour)] : []), tile(`Mean lead time, ${unit.name}`, leadTime, unit.seconds),
    tile(`95% are through in, ${unit.name}`, data.p95, unit.seconds), tile("Products in the line", wip));
  if (data.delivery_time.mean > leadTime.mean) tiles.append(tile(`From release, ${unit.name}`, data.delivery_time, unit.seconds));
  if (onTime.mean !== null) tiles.append(tile("Orders on time, %", onTime, 0.01));
  const finishUnit = timeUnit(lastFinish.mean);
  if (lastFinish.mean !== null) tiles.append(tile(`Last order finished, ${finishUnit.name}`, lastFinish, finishUnit.seconds));
  if (data.costed) tiles.append(tile(`Cost of ${shortened(data.costed, 16)}, an hour`, cost));
  document.getElementById("report").append(tiles);
}

function showCurves(data) {
  const { curves } = data;
  if (curves.points.length === 0) return;
  const unit = timeUnit(Math.max(...curves.points.map((point) => point.lead_time.mean)));
  const figures = [["throughput", "Throughput", "products an hour", 1], ["lead_time", "Lead time", `mean (${unit.name})`, unit.seconds]];
  if (!curves.by_stock) figures.push(["wip", "Products in the line", "wip", 1]);
  if (curves.points.some((point) => point.on_time.mean !== null)) figures.push(["on_time", "Orders on time", "%", 0.01]);
  if (data.costed) figures.push(["cost", `Cost of ${data.costed}`, "an hour", 1]);
  let note = curves.by_stock ? "The large point is the best. " : "";
  if (curves.series_count > COLOURS.length) note = `The first ${COLOURS.length} of ${curves.series_count} curves. `;
  figures.forEach(([figure, title, label, per], place) => {
    const alone = place === figures.length - 1 && place % 2 === 0;
    curveChart(section(`curve-${figure}`, title, note + "Whiskers are 95% intervals.", alone), curves, figure, label, per);
  });
}

function appendRows(parent, { rows, count }) {
  parent.append(html("div", { class: "scroll" }, table(rows)));
  if (rows.length - 1 < count) parent.append(html("p", { class: "note" }, `These are the first ${rows.length - 1}; --csv has all.`));
}

// The figures by which alternatives are judged. `better` is the sign of a change for the better.
function keyFigures(data) {
  const unit = timeUnit(data.headline.lead_time.mean);
  const finishUnit = timeUnit(data.headline.last_finish.mean);
  return [
    { key: "throughput", name: "Throughput", title: "products an hour", per: 1, better: 1 },
    { key: "lead_time", name: "Lead time", title: unit.name, per: unit.seconds, better: -1 },
    { key: "wip", name: "Products in the line", title: "products", per: 1, better: -1 },
    { key: "on_time", name: "Orders on time", title: "percentage points", per: 0.01, better: 1 },
    { key: "last_finish", name: "Last order finished", title: finishUnit.name, per: finishUnit.seconds, better: -1 },
  ];
}

const VERDICTS = {
  better: { name: "better", colour: "#0072b2" },
  worse: { name: "worse", colour: "#d55e00" },
  unclear: { name: "cannot be told from 0", colour: "#c4c9cf" },
};

const verdictColour = ({ better }) => ({ mean, ci95 }) =>
  VERDICTS[Math.abs(mean) <= ci95 ? "unclear" : better * mean > 0 ? "better" : "worse"].colour;

// A chart for each figure, side by side.
function appendDifferences(parent, id, entries, figures) {
  const panels = parent.appendChild(html("div", { class: "panels" }));
  const known = figures.filter(({ key }) => entries.some((entry) => entry[key].mean !== null));
  const frames = known.map((figure) => panels.appendChild(html("div", { id: `${id}-${figure.key}` }, html("h3", {}, figure.name))));
  known.forEach((figure, place) => estimateBars(frames[place], entries, figure, verdictColour(figure)));
  parent.append(legend(Object.values(VERDICTS)));
}

const PAIRED = "Differences are paired, run by run. Whiskers are 95% intervals, and ~ marks what the runs cannot tell from 0.";

function showComparison(data) {
  appendRows(section("comparison", "Scenarios", data.has_scenarios ? "" : "Differences are paired; ~ marks those that the runs cannot tell from 0."), data.comparison);
  if (!data.differences || !data.headline) return;
  const parent = section("differences", `Against ${data.subject}`, PAIRED);
  appendDifferences(parent, "difference", data.differences, keyFigures(data));
  appendRows(parent, data.difference_table);
}

function showLevers(data) {
  const mostLevers = 15;
  const parent = section("levers", "Levers", "What one change alone does, the best first. " + PAIRED);
  appendDifferences(parent, "lever", data.levers.slice(0, mostLevers), keyFigures(data).filter(({ key }) => key !== "wip"));
  appendRows(parent, data.lever_table);
}

function showFlow(id, title, { flow, marked, station_count: count, has_bottleneck: hasBottleneck }) {
  const centre = hasBottleneck ? "the bottleneck" : "the station that waits least";
  const part = flow.length < count ? `The ${flow.length} stations around ${centre}. ` : "";
  const routes = flow.some((station) => station.moves.length > 0) ? " The wider an arrow, the more parts the routes move along it; pointing at a station picks out its own." : "";
  section(id, title, `${part}The frame marks ${centre}.${routes}`)
    .append(html("div", { class: "diagram" }, flowDiagram(flow, marked)), legend(statesIn(flow)));
}

function showGantt({ gantt }, states) {
  const parent = section("gantt", "Gantt chart", "The first replication, for up to three machines of each station in the diagram. " +
    `Drag across it to zoom in. It holds ${timeText(gantt.from)} to ${timeText(gantt.to)}; --gantt FROM..TO records another stretch.`);
  if (gantt.cut_short) parent.append(html("p", { class: "warning" }, "The stretch that was asked for holds too many changes of state, so it was cut short."));
  ganttChart(parent, gantt);
  parent.append(legend(states));
}

function showStationTable(data, states) {
  const mostRows = 100;
  const routed = data.stations.some((station) => station.routed) ? " On a route, the buffer is the queue before the station." : "";
  const parent = section("stations", "Stations", "Those that wait least for others, and so hold the line up most, come first." + routed);
  const search = html("input", { type: "search", placeholder: "Find a station", "aria-label": "Find a station" });
  const [list, count] = [html("div", { class: "scroll" }), html("p", { class: "note" })];
  const fill = () => {
    const found = data.stations.filter((station) => station.name.toLowerCase().includes(search.value.toLowerCase()));
    const rows = found.slice(0, mostRows).map((station) => [
      station.name, String(station.machines), ...states.map((state) => percent(station.shares[state.index])),
      percent(station.oee.at(-1)), fixed(station.operations ?? 0, 0), fixed(station.held ?? 0, 2), String(station.places)]);
    list.replaceChildren(table([["Station", "machines", ...states.map((state) => state.name), "OEE", "operations", "mean in buffer", "places"], ...rows]));
    count.textContent = `${rows.length} of ${fixed(data.station_count, 0)} stations` +
      (data.stations.length < data.station_count ? `; the worst ${fixed(data.stations.length, 0)} can be found here, and --csv has all` : "");
  };
  search.addEventListener("input", fill);
  fill();
  parent.append(search, list, count);
}

function showEffectiveness(stations, states) {
  const offShift = STATES.find((state) => state.name === "off shift");
  const parent = section("effectiveness", "Effectiveness", "OEE is availability × performance × quality, over the scheduled time. " +
    "Failures, services, setups and waits for workers lower the first; being starved or blocked lowers the second.");
  if (states.includes(offShift)) {
    stateChart(parent, stations, states.filter((state) => state !== offShift), "% of the scheduled time", (station) => 1 - station.shares[offShift.index]);
  }
  const rows = stations.map((station) => [station.name, ...station.oee.map(percent)]);
  parent.append(html("div", { class: "scroll" }, table([["Station", "availability", "performance", "quality", "OEE"], ...rows])));
}

function showPlant(data) {
  const states = statesIn(data.stations);
  const whole = data.station_count <= MOST_BARS;
  if (!data.other_flows) {
    showFlow("flow", "Flow", data);
    showOrders("orders", "Orders", data);
  }

  const bars = whole ? [...data.stations].sort((a, b) => a.row - b.row) : data.stations.slice(0, MOST_BARS);
  const byState = section("states", "Time by state", whole ? "" : `The worst ${MOST_BARS} of ${fixed(data.station_count, 0)}: the least starved and blocked.`, !data.ranking);
  stateChart(byState, bars, states, "% of the time");
  if (data.ranking) {
    const [throughput] = keyFigures(data);
    estimateBars(section("ranking", "Gain from a 10% shorter cycle", "", false), data.ranking, throughput, verdictColour(throughput));
  }
  showEffectiveness(bars, states);
  showTopics(data);

  if (data.histogram) {
    histogramChart(section("histogram", "Lead times", "In the first replication.", false), data.histogram);
    const shaded = data.timeline.warmup > 0 ? " The warm-up is shaded." : "";
    timelineChart(section("timeline", "Stock over time", "In the first replication." + shaded, false), data.timeline);
  }
  if (data.gantt?.rows.length > 0) showGantt(data, states);
  showStationTable(data, states);
}

function showComparedPlants(data) {
  const plants = data.other_flows.map((plant, place) => ({ plant, name: plant.name, suffix: `-${place + 2}` }));
  if (data.headline) plants.unshift({ plant: data, name: data.subject, suffix: "" });
  for (const { plant, name, suffix } of plants) showOrders(`orders${suffix}`, `Orders of ${name}`, plant);
  for (const { plant, name, suffix } of plants) showFlow(`flow${suffix}`, `Flow of ${name}`, plant);
}

function showReport(data) {
  showHeader(data);
  showAnswer(data);
  if (data.headline && !data.has_scenarios) showHeadline(data);
  if (data.headline && data.levers) showLevers(data);
  if (data.curves) showCurves(data);
  if (data.comparison) showComparison(data);
  if (data.other_flows) showComparedPlants(data);
  if (data.headline && data.has_scenarios) {
    document.getElementById("report").append(html("h2", { class: "wide" }, `The first scenario: ${data.subject}`));
    showHeadline(data);
  }
  if (data.headline) showPlant(data);
  section("assumptions", "Assumptions").append(html("pre", {}, data.assumptions));
}

showReport(JSON.parse(document.getElementById("data").textContent));
