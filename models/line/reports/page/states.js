// The states of a machine. `index` is a state's place in the data. The colours stay apart for the colour-blind.

const STATES = [
  { name: "busy", index: 6, colour: "#009e73" },
  { name: "setup", index: 5, colour: "#0072b2" },
  { name: "no worker", index: 4, colour: "#cc79a7" },
  { name: "service", index: 7, colour: "#6b4c9a" },
  { name: "down", index: 1, colour: "#d55e00" },
  { name: "blocked", index: 2, colour: "#f0c040" },
  { name: "starved", index: 3, colour: "#a8d4f0" },
  { name: "off shift", index: 0, colour: "#c4c9cf" },
];

const STATE_AT = [...STATES].sort((a, b) => a.index - b.index);

const [OFF_SHIFT, DOWN, BLOCKED, STARVED, NO_WORKER, SETUP, BUSY, SERVICE] = STATE_AT;

const statesIn = (stations) => STATES.filter((state) => stations.some((station) => station.shares[state.index] > 0));
