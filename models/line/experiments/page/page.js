// Lays the report out from its data: the answer first, then the plant.

const MOST_BARS = 36;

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
  const { throughput, wip, lead_time: leadTime, cost } = data.headline;
  const unit = timeUnit(leadTime.mean);
  const tile = (title, estimate, per = 1) => {
    const [mean, interval] = estimateTexts(estimate, per);
    return html("div", { class: "tile" }, html("span", {}, title), html("b", {}, mean, html("small", {}, interval)));
  };
  const tiles = html("div", { id: "headline", class: "tiles" },
    tile("Throughput, an hour", throughput), tile(`Mean lead time, ${unit.name}`, leadTime, unit.seconds),
    tile(`95% are through in, ${unit.name}`, data.p95, unit.seconds), tile("Products in the line", wip));
  if (data.costed) tiles.append(tile(`Cost of ${shortened(data.costed, 16)}, an hour`, cost));
  document.getElementById("report").append(tiles);
}

function showCurves(data) {
  const { curves } = data;
  if (curves.points.length === 0) return;
  const unit = timeUnit(Math.max(...curves.points.map((point) => point.lead_time.mean)));
  const figures = [["throughput", "Throughput", "products an hour", 1], ["lead_time", "Lead time", `mean (${unit.name})`, unit.seconds]];
  if (!curves.by_stock) figures.push(["wip", "Products in the line", "wip", 1]);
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
  return [
    { key: "throughput", name: "Throughput", title: "products an hour", per: 1, better: 1 },
    { key: "lead_time", name: "Lead time", title: unit.name, per: unit.seconds, better: -1 },
    { key: "wip", name: "Products in the line", title: "products", per: 1, better: -1 },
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
  known.forEach((figure, place) => differenceChart(frames[place], entries, figure, verdictColour(figure)));
  parent.append(legend(Object.values(VERDICTS)));
}

const PAIRED = "Differences are paired, run by run. Whiskers are 95% intervals, and ~ marks what the runs cannot tell from 0.";

function showComparison(data) {
  appendRows(section("comparison", "Scenarios", data.has_scenarios ? "" : "Differences are paired; ~ marks those that the runs cannot tell from 0."), data.comparison);
  if (!data.differences) return;
  const parent = section("differences", `Against ${data.subject}`, PAIRED);
  appendDifferences(parent, "difference", data.differences, keyFigures(data));
  appendRows(parent, data.difference_table);
}

function showLevers(data) {
  const mostLevers = 15;
  const parent = section("levers", "Levers", "What one change alone does, the most output first. " + PAIRED);
  appendDifferences(parent, "lever", data.levers.slice(0, mostLevers), keyFigures(data).filter(({ key }) => key !== "wip"));
  appendRows(parent, data.lever_table);
}

function showFlow(id, title, { flow, marked, station_count: count, has_bottleneck: hasBottleneck }) {
  const centre = hasBottleneck ? "the bottleneck" : "the station that waits least";
  const part = flow.length < count ? `The ${flow.length} stations around ${centre}. ` : "";
  section(id, title, `${part}The frame marks ${centre}.`)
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
  const parent = section("stations", "Stations", "Those that wait least for others, and so hold the line up most, come first.");
  const search = html("input", { type: "search", placeholder: "Find a station", "aria-label": "Find a station" });
  const [list, count] = [html("div", { class: "scroll" }), html("p", { class: "note" })];
  const fill = () => {
    const found = data.stations.filter((station) => station.name.toLowerCase().includes(search.value.toLowerCase()));
    const rows = found.slice(0, mostRows).map((station) => [
      station.name, String(station.machines), ...states.map((state) => percent(station.shares[state.index])),
      fixed(station.operations ?? 0, 0), fixed(station.held ?? 0, 2), String(station.places)]);
    list.replaceChildren(table([["Station", "machines", ...states.map((state) => state.name), "operations", "mean in buffer", "places"], ...rows]));
    count.textContent = `${rows.length} of ${fixed(data.station_count, 0)} stations` +
      (data.stations.length < data.station_count ? `; the worst ${fixed(data.stations.length, 0)} can be found here, and --csv has all` : "");
  };
  search.addEventListener("input", fill);
  fill();
  parent.append(search, list, count);
}

function showPlant(data) {
  const states = statesIn(data.stations);
  const whole = data.station_count <= MOST_BARS;
  if (!data.other_flows) showFlow("flow", "Flow", data);

  const bars = whole ? [...data.stations].sort((a, b) => a.row - b.row) : data.stations.slice(0, MOST_BARS);
  const byState = section("states", "Time by state", whole ? "" : `The worst ${MOST_BARS} of ${fixed(data.station_count, 0)}: the least starved and blocked.`, !data.ranking);
  stateChart(byState, bars, states);
  byState.append(legend(states));
  if (data.ranking) {
    const [throughput] = keyFigures(data);
    differenceChart(section("ranking", "Gain from a 10% shorter cycle", "", false), data.ranking, throughput, verdictColour(throughput));
  }

  if (data.histogram) {
    histogramChart(section("histogram", "Lead times", "In the first replication.", false), data.histogram);
    const shaded = data.timeline.warmup > 0 ? " The warm-up is shaded." : "";
    timelineChart(section("timeline", "Stock over time", "In the first replication." + shaded, false), data.timeline);
  }
  if (data.gantt?.rows.length > 0) showGantt(data, states);
  showStationTable(data, states);
}

function showReport(data) {
  showHeader(data);
  showAnswer(data);
  if (data.headline && !data.has_scenarios) showHeadline(data);
  if (data.headline && data.levers) showLevers(data);
  if (data.curves) showCurves(data);
  if (data.comparison) showComparison(data);
  if (data.headline && data.other_flows) showFlow("flow", `Flow of ${data.subject}`, data);
  data.other_flows?.forEach((other, place) => showFlow(`flow-${place + 2}`, `Flow of ${other.name}`, other));
  if (data.headline && data.has_scenarios) {
    document.getElementById("report").append(html("h2", { class: "wide" }, `The first scenario: ${data.subject}`));
    showHeadline(data);
  }
  if (data.headline) showPlant(data);
  section("assumptions", "Assumptions").append(html("pre", {}, data.assumptions));
}

showReport(JSON.parse(document.getElementById("data").textContent));
