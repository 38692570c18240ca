// What the machines and buffers did in the recorded stretch. Each is unpacked when it is first asked for.

// The place of the first of some rising times that is after `time`.
function placeAfter(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

// `packed` has ticks at every other place from `first` on, each as the difference from the one before.
function unpackedTimes(packed, first, ticksInSecond) {
  const times = new Float64Array(Math.ceil((packed.length - first) / 2));
  for (let [place, ticks] = [0, 0]; place < times.length; ++place) times[place] = (ticks += packed[first + 2 * place]) / ticksInSecond;
  return times;
}

// The spans of one machine follow each other without a gap: span `place` lasts from `times[place]` to the next.
class MachineTrack {
  constructor(recording, station, number, packed) {
    Object.assign(this, { recording, station, number, packed, spans: [] });
    this.times = unpackedTimes(packed, 1, recording.ticks_in_second);
    this.count = this.times.length - 1;
  }

  get name() {
    return this.station.name + (this.station.machines > 1 ? ` #${this.number + 1}` : "");
  }

  stateOf(place) {
    return STATE_AT[this.packed[2 + 2 * place] % STATE_AT.length];
  }

  placeAt(time) {
    return clamped(placeAfter(this.times, time) - 1, 0, this.count - 1);
  }

  // Always the same object for one span. Its label has its product and order, and what it waits for.
  span(place) {
    const label = this.recording.labels[Math.floor(this.packed[2 + 2 * place] / STATE_AT.length)];
    return (this.spans[place] ??= { track: this, place, state: this.stateOf(place), start: this.times[place], end: this.times[place + 1], label });
  }

  // The first and last of the spans in a row that have the same state and label as this one.
  likeSpans(place) {
    const isLike = (other) => this.packed[2 + 2 * other] === this.packed[2 + 2 * place];
    let [first, last] = [place, place];
    while (first > 0 && isLike(first - 1)) --first;
    while (last + 1 < this.count && isLike(last + 1)) ++last;
    return [this.span(first), this.span(last)];
  }

  between(from, to) {
    const spans = [];
    for (let place = this.placeAt(from); place < this.count && this.times[place] < to; ++place) {
      if (this.times[place + 1] > from) spans.push(this.span(place));
    }
    return spans;
  }

  // When it last stopped working, by that time.
  lastFinish(time) {
    for (let place = Math.min(placeAfter(this.times, time) - 2, this.count - 1); place >= 0; --place) {
      if (this.stateOf(place) === BUSY) return this.times[place + 1];
    }
    return -Infinity;
  }
}

class Recording {
  constructor(packed, flow, start) {
    Object.assign(this, packed, { start, tick: 1 / packed.ticks_in_second, tracks: new Map(), buffers: new Map() });
    for (const machine of packed.machines) {
      const station = flow.byRow.get(machine[0]);
      if (!this.tracks.has(station)) this.tracks.set(station, []);
      this.tracks.get(station).push(new MachineTrack(this, station, this.tracks.get(station).length, machine));
    }
    for (const buffer of packed.levels) {
      const station = flow.byRow.get(buffer[0]);
      if (station && buffer[1] === Boolean(station.routed)) this.buffers.set(station, { packed: buffer });
    }
  }

  tracksOf(station) {
    return this.tracks.get(station) ?? [];
  }

  // In the buffer after a station, or on a route in the queue before it.
  level(station, time) {
    const buffer = this.buffers.get(station);
    const changes = buffer ? placeAfter((buffer.times ??= unpackedTimes(buffer.packed, 2, this.ticks_in_second)), time) : 0;
    return changes === 0 ? 0 : buffer.packed[1 + 2 * changes];
  }

  // What the map shows of a station at one time.
  look(station, time) {
    const shares = STATE_AT.map(() => 0);
    for (const track of this.tracksOf(station)) shares[track.stateOf(track.placeAt(time)).index] += 1 / station.machines;
    return { shares, held: this.level(station, time) };
  }

  moment(time) {
    return momentText(this.start, time);
  }

  lengthOf({ start, end }) {
    return (end >= this.followed_to - this.tick ? "at least " : "") + timeText(end - start);
  }

  describe(span, length = this.lengthOf(span), start = this.moment(span.start)) {
    const { product, order, stock, carrier } = span.label;
    const part = [product && `product ${product}`, order && `order ${order}`, (stock ?? carrier) && `waiting for ${stock ?? carrier}`].filter(Boolean).join(", ");
    return `${span.track.name}: ${span.state.name} for ${length}, from ${start}${part && ` (${part})`}`;
  }

  // Operations in a row on one product and order read as one stretch of work. Returns that, and the single operation.
  describeWithLike(span) {
    const [first, last] = span.track.likeSpans(span.place);
    if (first === last) return [this.describe(span), ""];
    // What came before the machine's first recorded span, or after its last, is not known.
    const [opensEarlier, closesLater] = [first.place === 0 && first.start > 0, last.place === span.track.count - 1];
    const length = (opensEarlier || closesLater ? "at least " : "") + timeText(last.end - first.start);
    return [this.describe(span, length, this.moment(first.start) + (opensEarlier ? " or earlier" : "")),
      `This ${span.state === BUSY ? "operation" : "part of it"}: ${this.lengthOf(span)}, from ${this.moment(span.start)}`];
  }
}
