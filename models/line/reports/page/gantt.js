// The Gantt chart, and the controls that pick its stretch. Chart.js draws the axes; the spans, which may be
// 200,000, are painted here.

// A row's spans are triples of state, start and end, in the order of time.
function firstSpanAfter(spans, time) {
  let [low, high] = [0, spans.length / 3];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[3 * middle + 2] <= time) low = middle + 1;
    else high = middle;
  }
  return 3 * low;
}

function paintSpans({ ctx, chartArea, scales }, rows, view) {
  const colours = new Map(STATES.map((state) => [state.index, state.colour]));
  const xOf = (time) => chartArea.left + (chartArea.width * (time - view.from)) / (view.to - view.from);
  const height = (0.72 * chartArea.height) / rows.length;
  rows.forEach(({ spans }, row) => {
    const top = scales.y.getPixelForValue(row) - height / 2;
    for (let at = firstSpanAfter(spans, view.from); at < spans.length && spans[at + 1] < view.to; at += 3) {
      const [left, right] = [xOf(Math.max(spans[at + 1], view.from)), xOf(Math.min(spans[at + 2], view.to))];
      ctx.fillStyle = colours.get(spans[at]);
      ctx.fillRect(left, top, right - left, height);
    }
  });
}

function spanText(row, time) {
  const at = row ? firstSpanAfter(row.spans, time) : 0;
  if (!row || at >= row.spans.length) return "";
  const [state, start, end] = row.spans.slice(at, at + 3);
  return `${row.name}: ${STATES.find(({ index }) => index === state).name} for ${timeText(end - start)}, from ${timeText(start)}`;
}

// Dragging across the chart zooms to that stretch, and pointing names a span.
function followPointer(chart, view, show, point) {
  const { canvas } = chart;
  const band = canvas.parentNode.appendChild(html("div", { class: "band", hidden: "" }));
  const xOf = (event) => clamped(event.clientX - canvas.getBoundingClientRect().left, chart.chartArea.left, chart.chartArea.right);
  const timeAt = (x) => view.from + ((view.to - view.from) * (x - chart.chartArea.left)) / chart.chartArea.width;
  let start = null;
  const endDrag = () => ([start, band.hidden] = [null, true]);
  const pointAt = (event) =>
    point(chart.scales.y.getValueForPixel(event.clientY - canvas.getBoundingClientRect().top), timeAt(xOf(event)));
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
    endDrag();
  });
  canvas.addEventListener("pointercancel", endDrag);
}

function ganttChart(parent, { from, to, view_to: viewTo, rows }) {
  const unit = timeUnit(to);
  const names = rows.map((row) => row.name);
  const view = { from, to: viewTo };
  const fields = ["from", "to"].map((name) => html("input", { type: "number", step: "any", name }));
  const controls = parent.appendChild(html("div", { class: "controls" }));
  const chart = addChart(parent, heightOfRows(names.length), {
    type: "bar", data: { labels: names, datasets: [] },
    plugins: [{ afterDatasetsDraw: (drawn) => paintSpans(drawn, rows, view) }],
    options: {
      indexAxis: "y", events: [],
      scales: {
        x: axis(`time (${unit.name})`, { ticks: { includeBounds: false, maxRotation: 0 } }),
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
    const decimals = clamped(3 - Math.floor(Math.log10(width / unit.seconds)), 0, 12);
    [view.from, view.to].forEach((time, place) => (fields[place].value = Number((time / unit.seconds).toFixed(decimals))));
    chart.update();
  };
  const move = (left, right) => () => show(view.from + left * (view.to - view.from), view.to + right * (view.to - view.from));
  for (const field of fields) {
    field.addEventListener("change", () => {
      const typed = field.valueAsNumber * unit.seconds;
      if (Number.isNaN(typed)) show(view.from, view.to);
      else if (field.name === "from") show(typed, typed < view.to ? view.to : typed + view.to - view.from);
      else show(typed > view.from ? view.from : typed - view.to + view.from, Math.min(typed, to));
    });
  }
  controls.append(html("label", {}, "from ", fields[0]), html("label", {}, "to ", fields[1], ` ${unit.name}`),
    button("Earlier", move(-0.5, -0.5)), button("Later", move(0.5, 0.5)),
    button("Zoom in", move(0.25, -0.25)), button("Zoom out", move(-0.5, 0.5)), button("All", () => show(from, to)));
  const pointed = parent.appendChild(html("p", { class: "note pointed" }));
  followPointer(chart, view, show, (row, time) => (pointed.textContent = spanText(rows[row], time)));
  show(from, viewTo);
}
