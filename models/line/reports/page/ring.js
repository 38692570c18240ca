// The flow diagram of a job shop. Its routes cross too often for columns, so the stations stand in a ring, in the
// order in which parts tend to reach them, and the moves run through the middle.

// Clockwise from the top left. `inward` is the direction of the middle.
function ringSpots(count) {
  // With stations at the sides the corners stay empty, or their arrows would pass behind those.
  const across = count <= 2 * BOX.columns ? Math.ceil(count / 2) : BOX.columns - 2;
  const beside = Math.ceil(Math.max(0, count - 2 * across) / 2);
  const [pitchY, gap, top] = [BOX.pitchY - 14, count <= 2 * BOX.columns ? 80 : 15, BOX.margin + 4];
  const bottom = top + BOX.height + 2 * gap + beside * pitchY;
  const xOf = (column) => BOX.margin + (column + (BOX.columns - across) / 2) * BOX.pitchX;
  const yOf = (lane) => top + BOX.height + gap + 8 + lane * pitchY;
  const side = (length, spotOf) => Array.from({ length }, (_, place) => spotOf(place));
  const spots = [
    ...side(across, (place) => ({ x: xOf(place), y: top, inward: [0, 1] })),
    ...side(beside, (place) => ({ x: xOf(across), y: yOf(place), inward: [-1, 0] })),
    ...side(across, (place) => ({ x: xOf(across - 1 - place), y: bottom, inward: [0, -1], notesBelow: true })),
    ...side(beside, (place) => ({ x: xOf(-1), y: yOf(beside - 1 - place), inward: [1, 0] })),
  ];
  return { spots, height: bottom + BOX.height + top };
}

// Arrows leave and reach a box at two points of its inner edge, so that a move and its return stay apart.
function ringPath(from, to) {
  const port = ({ x, y, inward: [dx, dy] }, side) =>
    [x + (BOX.width / 2) * (1 + dx) + 22 * side * dy, y + (BOX.height / 2) * (1 + dy) - 12 * side * dx];
  const [start, end] = [port(from, 1), port(to, -1)];
  const reach = clamped(0.3 * Math.hypot(end[0] - start[0], end[1] - start[1]), 45, 150);
  const control = ([x, y], { inward: [dx, dy] }) => [x + reach * dx, y + reach * dy];
  return `M${start} C${control(start, from)} ${control(end, to)} ${end}`;
}
