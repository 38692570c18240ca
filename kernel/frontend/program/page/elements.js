// The building blocks of every page. Users' names only ever become text nodes, never markup.

const data = JSON.parse(document.getElementById("data").textContent);

const report = document.getElementById("report");

const MOST_BARS = 36;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

const remark = (text) => html("p", { class: "note" }, text);

function section(id, title, note, wide = true) {
  const node = html("section", { id, class: wide ? "wide" : "" }, html("h2", {}, title));
  if (note) node.append(remark(note));
  return report.appendChild(node);
}

// Frames side by side, one for each id and title.
function panels(parent, named) {
  const grid = parent.appendChild(html("div", { class: "panels" }));
  return named.map(([id, title]) => grid.appendChild(html("div", { id }, html("h3", {}, title))));
}

// A cell is a text or a node.
function table([header, ...rows]) {
  const line = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell.trim?.() ?? cell)));
  const body = html("tbody");
  for (const row of rows) body.append(line("td", row));
  return html("table", {}, html("thead", {}, line("th", header)), body);
}

const appendTable = (parent, rows) => parent.appendChild(html("div", { class: "scroll" }, table(rows)));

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

const numberFormats = [];  // making one costs far more than using it

const fixed = (value, decimals) =>
  (numberFormats[decimals] ??= new Intl.NumberFormat("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals })).format(value);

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

const cell = (estimate, per = 1) => estimateTexts(estimate, per).join("");

function showHeader(title, subtitle, { partial, warnings = [] }) {
  const all = partial ? ["Partial results: the runs were stopped early.", ...warnings] : warnings;
  report.append(html("header", {}, html("h1", {}, title), remark(subtitle), ...all.map((text) => html("p", { class: "warning" }, text))));
}

function showConclusions(sentences) {
  if (sentences.length === 0) return;
  report.append(html("section", { id: "answer", class: "wide" },
    ...sentences.map((text, place) => html("p", { class: place === 0 ? "answer" : "note" }, text))));
}

function tile(title, estimate, per = 1) {
  const [mean, interval] = estimateTexts(estimate, per);
  return html("div", { class: "tile" }, html("span", {}, title), html("b", {}, mean, html("small", {}, interval)));
}

const showTiles = (tiles) => report.append(html("div", { id: "headline", class: "tiles" }, ...tiles));

// A browser draws no canvas again for paper. So the page takes the paper's width just before it is printed.
const resizers = [];

const whenResized = (action) => resizers.push(action);

const isPrinting = () => document.body.classList.contains("printing");

for (const kind of ["resize", "beforeprint", "afterprint"]) {
  addEventListener(kind, () => {
    if (kind !== "resize") document.body.classList.toggle("printing", kind === "beforeprint");
    for (const action of resizers) action();
  });
}
