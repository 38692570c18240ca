// Lays the report out from its data: the answer first, then the plant.

const MOST_BARS = 36;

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

function showComparison(data) {
  const cut = data.comparison.length - 1 < data.scenario_count ? ` These are the first ${data.comparison.length - 1}; --csv has all.` : "";
  section("comparison", "Scenarios", "Differences are paired; ~ marks those that the runs cannot tell from 0." + cut)
    .append(html("div", { class: "scroll" }, table(data.comparison)));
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
  const states = STATES.filter((state) => data.stations.some((station) => station.shares[state.index] > 0));
  const whole = data.station_count <= MOST_BARS;
  const leader = data.ranking?.[0];
  const hasBottleneck = leader?.gain.mean > leader?.gain.ci95;
  const marked = (hasBottleneck ? leader : data.stations[0]).name;
  const part = whole ? "" : `The ${data.flow.length} stations around the one that waits least. `;
  section("flow", "Flow", part + (hasBottleneck ? "The frame marks the bottleneck." : "The frame marks the station that waits least."))
    .append(flowDiagram(data.flow, marked), legend(states));

  const bars = whole ? [...data.stations].sort((a, b) => a.row - b.row) : data.stations.slice(0, MOST_BARS);
  const byState = section("states", "Time by state", whole ? "" : `The worst ${MOST_BARS} of ${fixed(data.station_count, 0)}: the least starved and blocked.`, !data.ranking);
  stateChart(byState, bars, states);
  byState.append(legend(states));
  if (data.ranking) rankingChart(section("ranking", "Gain from a 10% shorter cycle", "", false), data.ranking.slice(0, MOST_BARS));

  if (data.histogram) {
    histogramChart(section("histogram", "Lead times", "In the first replication.", false), data.histogram);
    const shaded = data.timeline.warmup > 0 ? " The warm-up is shaded." : "";
    timelineChart(section("timeline", "Stock over time", "In the first replication." + shaded, false), data.timeline);
  }
  if (data.gantt?.rows.length > 0) {
    const gantt = section("gantt", "Gantt chart", "A short window of the first replication, for up to three machines of each station in the diagram.");
    ganttChart(gantt, data.gantt);
    gantt.append(legend(states));
  }
  showStationTable(data, states);
}

function showReport(data) {
  const isSweep = data.curves && !data.curves.by_stock;
  showHeader(data);
  showAnswer(data);
  if (data.headline && !isSweep) showHeadline(data);
  if (data.curves) {
    showCurves(data);
    showComparison(data);
  }
  if (data.headline && isSweep) {
    document.getElementById("report").append(html("h2", { class: "wide" }, `The first scenario: ${data.subject}`));
    showHeadline(data);
  }
  if (data.headline) showPlant(data);
  section("assumptions", "Assumptions").append(html("pre", {}, data.assumptions));
}

showReport(JSON.parse(document.getElementById("data").textContent));
