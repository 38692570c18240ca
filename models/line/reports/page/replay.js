// Plays the recorded stretch on the map, and shows the chain of causes of the wait that is picked.

class Replay {
  // `time` is null while the map shows the means. `listeners` hear of each new time.
  constructor(map, recording) {
    Object.assign(this, { map, recording, causes: new Causes(recording, map.flow), time: null, isPlaying: false, listeners: [], panels: [] });
    const { from, to, view_from: viewFrom, view_to: viewTo } = recording;
    this.first = clamped(viewFrom, from, to);
    this.slider = html("input", { type: "range", min: from, max: to, step: "any", value: this.first, "aria-label": "Time" });
    this.slider.addEventListener("input", () => this.show(this.slider.valueAsNumber));
    const speeds = [0.01, 0.1, 1, 10, 60, 300, 1800, 7200, 86400];
    const usual = speeds.findLast((speed) => speed <= Math.min(viewTo - viewFrom, to - from) / 20) ?? speeds[0];
    this.speed = html("select", { "aria-label": "Speed" }, ...speeds.map((speed) => html("option", { value: speed }, `${timeText(speed)} a second`)));
    this.speed.value = usual;
    this.clock = html("p", { class: "note clock" });
    this.playButton = button("Play", () => (this.isPlaying ? this.pause() : this.play()));
    map.frame.after(html("div", { class: "controls replay" }, this.playButton, this.slider, this.speed, button("Means", () => this.showMeans())), this.clock);
    map.frame.parentNode.append(this.chainPanel());
    map.listeners.push((station) => this.time !== null && this.explainStation(station));
    this.tell();
  }

  chainPanel() {
    return this.panels[this.panels.push(html("div", { class: "chain" })) - 1];
  }

  tell() {
    this.clock.textContent = this.time === null ? "The map shows the means of all runs. Play shows the first replication as it happened."
      : `The first replication at ${this.recording.moment(Math.round(1000 * this.time) / 1000)}. Click a station that waits to see why.`;
    for (const listener of this.listeners) listener(this.time);
  }

  show(time) {
    this.slider.value = this.time = clamped(time, this.recording.from, this.recording.to);
    this.map.look = (station) => this.recording.look(station, this.time);
    this.map.paint();
    this.tell();
  }

  showMeans() {
    this.pause();
    this.time = null;
    Object.assign(this.map, { look: this.map.meanLook, trail: [] });
    for (const panel of this.panels) panel.replaceChildren();
    this.map.paint();
    this.tell();
  }

  play() {
    this.show(this.time === null || this.time >= this.recording.to ? this.first : this.time);
    [this.isPlaying, this.playButton.textContent] = [true, "Pause"];
    let last = performance.now();
    const advance = (now) => {
      this.show(this.time + (clamped(now - last, 0, 250) / 1000) * Number(this.speed.value));
      last = now;
      if (this.time >= this.recording.to) this.pause();
      else this.request = requestAnimationFrame(advance);
    };
    this.request = requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.request);
    [this.isPlaying, this.playButton.textContent] = [false, "Play"];
  }

  explainStation(station) {
    const spans = this.recording.tracksOf(station).map((track) => track.span(track.placeAt(this.time)));
    if (spans.length > 0) this.showChain(spans.find(isWait) ?? spans.find(({ state }) => state !== BUSY) ?? spans[0]);
  }

  showChain(span) {
    const atEachEnd = 5;
    const { spans, cause } = this.causes.chainOf(span);
    const left = spans.length - 2 * atEachEnd;
    const item = (each) => html("li", {}, html("i", { style: `background:${each.state.colour}` }), this.recording.describe(each));
    for (const panel of this.panels) {
      const items = left > 1 ? [...spans.slice(0, atEachEnd).map(item), html("li", {}, `… through ${left} more waits …`), ...spans.slice(-atEachEnd).map(item)] : spans.map(item);
      panel.replaceChildren(html("p", {}, html("b", {}, isWait(span) ? `This wait goes back to ${cause}.` : "This is no wait for parts or for room.")), html("ul", {}, ...items));
    }
    this.map.trail = spans.map(({ track }) => track.station);
    this.map.paint();
    return spans;
  }

  // Stops the replay in a span, with all of its chain in view.
  goTo(span, time = (Math.max(span.start, this.recording.from) + Math.min(span.end, this.recording.to)) / 2) {
    this.pause();
    this.show(time);
    this.map.pick(span.track.station);
    this.showChain(span);
    this.map.showAll(this.map.trail);
  }
}

// Sums the waits by a key, and keeps the longest of each. The greatest sum comes first.
function sumsOfWaits(waits, keyOf) {
  const sums = new Map();
  for (const wait of waits) {
    if (!sums.has(keyOf(wait))) sums.set(keyOf(wait), { longest: wait, total: 0, origins: new Set(), stations: new Set() });
    const sum = sums.get(keyOf(wait));
    sum.total += wait.length;
    sum.origins.add(wait.origin);
    sum.stations.add(wait.span.track.station);
  }
  return [...sums.values()].sort((a, b) => b.total - a.total);
}

function showStops(replay, onPick) {
  const [mostWaits, mostRows] = [4000, 12];
  const { recording, causes, map } = replay;
  const { count, waits: all } = causes.longestWaits(mostWaits);
  const waits = all.filter(({ usual }) => !usual);
  if (waits.length === 0) return;
  const which = all.length < count ? `The ${fixed(all.length, 0)} longest of ${fixed(count, 0)} waits` : "The waits";
  const parent = section("stops", "Why stations waited", `${which} for parts or room in the recorded stretch, each followed back to what began it. ` +
    "Waits for the takt or for parts to rework, and those that began with the empty plant or before the stretch, are left out.");
  const showButton = ({ longest: { span, cause } }) => filled(button(cause, () => {
    replay.goTo(span);
    onPick(span);
    map.frame.scrollIntoView({ block: "start" });
  }), { class: "name" }, []);
  const appendSums = (title, sums, columns) => {
    parent.append(html("h3", {}, title));
    appendList(parent, { rows: sums.slice(0, mostRows), count: Math.min(sums.length, mostRows) }, {
      Cause: showButton, ...columns, "stations that waited": ({ stations }) => fixed(stations.size, 0),
      "longest wait": ({ longest }) => timeText(longest.length), "machine time lost": ({ total }) => timeText(total),
    });
    if (sums.length > mostRows) parent.append(remark(`These are the ${mostRows} costliest of ${fixed(sums.length, 0)}.`));
  };
  appendSums("By cause", sumsOfWaits(waits, ({ cause }) => cause), { times: ({ origins }) => fixed(origins.size, 0) });
  appendSums("The longest stops", sumsOfWaits(waits, ({ origin }) => origin),
    { began: ({ longest: { origin } }) => recording.moment(origin.start), lasted: ({ longest: { origin } }) => recording.lengthOf(origin) });
}
