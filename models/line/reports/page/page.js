// Lays the report out from its data: the answer first, then the plant.

function showHeadline(data) {
  const { throughput, wip, lead_time: leadTime, on_time: onTime, last_finish: lastFinish, cost } = data.headline;
  const hasShifts = data.per_scheduled_hour.mean !== null;
  const unit = timeUnit(leadTime.mean);
  const tiles = [
    tile(hasShifts ? "Throughput, a calendar hour" : "Throughput, an hour", throughput),
    ...(hasShifts ? [tile("Throughput, a scheduled hour", data.per_scheduled_hour)] : []), tile(`Mean lead time, ${unit.name}`, leadTime, unit.seconds),
    tile(`95% are through in, ${unit.name}`, data.p95, unit.seconds), tile("Products in the line", wip)];
  if (data.delivery_time.mean > leadTime.mean) tiles.push(tile(`From release, ${unit.name}`, data.delivery_time, unit.seconds));
  if (data.in_sequence) tiles.push(tile("In sequence, %", data.in_sequence, 0.01));
  if (onTime.mean !== null) tiles.push(tile("Orders on time, %", onTime, 0.01));
  const finishUnit = timeUnit(lastFinish.mean);
  if (lastFinish.mean !== null) tiles.push(tile(`Last order finished, ${finishUnit.name}`, lastFinish, finishUnit.seconds));
  if (data.costed) tiles.push(tile(`Cost of ${data.costed}, an hour`, cost));
  showTiles(tiles);
}

// The replay on a map, the causes of waits and the Gantt chart.
function showRecording(data, map) {
  if (!(data.recording?.machines.length > 0)) return;
  const replay = new Replay(map, new Recording(data.recording, map.flow, data.start));
  const bringIntoView = showGantt(replay, statesIn(map.flow.stations));
  showStops(replay, bringIntoView);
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

function showEffectiveness(stations, states, part) {
  const parent = section("effectiveness", "Effectiveness", "OEE is availability × performance × quality, over the scheduled time. " +
    "Failures, services, setups and waits for workers lower the first; being starved or blocked lowers the second. " + part);
  if (states.includes(OFF_SHIFT)) {
    stateChart(parent, stations, states.filter((state) => state !== OFF_SHIFT), "% of the scheduled time", (station) => 1 - station.shares[OFF_SHIFT.index]);
  }
  const rows = stations.map((station) => [station.name, ...station.oee.map(percent)]);
  appendTable(parent, [["Station", "availability", "performance", "quality", "OEE"], ...rows]);
}

function showPlant(data) {
  const states = statesIn(data.stations);
  const whole = data.station_count <= MOST_BARS;
  showRecording(data, MAPS.get("flow") ?? showMap("flow", "Map", data));
  if (!data.other_flows) showOrders("orders", "Orders", data);

  const bars = whole ? [...data.stations].sort((a, b) => a.row - b.row) : data.stations.slice(0, MOST_BARS);
  const part = whole ? "" : `These are the ${MOST_BARS} of ${fixed(data.station_count, 0)} stations that are least starved and blocked.`;
  const byState = section("states", "Time by state", part, !data.ranking);
  stateChart(byState, bars, states, "% of the time");
  if (data.ranking) {
    const [throughput] = keyFigures(data);
    const some = data.ranking.length < data.ranking_count ? `The best ${data.ranking.length} of the ${data.ranking_count} that were tried.` : "";
    estimateBars(section("ranking", "Gain from a 10% shorter cycle", some, false), data.ranking, throughput, verdictColour(throughput));
  }
  showEffectiveness(bars, states, part);
  showTopics(data);

  if (data.histogram) {
    histogramChart(section("histogram", "Lead times", "In the first replication.", false), data.histogram);
    const shaded = data.timeline.warmup > 0 ? " The warm-up is shaded." : "";
    levelChart(section("timeline", "Products in the line", "In the first replication." + shaded, false), data, data.timeline.wip, "wip");
  }
  showStationTable(data, states);
}

function showComparedPlants(data) {
  const plants = data.other_flows.map((plant, place) => ({ plant, name: plant.name, suffix: `-${place + 2}` }));
  if (data.headline) plants.unshift({ plant: data, name: data.subject, suffix: "" });
  const count = data.comparison.count;
  if (plants.length < count) report.append(filled(remark(`${plants.length} of the ${count} plants are shown below.`), { class: "note wide" }, []));
  for (const { plant, name, suffix } of plants) showOrders(`orders${suffix}`, `Orders of ${name}`, plant);
  for (const { plant, name, suffix } of plants) showMap(`flow${suffix}`, `Map of ${name}`, plant);
}

function showReport(data) {
  const [plant] = data.assumptions.split("\n");
  showHeader(data.file, `simwarp ${data.command} · ${plant.slice(plant.lastIndexOf(": ") + 2)}`, data);
  showConclusions(data.conclusions);
  showChoices(data);
  if (data.headline && !data.has_scenarios) showHeadline(data);
  if (data.headline && data.levers) showLevers(data);
  if (data.curves) showCurves(data);
  if (data.comparison) showComparison(data);
  if (data.other_flows) showComparedPlants(data);
  if (data.headline && data.has_scenarios) {
    report.append(html("h2", { class: "wide" }, `The first scenario: ${data.subject}`));
    showHeadline(data);
  }
  if (data.headline) showPlant(data);
  section("assumptions", "Assumptions").append(html("pre", {}, data.assumptions));
}

showReport(data);
