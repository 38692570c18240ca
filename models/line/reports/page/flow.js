// A plant as a graph: its stations, the links between them, and the lines and halls that they form.

class Flow {
  // `mapped` are in the order of the flow, and `facts` has each of them under its row.
  constructor(mapped, facts) {
    const byRow = new Map(facts.map((station) => [station.row, station]));
    this.stations = mapped.map((station, place) => ({ ...byRow.get(station.row), ...station, place, outside: [...new Set([...station.sources, ...station.stocks])],
      inward: [], outward: [] }));
    this.byRow = new Map(this.stations.map((station) => [station.row, station]));
    // A station's first link inward brings its main part. The links of routes have a number of `parts`.
    this.links = this.stations.flatMap((to) => [
      ...[...new Set(to.from)].map((from) => ({ from: this.stations[from], to })),
      ...[...to.moves].sort((a, b) => b.parts - a.parts).map(({ from, parts }) => ({ from: this.stations[from], to, parts })),
    ]);
    for (const link of this.links) {
      link.from.outward.push(link);
      link.to.inward.push(link);
    }
  }

  // The nearest to a station in either direction, in the order of the flow.
  around(centre, most = Infinity) {
    const found = new Set([centre]);
    for (const station of found) {
      for (const { from, to } of [...station.inward, ...station.outward]) {
        if (found.size < most) found.add(from === station ? to : from);
      }
    }
    return [...found].sort((a, b) => a.place - b.place);
  }

  // The groups of stations that have no link to each other.
  islands() {
    const seen = new Set();
    return this.stations.flatMap((station) => {
      if (seen.has(station)) return [];
      const island = this.around(station);
      for (const each of island) seen.add(each);
      return [island];
    });
  }
}

// Runs of stations along which one part moves on, each following the main part.
function chainsOf(stations) {
  const endingAt = new Map();
  const chains = [];
  for (const station of stations) {
    const before = station.inward[0]?.from;
    const chain = endingAt.get(before) ?? chains[chains.push([]) - 1];
    endingAt.delete(before);
    chain.push(station);
    endingAt.set(station, chain);
  }
  return chains;
}

// A line is a stretch of a chain whose stations share a pace, or the start of their names: `trim3` of `trim3_12`.
function linesOf(stations) {
  const stemsOf = ({ name }) => [name.replace(/[\s_.\-#]*\d+$/, ""), name.split(/[\s_.\-]/)[0]];
  const counts = new Map();
  for (const stem of stations.flatMap((station) => [...new Set(stemsOf(station))])) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  const nameOf = (station) => station.pace ?? stemsOf(station).find((stem) => stem !== "" && counts.get(stem) > 2);
  return chainsOf(stations).flatMap((chain) => {
    const lines = [];
    for (const station of chain) {
      const name = nameOf(station);
      if (lines.length === 0 || lines.at(-1).name !== name) lines.push({ name, stations: [] });
      lines.at(-1).stations.push(station);
    }
    return lines;
  }).filter((line) => line.stations.length > 1);
}

// A hall is a named line on the way of the main part, with all that feeds it. A small island is one hall without a name.
function hallsOf(island) {
  const [leastStations, leastInLine] = [60, 3];
  const trunk = new Set(chainsOf(island).find((chain) => chain.at(-1) === island.at(-1)));
  const named = linesOf(island).filter(({ name, stations }) => name !== undefined && stations.length >= leastInLine && trunk.has(stations[0]));
  if (island.length < leastStations || named.length < 2) return [{ stations: island }];
  const numbers = new Map(named.flatMap(({ stations }, number) => stations.map((station) => [station, number])));
  // A branch that runs beside the main line belongs to the same hall.
  const beside = new Map([...trunk].slice(1).map((station) => [station.inward[0].from, numbers.get(station)]));
  for (const station of island.filter((each) => !trunk.has(each))) {
    const number = beside.get(station.inward[0]?.from);
    if (number !== undefined) [numbers, beside].forEach((map) => map.set(station, number));
  }
  for (const station of [...island].reverse().filter((each) => !numbers.has(each))) {
    numbers.set(station, station.outward.reduce((least, { to }) => Math.min(least, numbers.get(to) ?? least), named.length - 1));
  }
  const halls = named.map(({ name }) => ({ name, stations: [] }));
  for (const station of island) {
    const before = station.inward.filter(({ from }) => from.place < station.place);
    numbers.set(station, before.reduce((most, { from }) => Math.max(most, numbers.get(from)), numbers.get(station)));
    halls[numbers.get(station)].stations.push(station);
  }
  return halls.filter(({ stations }) => stations.length > 0);
}
