// The flow diagram: stations in columns along the flow, wrapped like lines of text.

const BOX = { width: 124, height: 52, pitchX: 168, pitchY: 82, columns: 7, margin: 16 };

// Stations come after those that feed them, loops aside.
function flowColumns(stations) {
  const feeders = (place) => stations[place].from.filter((from) => Number.isInteger(from) && from < place);
  const columns = [];
  stations.forEach((_, place) => columns.push(Math.max(-1, ...feeders(place).map((from) => columns[from])) + 1));
  // A short feeder line moves up to the station that it feeds.
  for (let place = stations.length - 1; place >= 0; --place) {
    const takers = columns.filter((_, taker) => feeders(taker).includes(place));
    if (takers.length > 0) columns[place] = Math.min(...takers) - 1;
  }
  return columns;
}

function flowSpots(stations) {
  const heights = [];
  const spots = flowColumns(stations).map((column) => {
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

function flowArrow(from, to) {
  const [x1, y1, x2, y2] = [from.x + BOX.width, from.y + BOX.height / 2, to.x, to.y + BOX.height / 2];
  const d = from.band === to.band && to.column === from.column + 1
    ? `M${x1},${y1} C${x1 + 24},${y1} ${x2 - 24},${y2} ${x2},${y2}`
    : `M${x1},${y1} h12 V${from.below} H${x2 - 13} V${y2} H${x2}`;
  return svg("path", { d, fill: "none", stroke: "#8a96a3", "stroke-width": 1.4, "marker-end": "url(#arrow)" });
}

function flowBox(station, spot, marked) {
  const shares = STATES.map((state) => `${state.name} ${percent(station.shares[state.index])}`);
  const box = svg("g", { class: marked ? "station marked" : "station", transform: `translate(${spot.x},${spot.y})` },
    svg("title", {}, [station.name, ...shares].join("\n")),
    svg("rect", { width: BOX.width, height: BOX.height, rx: 6, fill: "#fff",
      stroke: marked ? "#d55e00" : "#8a96a3", "stroke-width": marked ? 2.5 : 1 }),
    svg("text", { x: 8, y: 17, "font-weight": 600 },
      shortened(station.name, station.machines > 1 ? 10 : 14) + (station.machines > 1 ? ` ×${station.machines}` : "")),
    svg("text", { x: 8, y: 32, class: "soft" },
      station.delivers ? "delivers" : `buffer ${fixed(station.held ?? 0, 1)} of ${station.places}`));
  let x = 8;
  for (const state of STATES) {
    const width = (BOX.width - 16) * station.shares[state.index];
    box.append(svg("rect", { x, y: 38, width, height: 8, fill: state.colour }));
    x += width;
  }
  const outside = station.from.filter((from) => !Number.isInteger(from));
  if (outside.length > 0) box.append(svg("text", { x: 4, y: -4, class: "soft" }, shortened("↓ " + outside.join(", "), 22)));
  return box;
}

function flowDiagram(stations, markedName) {
  const { spots, height } = flowSpots(stations);
  const width = 2 * BOX.margin + (BOX.columns - 1) * BOX.pitchX + BOX.width;
  const diagram = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Flow of parts" },
    svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
      svg("path", { d: "M0,0 L8,4 L0,8 z", fill: "#8a96a3" })));
  stations.forEach((station, place) => {
    for (const from of station.from.filter(Number.isInteger)) diagram.append(flowArrow(spots[from], spots[place]));
  });
  stations.forEach((station, place) => diagram.append(flowBox(station, spots[place], station.name === markedName)));
  return diagram;
}
