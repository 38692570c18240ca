// The Gantt chart, and the controls that pick its stretch. Chart.js draws the axes; the spans, which may be
// 500,000, are painted here.

function paintSpans({ ctx, chartArea, scales }, tracks, view, now) {
  const xOf = (time) => chartArea.left + (chartArea.width * (clamped(time, view.from, view.to) - view.from)) / (view.to - view.from);
  const height = (0.72 * chartArea.height) / tracks.length;
  tracks.forEach((track, row) => {
    const top = scales.y.getPixelForValue(row) - height / 2;
    const first = track.placeAt(view.from);
    const last = track.placeAt(view.to);
    // Like spans are one rectangle, as the edges of narrow ones would pale it.
    for (let [start, place] = [first, first]; place <= last; ++place) {
      if (place < last && track.stateOf(place + 1) === track.stateOf(start)) continue;
      ctx.fillStyle = track.stateOf(start).colour;
      ctx.fillRect(xOf(track.times[start]), top, xOf(track.times[place + 1]) - xOf(track.times[start]), height);
      start = place + 1;
    }
    for (let place = first; place <= last; ++place) {
      const [left, right] = [xOf(track.times[place]), xOf(track.times[place + 1])];
      if (right - left < 8 || track.stateOf(place) !== BUSY) continue;
      // The gap is painted, since on paper clearRect also wipes out what was drawn before.
      ctx.fillStyle = "#fff";
      if (place < last && track.stateOf(place + 1) === BUSY) ctx.fillRect(Math.round(right) - 1, top, 1, height);
      if (right - left > 44) paintPartName(ctx, track.span(place).label, left, right, top + height / 2);
    }
  });
  if (now !== null && now >= view.from && now <= view.to) strokeLine({ ctx }, INK, [xOf(now), chartArea.top], [xOf(now), chartArea.bottom]);
}

function paintPartName(ctx, { product = "", order = "" }, left, right, y) {
  ctx.save();
  Object.assign(ctx, { fillStyle: "#fff", font: "10px system-ui, sans-serif", textAlign: "left", textBaseline: "middle" });
  ctx.fillText(shortened(`${order} ${product}`.trim(), Math.floor((right - left) / 6.5)), left + 3, y, right - left - 6);
  ctx.restore();
}

// Dragging across the chart zooms to that stretch. `point` hears of the row and time under the pointer, and whether it clicks.
function followPointer(chart, view, show, point) {
  const { canvas } = chart;
  const band = canvas.parentNode.appendChild(html("div", { class: "band", hidden: "" }));
  const xOf = (event) => clamped(event.clientX - canvas.getBoundingClientRect().left, chart.chartArea.left, chart.chartArea.right);
  const timeAt = (x) => view.from + ((view.to - view.from) * (x - chart.chartArea.left)) / chart.chartArea.width;
  let start = null;
  const endDrag = () => ([start, band.hidden] = [null, true]);
  const pointAt = (event, clicks = false) =>
    point(chart.scales.y.getValueForPixel(event.clientY - canvas.getBoundingClientRect().top), timeAt(xOf(event)), clicks);
  canvas.addEventListener("pointerdown", (event) => {
    start = xOf(event);
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    pointAt(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    pointAt(event);
    if (start === null) return;
    band.hidden = false;
    Object.assign(band.style, { left: `${Math.min(start, xOf(event))}px`, width: `${Math.abs(xOf(event) - start)}px` });
  });
  canvas.addEventListener("pointerup", (event) => {
    const leastDrag = 6;
    const ends = [start, xOf(event)].sort((a, b) => a - b);
    if (start !== null && ends[1] - ends[0] >= leastDrag) show(...ends.map(timeAt));
    else if (start !== null) pointAt(event, true);
    endDrag();
  });
  canvas.addEventListener("pointercancel", endDrag);
}

// The fields for the two ends of the view hold dates, or else times in `unit`.
function timeFields(start, unit) {
  const hasDates = start !== undefined;
  return ["from", "to"].map((name) => {
    const input = html("input", { type: hasDates ? "datetime-local" : "number", step: hasDates ? 1 : "any", name });
    return {
      input,
      read: () => (hasDates ? input.valueAsNumber / 1000 - start : input.valueAsNumber * unit.seconds),
      write(time, width) {
        const decimals = clamped(3 - Math.floor(Math.log10(width / unit.seconds)), 0, 12);
        input.value = hasDates ? momentText(start, time).replace(" ", "T") : Number((time / unit.seconds).toFixed(decimals));
      },
    };
  });
}

// It has the machines around the station that was last picked on the map. Returns a function that brings a span into view.
function ganttChart(parent, replay) {
  const [mostStations, mostOfEach] = [36, 3];
  const { recording, map } = replay;
  const { from, to } = recording;
  const unit = timeUnit(to);
  const view = { from, to };
  const [tracks, names] = [[], []];
  const listAround = (centre) => {
    const stations = map.flow.stations.length <= mostStations ? map.flow.stations : map.flow.around(centre, mostStations);
    const fallback = stations.some((station) => recording.tracksOf(station).length > 0) ? [] : [recording.tracks.values().next().value[0]];
    tracks.splice(0, Infinity, ...stations.flatMap((station) => recording.tracksOf(station).slice(0, mostOfEach)), ...fallback);
    names.splice(0, Infinity, ...tracks.map(({ name }) => name));
  };
  listAround(map.marked);
  const fields = timeFields(recording.start, unit);
  const controls = parent.appendChild(html("div", { class: "controls" }));
  const chart = addChart(parent, heightOfRows(names.length), {
    type: "bar", data: { labels: names, datasets: [] },
    plugins: [{ afterDatasetsDraw: (drawn) => paintSpans(drawn, tracks, view, replay.time) }],
    options: {
      indexAxis: "y", events: [],
      scales: {
        x: timeAxis(recording.start, unit, { ticks: { includeBounds: false, maxRotation: 0 } }),
        y: { ...nameAxis(names), offset: true },
      },
    },
  });

  const show = (start, end) => {
    const shortest = 1e-3;
    const width = Math.min(Math.max(end - start, shortest), to - from);
    view.from = clamped(start, from, to - width);
    view.to = view.from + width;
    Object.assign(chart.options.scales.x, { min: view.from / unit.seconds, max: view.to / unit.seconds });
    [view.from, view.to].forEach((time, place) => fields[place].write(time, width));
    chart.update();
  };
  const move = (left, right) => () => show(view.from + left * (view.to - view.from), view.to + right * (view.to - view.from));
  for (const { input, read } of fields) {
    // A date is typed piece by piece, and makes sense only once it is whole.
    input.addEventListener(input.type === "number" ? "change" : "blur", () => {
      const typed = read();
      if (Number.isNaN(typed)) show(view.from, view.to);
      else if (input.name === "from") show(typed, typed < view.to ? view.to : typed + view.to - view.from);
      else show(typed > view.from ? view.from : typed - view.to + view.from, Math.min(typed, to));
    });
  }
  controls.append(html("label", {}, "from ", fields[0].input), html("label", {}, "to ", fields[1].input, recording.start === undefined ? ` ${unit.name}` : ""),
    button("Earlier", move(-0.5, -0.5)), button("Later", move(0.5, 0.5)),
    button("Zoom in", move(0.25, -0.25)), button("Zoom out", move(-0.5, 0.5)), button("All", () => show(from, to)));
  const [pointed, operation] = [html("span", { class: "pointed" }), html("span", { class: "operation" })];
  parent.append(html("p", { class: "note under-pointer" }, pointed, operation));
  let follows = true;
  followPointer(chart, view, show, (row, time, clicks) => {
    const span = tracks[row]?.span(tracks[row].placeAt(time));
    [pointed.textContent, operation.textContent] = span ? recording.describeWithLike(span) : ["", ""];
    if (!span || !clicks) return;
    follows = false;
    replay.goTo(span, time);
    follows = true;
  });
  map.listeners.push((station) => {
    if (!follows || map.flow.stations.length <= mostStations) return;
    listAround(station);
    chart.canvas.parentNode.style.height = `${heightOfRows(names.length)}px`;
    chart.resize();
    chart.update();
  });
  replay.listeners.push((now) => {
    const width = view.to - view.from;
    if (now !== null && (now < view.from || now > view.to)) show(now - width / 10, now + 0.9 * width);
    else chart.draw();
  });
  show(recording.view_from, recording.view_to);
  return ({ start, end }) => show(start - (end - start), end + (end - start));
}

function showGantt(replay, states) {
  const { recording, map: { flow } } = replay;
  const which = flow.stations.length > MOST_BARS ? `the ${MOST_BARS} stations around the one that is picked on the map` : "each station";
  const stretch = recording.is_whole ? "The whole run is recorded."
    : `The recording is from ${recording.moment(recording.from)} to ${recording.moment(recording.to)}; --gantt FROM..TO records another stretch.`;
  const missing = flow.stations.length - recording.tracks.size;
  const parent = section("gantt", "Gantt chart", `The first replication, for up to three machines of ${which}. Drag across it to zoom in, and click a wait to see its cause. ` +
    stretch + (missing > 0 ? ` Stations that have too many machines to be recorded: ${fixed(missing, 0)}.` : ""));
  if (recording.cut_short) parent.append(html("p", { class: "warning" }, "The stretch that was asked for holds too many changes of state, so it was cut short."));
  const bringIntoView = ganttChart(parent, replay);
  parent.append(legend(states), replay.chainPanel());
  return bringIntoView;
}
