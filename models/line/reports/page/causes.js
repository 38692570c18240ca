// Follows a wait back to what began it. A starved machine looks to the station that it waited for, and a blocked one
// to the station that had no room. Whatever held that station up for most of the wait is the next link of the chain.

const isWait = ({ state }) => state === STARVED || state === BLOCKED;

const overlapOf = (span, from, to) => Math.min(span.end, to) - Math.max(span.start, from);

const overrunOf = ({ start, end, track: { station } }) => end - start - station.takt - (station.drift ?? 0);

const joinsParts = ({ from, sources }) => from.length + sources.length > 1;

const greatest = (items, weightOf) => items.reduce((best, item) => (best === undefined || weightOf(item) > weightOf(best) ? item : best), undefined);

// When a wait is really over, if it goes on after a break.
function endOverBreaks({ track, place, state }) {
  while (place + 2 < track.count && track.stateOf(place + 1) === OFF_SHIFT && track.stateOf(place + 2) === state) place += 2;
  return track.times[place + 1];
}

const KINDS_OF_STOP = new Map([[DOWN, "a failure"], [SERVICE, "a service"], [SETUP, "a setup"], [NO_WORKER, "a wait for workers"], [OFF_SHIFT, "time off shift"]]);

class Causes {
  constructor(recording, flow) {
    Object.assign(this, { recording, flow, links: new Map(), paces: new Map() });
    for (const station of flow.stations.filter(({ pace }) => pace !== undefined)) {
      if (!this.paces.has(station.pace)) this.paces.set(station.pace, []);
      this.paces.get(station.pace).push(station);
    }
  }

  // The spans from a wait back to its cause, and that cause in words. A cause that is no stop is `usual`.
  chainOf(span) {
    const spans = new Set();
    for (let link = { next: span }; ; link = this.linkOf(link.next)) {
      if (link.next && spans.has(link.next)) return { spans: [...spans], cause: "a circle of waits" };
      if (link.next) spans.add(link.next);
      if (link.cause) return { ...link, spans: [...spans] };
    }
  }

  // Has the `next` span of the chain, or a `cause` that ends it, or both.
  linkOf(span) {
    if (!this.links.has(span)) this.links.set(span, this.explain(span));
    return this.links.get(span);
  }

  explain(span) {
    const { station } = span.track;
    const { stock, carrier } = span.label;
    if (span.state === BUSY && station.pace === undefined) return { cause: `the work at ${station.name}` };
    if (span.state === BUSY) return overrunOf(span) > this.recording.tick ? { cause: `an overrun at ${station.name}` } : { cause: "the takt", usual: true };
    if (!isWait(span)) return { cause: `${KINDS_OF_STOP.get(span.state)} at ${station.name}` };
    if ((stock ?? carrier) !== undefined) return { cause: `a lack of ${stock ?? carrier}` };
    const inLine = station.pace === undefined || this.awaitsFeeder(span) ? undefined : this.onPace(span);
    return inLine ?? (span.state === STARVED ? this.upstream(span) : this.downstream(span, station));
  }

  // What held a station up during `from` to `to`, counted from its last finish before that.
  heldUp(station, from, to, counts) {
    const tracks = this.recording.tracksOf(station);
    if (tracks.length === 0) return { cause: `${station.name}, which is not recorded` };
    const since = Math.max(from - (to - from) - 3600, ...tracks.map((track) => track.lastFinish(from + this.recording.tick)));
    const spans = tracks.flatMap((track) => track.between(Math.min(since, from), to));
    const overlap = (span) => Math.max(0, overlapOf(span, span.state === OFF_SHIFT ? from : Math.min(since, from), to));
    const stops = spans.filter((span) => span.state !== BUSY && counts(span));
    const lost = stops.reduce((sum, span) => sum + overlap(span), 0);
    const unrecorded = Math.min(...tracks.map(({ times }) => times[0])) - Math.max(from, 0);
    if (unrecorded > Math.max(lost, (to - from) / 4)) return { cause: "something before the recorded stretch", usual: true };
    const next = (lost >= (to - from) / 2 ? greatest(stops, overlap) : greatest(spans.filter(({ state }) => state === BUSY), overlap)) ?? greatest(stops, overlap);
    return next ? { next } : { cause: this.recording.from > 0 ? "something before the recorded stretch" : "the empty start", usual: true };
  }

  upstream(wait) {
    const { recording } = this;
    const { station } = wait.track;
    const delayOf = (from) => (from.pace !== undefined && from.pace === station.pace ? 0 : from.travel ?? 0);
    const lagOf = (from) => wait.end - delayOf(from) - Math.max(...recording.tracksOf(from).map((track) => track.lastFinish(wait.end - delayOf(from) + recording.tick)));
    // No part tells what a wait without an end was for. Loops of routes are then left aside, or it would go round them.
    const isOpen = wait.end >= recording.followed_to - recording.tick;
    const isFed = station.pace !== undefined && this.awaitsFeeder(wait);
    const suppliers = station.inward.map(({ from }) => from).filter(({ place, pace }) => (!isOpen || place < station.place) && !(isFed && pace === station.pace));
    const outside = station.sources;
    // The part that ended the wait came from the station that finished just then. Failing that, an empty buffer tells.
    const latest = greatest(suppliers, (from) => -lagOf(from));
    const isExact = latest !== undefined && lagOf(latest) <= 2 * recording.tick;
    const emptiest = greatest(suppliers, (from) => -recording.level(from, wait.end - recording.tick));
    const supplier = isExact || station.routed ? latest : emptiest;
    const hadParts = supplier !== undefined && !station.routed && delayOf(supplier) === 0 && recording.level(supplier, wait.start + recording.tick) > 0;
    if (!isExact && outside.length > 0 && (supplier === undefined || hadParts || station.routed)) {
      if ((outside[0] === "raw" && !station.routed) || this.freesPallet(endOverBreaks(wait))) return { cause: "a lack of pallets" };
      return { cause: station.routed ? `a lack of new parts at ${station.name}` : `a lack of parts from ${outside[0]}` };
    }
    if (station.inward.length + outside.length === 0 && !station.routed) return { cause: "a lack of parts to rework", usual: true };
    if (supplier === undefined) return { cause: "a station that is not on the map" };
    const delay = station.pace !== undefined && supplier.pace === station.pace ? station.takt : delayOf(supplier);
    if (wait.end - delay <= 0) return { cause: "the empty start", usual: true };
    return this.heldUp(supplier, wait.start - delay, wait.end - delay, ({ state }) => state !== BLOCKED || supplier.pace !== undefined);
  }

  // Whether a product left just then, in a run in which parts had to wait for pallets.
  freesPallet(time) {
    this.exits ??= this.recording.pallets_ran_out ? this.flow.stations.filter(({ delivers, routed }) => delivers || routed) : [];
    return this.exits.some((exit) => this.bringsPart(exit, time));
  }

  // Whether a part that a station finished reached the end of its conveyor just then.
  bringsPart(station, time) {
    const { recording } = this;
    const end = time - (station.travel ?? 0);
    return recording.tracksOf(station).some((track) => end - track.lastFinish(end + recording.tick) <= 2 * recording.tick);
  }

  // A station of a paced line is starved both at an empty place and while its part lacks another. Only the second holds the line up.
  awaitsFeeder(span) {
    const { station } = span.track;
    return span.state === STARVED && joinsParts(station) && station.inward.some(({ from }) => from.pace !== station.pace && this.bringsPart(from, span.end));
  }

  downstream(wait, station) {
    const { recording } = this;
    const named = this.flow.byRow.get(wait.label.station);
    const takers = named ? [named] : station.outward.map(({ to }) => to);
    const takesAtEnd = (taker) => recording.tracksOf(taker).some((track) => Math.abs(track.times[track.placeAt(wait.end + recording.tick / 2)] - wait.end) <= recording.tick);
    const taker = takers.find(takesAtEnd) ?? takers[0];
    if (taker === undefined) return { cause: "a station that is not on the map" };
    // A taker that starves beside a full buffer lacks something else, or waits for its pace or for the conveyor.
    const needsMore = taker.from.length + taker.outside.length > 1 || taker.routed || taker.pace !== undefined;
    const link = this.heldUp(taker, wait.start, wait.end, ({ state, label }) => state !== STARVED || needsMore || label.carrier !== undefined);
    return link.next || !(station.travel > 0) ? link : { cause: `the conveyor after ${station.name}` };
  }

  // A paced line stands for whichever of its stations is late. Nothing if it is the flow outside that counts.
  onPace(wait) {
    const { recording } = this;
    const { track, track: { station } } = wait;
    const posts = this.paces.get(station.pace);
    const came = wait.state === BLOCKED && wait.place > 0 ? track.times[wait.place - 1] : wait.start;
    if (wait.end - came <= station.takt + recording.tick) return wait.state === BLOCKED ? { cause: "the takt", usual: true } : undefined;
    const lateness = (span) => {
      const overlap = overlapOf(span, came, wait.end);
      if (span.state === BUSY) return Math.min(overlap, overrunOf(span));
      if (!isWait(span) || (span.label.stock ?? span.label.carrier) !== undefined) return overlap;
      // An empty place stays so until the line moves, which is when a blocked station's wait ends.
      const beganLate = wait.state === BLOCKED && span.state === STARVED && joinsParts(span.track.station) && span.end < wait.end - recording.tick;
      return beganLate || this.awaitsFeeder(span) ? overlap : 0;
    };
    const late = greatest(posts.flatMap((post) => recording.tracksOf(post)[0]?.between(came, wait.end) ?? []), lateness);
    const lost = late ? lateness(late) : 0;
    const blamed = late?.state === BUSY ? { next: late, cause: `an overrun at ${late.track.station.name}` } : { next: late };
    if (lost >= (wait.end - came - station.takt) / 2) return blamed;
    if (wait.state === STARVED) return undefined;
    const last = posts.at(-1);
    const isFull = last.outward.length > 0 && recording.level(last, wait.end - recording.tick) >= last.places;
    if (isFull) return this.downstream(wait, last);
    return lost > recording.tick ? blamed : { cause: "the takt", usual: true };
  }

  // The longest waits, each with the cause and the span that began it, and how many waits there were.
  longestWaits(most) {
    const { recording } = this;
    const tracks = [...recording.tracks.values()].flat();
    const eachWait = (visit) => tracks.forEach((track) => {
      for (let place = 0; place < track.count; ++place) {
        const state = track.stateOf(place);
        const length = Math.min(track.times[place + 1], recording.to) - Math.max(track.times[place], recording.from);
        if (length > 0 && (state === STARVED || state === BLOCKED)) visit(track, place, length);
      }
    });
    const lengths = [];
    eachWait((track, place, length) => lengths.push(length));
    const least = Float64Array.from(lengths).sort().at(-most) ?? 0;
    const waits = [];
    eachWait((track, place, length) => length >= least && waits.push({ span: track.span(place), length }));
    const kept = waits.sort((a, b) => b.length - a.length).slice(0, most);
    const roots = new Map();
    return { count: lengths.length, waits: kept.map((wait) => ({ ...wait, ...this.rootOf(wait.span, roots) })) };
  }

  // The end of a chain. `known` keeps it for all spans on the way, as long chains share most of their links.
  rootOf(span, known) {
    const passed = new Set();
    let root;
    for (let last = span; root === undefined;) {
      const { next, cause, usual } = this.linkOf(last);
      if (known.has(last)) root = known.get(last);
      else if (passed.has(last)) root = { origin: last, cause: "a circle of waits" };
      else if (cause) root = { origin: next ?? last, cause, usual };
      passed.add(last);
      last = next;
    }
    for (const each of passed) known.set(each, root);
    return root;
  }
}
