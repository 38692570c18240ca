// The page's building blocks. Users' names only ever become text nodes, never markup.

// `index` is the state's place in the data. The colours stay apart for the colour-blind.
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

const MOST_BARS = 36;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function section(id, title, note, wide = true) {
  const node = html("section", { id, class: wide ? "wide" : "" }, html("h2", {}, title));
  if (note) node.append(html("p", { class: "note" }, note));
  return document.getElementById("report").appendChild(node);
}

function table([header, ...rows]) {
  const line = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell.trim())));
  return html("table", {}, html("thead", {}, line("th", header)), html("tbody", {}, ...rows.map((row) => line("td", row))));
}

function button(text, action) {
  const node = html("button", { type: "button" }, text);
  node.addEventListener("click", action);
  return node;
}

function legend(states) {
  const entry = (state) => html("span", {}, html("i", { style: `background:${state.colour}` }), state.name);
  return html("div", { class: "legend" }, ...states.map(entry));
}

function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? letters.slice(0, most - 1).join("") + "…" : text;
}

// Names such as `long station name.setup` differ at the end.
function shortenedInside(text, most) {
  const letters = [...text];
  const head = Math.floor(most / 2);
  return letters.length > most ? `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - most).join("")}` : text;
}

const clamped = (value, least, most) => Math.min(Math.max(value, least), most);

const fixed = (value, decimals) =>
  value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });

const percent = (share) => (share === null ? "–" : fixed(100 * share, 1) + "%");

// The mean to as many digits as its interval supports, and the interval.
function estimateTexts({ mean, ci95 }, unit = 1) {
  if (mean === null) return ["–", ""];
  const decimals = (size, digits) => Math.min(6, Math.max(0, digits - 1 - Math.floor(Math.log10(size))));
  const halfWidth = ci95 / unit;
  if (halfWidth > 1e-6) {
    return [fixed(mean / unit, decimals(halfWidth, 2)), " ± " + fixed(halfWidth, decimals(halfWidth, 2))];
  }
  return [fixed(mean / unit, Number.isInteger(mean / unit) ? 0 : decimals(Math.abs(mean / unit), 4)), ""];
}

function timeUnit(seconds) {
  if (seconds >= 3 * 3600) return { name: "h", seconds: 3600 };
  return seconds >= 300 ? { name: "min", seconds: 60 } : { name: "s", seconds: 1 };
}

function timeText(seconds) {
  const unit = timeUnit(seconds);
  return `${(seconds / unit.seconds).toLocaleString("en", { maximumFractionDigits: 3 })} ${unit.name}`;
}
