// Lays a plant out as a strip: columns along the flow, and a lane for each chain. The strip is then bent to and fro
// like a road up a hill. Every other band is upside down, so the links round a bend lie inside one another and never merge.

const BOX = { width: 124, height: 52, pitchX: 168, pitchY: 86 };

// Halls follow one another. In each, stations come after those that feed them, loops aside, and a short feeder line
// moves up to the station that it feeds.
function placeInColumns(halls) {
  const isForward = ({ from, to }) => from.place < to.place;
  let first = 0;
  for (const hall of halls) {
    for (const station of hall.stations) {
      station.column = station.inward.filter(isForward).reduce((most, { from }) => Math.max(most, from.column + 1), first);
      station.hall = hall;
    }
    Object.assign(hall, { first, last: hall.stations.reduce((most, { column }) => Math.max(most, column), first) });
    for (const station of [...hall.stations].reverse()) {
      const next = station.outward.filter(isForward).reduce((least, { to }) => Math.min(least, to.hall === hall ? to.column : hall.last + 1), Infinity);
      if (next < Infinity) station.column = next - 1;
    }
    first = hall.last + 2;
  }
}

// A link that skips columns gets a lane too, so that it passes behind no station. Returns the count of lanes.
function placeInLanes(island) {
  const longestDetour = 200;
  const runs = chainsOf(island).map((chain) => {
    const links = chain.slice(1).map((station) => station.inward[0]);
    return { first: chain[0].column, last: chain.at(-1).column, members: [...chain, ...links] };
  });
  const inChains = new Set(runs.flatMap((run) => run.members));
  for (const link of island.flatMap((station) => station.inward)) {
    const [first, last] = [link.from.column + 1, link.to.column - 1];
    if (!inChains.has(link) && first <= last && last - first < longestDetour) runs.push({ first, last, members: [link] });
  }
  const columns = [];
  let lanes = 0;
  // Runs of like length are taken along the flow, which packs them closest.
  const sizeOf = ({ first, last }) => Math.floor(Math.log2(last - first + 1));
  for (const { first, last, members } of runs.sort((a, b) => sizeOf(b) - sizeOf(a) || a.first - b.first)) {
    const crossed = Array.from({ length: last - first + 1 }, (_, step) => (columns[first + step] ??= { taken: new Set(), free: 0 }));
    let lane = crossed.reduce((most, { free }) => Math.max(most, free), 0);
    while (crossed.some(({ taken }) => taken.has(lane))) ++lane;
    for (const column of crossed) {
      column.taken.add(lane);
      while (column.taken.has(column.free)) ++column.free;
    }
    for (const member of members) member.lane = lane;
    lanes = Math.max(lanes, lane + 1);
  }
  return lanes;
}

// Gives each station a column and a lane, and returns the named halls and how many lanes each column needs. Islands lie side by side.
function placeOnStrip(flow) {
  const mostLanes = Math.max(8, Math.sqrt(flow.stations.length));
  let [left, right, top] = [0, 0, 0];
  const [depths, named] = [[], []];
  const take = (column, lane) => (depths[column] = Math.max(depths[column] ?? 0, lane + 1));
  for (const island of flow.islands()) {
    const halls = hallsOf(island);
    placeInColumns(halls);
    const lanes = placeInLanes(island);
    if (top > 0 && top + lanes > mostLanes) [left, top] = [right, 0];
    for (const station of island) {
      take((station.column += left), (station.lane += top));
      right = Math.max(right, station.column + 1);
    }
    for (const link of island.flatMap((station) => station.inward).filter(({ lane }) => lane !== undefined)) {
      link.lane += top;
      for (let column = link.from.column + 1; column < link.to.column; ++column) take(column, link.lane);
    }
    for (const { name, first, last, stations } of halls.filter((hall) => hall.name !== undefined)) {
      named.push({ name, first: first + left, last: last + left, top, bottom: stations.reduce((most, { lane }) => Math.max(most, lane), top) });
    }
    top += lanes;
  }
  return { depths: Array.from(depths, (depth) => depth ?? 1), halls: named };
}

// The strip, bent after every `across` columns.
class Bands {
  constructor({ depths, halls }, across) {
    this.across = across;
    this.lanes = [];
    depths.forEach((depth, column) => (this.lanes[this.bandOf(column)] = Math.max(this.lanes[this.bandOf(column)] ?? 0, depth)));
    this.tops = [0];
    for (const lanes of this.lanes) this.tops.push(this.tops.at(-1) + (lanes + (halls.length > 0 ? 2.5 : lanes > 1 ? 0.4 : 0)) * BOX.pitchY);
    const deepest = this.lanes.reduce((most, lanes) => Math.max(most, lanes), 0);
    this.margin = this.lanes.length > 1 ? 0.75 * Bands.reachOf(2 * deepest * BOX.pitchY) : 0;
    this.width = 2 * this.margin + (across - 1) * BOX.pitchX + BOX.width;
    this.height = this.tops.at(-2) + (this.lanes.at(-1) - 1) * BOX.pitchY + BOX.height;
  }

  static reachOf(rise) {
    return 24 + 0.12 * Math.abs(rise);
  }

  bandOf(column) {
    return Math.floor(column / this.across);
  }

  // `heading` is 1 where parts move to the right, and -1 where they move to the left.
  spot(column, lane) {
    const [band, step] = [this.bandOf(column), column % this.across];
    const heading = band % 2 === 0 ? 1 : -1;
    return {
      band, heading, x: this.margin + (heading > 0 ? step : this.across - 1 - step) * BOX.pitchX,
      y: this.tops[band] + (heading > 0 ? lane : this.lanes[band] - 1 - lane) * BOX.pitchY,
    };
  }

  // One for each band that the hall lies in.
  framesOf({ name, first, last, top, bottom }) {
    return Array.from({ length: this.bandOf(last) - this.bandOf(first) + 1 }, (_, step) => {
      const start = (this.bandOf(first) + step) * this.across;
      const deepest = Math.min(bottom, this.lanes[this.bandOf(start)] - 1);
      const [one, other] = [this.spot(Math.max(first, start), top), this.spot(Math.min(last, start + this.across - 1), deepest)];
      return {
        name, x: Math.min(one.x, other.x) - 20, y: Math.min(one.y, other.y) - 30,
        width: Math.abs(one.x - other.x) + BOX.width + 40, height: Math.abs(one.y - other.y) + BOX.height + 60,
      };
    });
  }

  // Cubic curves, as the first point and then three for each.
  course({ from, to, lane }) {
    const port = ({ x, y, heading }, side) => [x + (BOX.width * (1 + side * heading)) / 2, y + BOX.height / 2];
    if (to.column <= from.column || (to.column > from.column + 1 && lane === undefined)) return arcOver(from, to);
    const points = [port(from, 1)];
    for (let [last, column] = [from, from.column + 1]; column <= to.column; ++column) {
      const next = column === to.column ? to : this.spot(column, lane);
      const [[x1, y1], [x2, y2]] = [points.at(-1), port(next, -1)];
      const reach = next.band === last.band ? 18 : Bands.reachOf(y2 - y1);
      points.push([x1 + reach * last.heading, y1], [x2 - reach * next.heading, y2], [x2, y2]);
      if (next !== to) points.push([x2, y2], port(next, 1), port(next, 1));
      last = next;
    }
    return points;
  }
}

// For a link that goes back, or very far. It is drawn over the stations, and leaves and arrives at their upper edges.
function arcOver(from, to) {
  const [[x1, y1], [x2, y2]] = [[from.x + 0.8 * BOX.width, from.y], [to.x + 0.6 * BOX.width, to.y]];
  const rise = clamped(0.1 * Math.hypot(x2 - x1, y2 - y1), 26, 40);
  return [[x1, y1], [x1, y1 - rise], [x2, y2 - rise], [x2, y2]];
}

// Bends the strip so that it is largest in a frame of that size, and no more often than that needs.
function layOutStrip(flow, strip, frame) {
  const readable = 0.9;
  const scaleOf = ({ width, height }) => Math.min(readable, frame.width / width, frame.height / height);
  let bands = new Bands(strip, strip.depths.length);
  for (let across = strip.depths.length - 1; across >= 2; across = Math.min(across - 1, Math.floor(0.95 * across))) {
    const other = new Bands(strip, across);
    if (scaleOf(other) > scaleOf(bands)) bands = other;
  }
  for (const station of flow.stations) Object.assign(station, bands.spot(station.column, station.lane));
  for (const link of flow.links) link.course = bands.course(link);
  return { width: bands.width, height: bands.height, halls: strip.halls.flatMap((hall) => bands.framesOf(hall)) };
}
