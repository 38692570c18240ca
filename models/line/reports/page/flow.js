// The flow diagram: stations in columns along the flow, wrapped like lines of text.

const BOX = { width: 124, height: 52, pitchX: 168, pitchY: 82, columns: 7, margin: 16 };

// Every arrow between two stations. Those of routes have a number of `parts`.
const flowLinks = (stations) => stations.flatMap((station, to) => [
  ...[...new Set(station.from.filter(Number.isInteger))].map((from) => ({ from, to })),
  ...station.moves.map((move) => ({ ...move, to })),
]);

// Stations come after those that feed them, loops aside.
function flowColumns(stations, links) {
  const feeding = stations.map((_, place) => links.filter(({ from, to }) => to === place && from < to).map(({ from }) => from));
  const feeders = (place) => feeding[place];
  const columns = [];
  stations.forEach((_, place) => columns.push(Math.max(-1, ...feeders(place).map((from) => columns[from])) + 1));
  // A short feeder line moves up to the station that it feeds.
  for (let place = stations.length - 1; place >= 0; --place) {
    const takers = columns.filter((_, taker) => feeders(taker).includes(place));
    if (takers.length > 0) columns[place] = Math.min(...takers) - 1;
  }
  return columns;
}

function flowSpots(stations, links) {
  const heights = [];
  const spots = flowColumns(stations, links).map((column) => {
    heights[column] = (heights[column] ?? 0) + 1;
    return { column, band: Math.floor(column / BOX.columns), lane: heights[column] - 1 };
  });
  const tops = [BOX.margin + 4];
  for (let first = 0; first < heights.length; first += BOX.columns) {
    const lanes = Math.max(...Array.from(heights.slice(first, first + BOX.columns), (height) => height ?? 0));
    tops.push(tops.at(-1) + lanes * BOX.pitchY + 8);
  }
  for (const spot of spots) {
    spot.x = BOX.margin + (spot.column % BOX.columns) * BOX.pitchX;
    spot.y = tops[spot.band] + spot.lane * BOX.pitchY;
    spot.below = tops[spot.band + 1] - 26;
  }
  return { spots, height: tops.at(-1) - 20 };
}

function flowPath(from, to) {
  const [x1, y1, x2, y2] = [from.x + BOX.width, from.y + BOX.height / 2, to.x, to.y + BOX.height / 2];
  return from.band === to.band && to.column === from.column + 1
    ? `M${x1},${y1} C${x1 + 24},${y1} ${x2 - 24},${y2} ${x2},${y2}`
    : `M${x1},${y1} h12 V${from.below} H${x2 - 13} V${y2} H${x2}`;
}

function bufferText({ routed, pace, delivers, from, held, places }) {
  if (pace !== undefined && !held) return shortened(`paced: ${pace}`, 20);
  if (routed) return `queue ${fixed(held ?? 0, 1)}` + (places === "inf" ? "" : ` of ${places}`);
  if (delivers && from.length === 0) return "";
  return delivers ? "delivers" : `buffer ${fixed(held ?? 0, 1)} of ${places}`;
}

function flowBox(station, spot, marked) {
  const shares = STATES.map((state) => `${state.name} ${percent(station.shares[state.index])}`);
  const box = svg("g", { class: marked ? "station marked" : "station", transform: `translate(${spot.x},${spot.y})` },
    svg("title", {}, [station.name, ...shares].join("\n")),
    svg("rect", { width: BOX.width, height: BOX.height, rx: 6, fill: "#fff",
      stroke: marked ? "#d55e00" : "#8a96a3", "stroke-width": marked ? 2.5 : 1 }),
    svg("text", { x: 8, y: 17, "font-weight": 600 },
      shortened(station.name, station.machines > 1 ? 10 : 14) + (station.machines > 1 ? ` ×${station.machines}` : "")),
    svg("text", { x: 8, y: 32, class: "soft" }, bufferText(station)));
  let x = 8;
  for (const state of STATES) {
    const width = (BOX.width - 16) * station.shares[state.index];
    box.append(svg("rect", { x, y: 38, width, height: 8, fill: state.colour }));
    x += width;
  }
  const outside = [...new Set(station.from.filter((from) => !Number.isInteger(from)))];
  const [y, arrow] = spot.notesBelow ? [BOX.height + 13, "↑ "] : [-4, "↓ "];
  if (outside.length > 0) box.append(svg("text", { x: 4, y, class: "soft" }, shortened(arrow + outside.join(", "), 22)));
  return box;
}

// Columns, unless routes make several arrows skip one or go back.
function flowLayout(stations, links) {
  const mostDetours = 1;
  const columns = flowSpots(stations, links);
  const isDetour = ({ from, to, parts }) => parts !== undefined && columns.spots[to].column !== columns.spots[from].column + 1;
  return links.filter(isDetour).length > mostDetours ? { ...ringSpots(stations.length), pathOf: ringPath } : { ...columns, pathOf: flowPath };
}

function flowDiagram(stations, markedName) {
  const links = flowLinks(stations);
  const { spots, height, pathOf } = flowLayout(stations, links);
  const width = 2 * BOX.margin + (BOX.columns - 1) * BOX.pitchX + BOX.width;
  const diagram = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Flow of parts" },
    svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerUnits: "userSpaceOnUse", markerWidth: 10, markerHeight: 10, orient: "auto" },
      svg("path", { d: "M0,0 L8,4 L0,8 z", fill: "#8a96a3" })));
  const mostParts = Math.max(1, ...links.map((link) => link.parts ?? 0));
  const arrows = links.map(({ from, to, parts }) => {
    const look = parts === undefined ? { "stroke-width": 1.4 } : { "stroke-width": 0.7 + (2.8 * parts) / mostParts, "stroke-opacity": 0.7 };
    const words = `${stations[from].name} to ${stations[to].name}` + (parts === undefined ? "" : `: ${fixed(parts, 0)} parts`);
    return svg("path", { class: "link", d: pathOf(spots[from], spots[to]), "marker-end": "url(#arrow)", ...look }, svg("title", {}, words));
  });
  const pickOut = (place) => () =>
    links.forEach(({ from, to }, link) => arrows[link].classList.toggle("faded", place !== null && from !== place && to !== place));
  diagram.append(...arrows);
  stations.forEach((station, place) => {
    const box = diagram.appendChild(flowBox(station, spots[place], station.name === markedName));
    box.addEventListener("pointerenter", pickOut(place));
    box.addEventListener("pointerleave", pickOut(null));
  });
  return diagram;
}
