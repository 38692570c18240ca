// Lays a job shop out. Its routes cross too often for a strip, so the stations stand in a ring, in the order in which
// parts tend to reach them, and the moves run through the middle.

// Whether many moves of the routes go back or skip a column of the strip.
function suitsRing({ stations, links }) {
  const mostStations = 300;
  const detours = links.filter(({ from, to, parts }) => parts !== undefined && to.column !== from.column + 1);
  return stations.length <= mostStations && detours.length > Math.max(1, links.length / 5);
}

// Arrows leave and reach a box at two points of its inner edge, so that a move and its return stay apart.
function ringCourse({ from, to }) {
  const port = ({ x, y, facing: [dx, dy] }, side) =>
    [x + (BOX.width / 2) * (1 + dx) + 22 * side * dy, y + (BOX.height / 2) * (1 + dy) - 12 * side * dx];
  const [start, end] = [port(from, 1), port(to, -1)];
  const reach = Math.max(0.3 * Math.hypot(end[0] - start[0], end[1] - start[1]), 45);
  const control = ([x, y], { facing: [dx, dy] }) => [x + reach * dx, y + reach * dy];
  return [start, control(start, from), control(end, to), end];
}

// Clockwise from the top left. `facing` is the direction of the middle.
function layOutRing({ stations, links }) {
  const count = stations.length;
  // With stations at the sides the corners stay empty, or their arrows would pass behind those.
  const across = count <= 14 ? Math.ceil(count / 2) : Math.max(5, Math.round(count / 5));
  const beside = Math.ceil(Math.max(0, count - 2 * across) / 2);
  const [pitchY, gap, left] = beside > 0 ? [BOX.pitchY - 16, 20, 1] : [0, 90, 0];
  const bottom = BOX.height + 2 * gap + beside * pitchY;
  const xOf = (column) => (left + column) * BOX.pitchX;
  const yOf = (lane) => BOX.height + gap + 8 + lane * pitchY;
  const side = (length, spotOf) => Array.from({ length }, (_, place) => spotOf(place));
  const spots = [
    ...side(across, (place) => ({ x: xOf(place), y: 0, facing: [0, 1] })),
    ...side(beside, (place) => ({ x: xOf(across), y: yOf(place), facing: [-1, 0] })),
    ...side(across, (place) => ({ x: xOf(across - 1 - place), y: bottom, facing: [0, -1], notesBelow: true })),
    ...side(beside, (place) => ({ x: xOf(-1), y: yOf(beside - 1 - place), facing: [1, 0] })),
  ];
  stations.forEach((station, place) => Object.assign(station, spots[place]));
  for (const link of links) link.course = ringCourse(link);
  return { width: xOf(across - 1 + left) + BOX.width, height: bottom + BOX.height, halls: [] };
}
