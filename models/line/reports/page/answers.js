// The sections that answer a question: chosen values, curves, scenarios and levers.

function showChoices({ choices }) {
  if (choices.length > 0) appendTable(section("choices", "What to change"), [["Field", "today", "chosen"], ...choices]);
}

function showCurves(data) {
  const { curves } = data;
  if (curves.points.length === 0) return;
  const unit = timeUnit(Math.max(...curves.points.map((point) => point.lead_time.mean)));
  const figures = [["throughput", "Throughput", "products an hour", 1], ["lead_time", "Lead time", `mean (${unit.name})`, unit.seconds]];
  if (!curves.by_stock) figures.push(["wip", "Products in the line", "wip", 1]);
  if (curves.points.some((point) => point.on_time.mean !== null)) figures.push(["on_time", "Orders on time", "%", 0.01]);
  if (data.costed) figures.push(["cost", `Cost of ${data.costed}`, "an hour", 1]);
  let note = curves.by_stock ? "The large point is the best. " : "";
  if (curves.series_count > COLOURS.length) note = `The first ${COLOURS.length} of ${curves.series_count} curves. `;
  if (curves.every > 1) note += `One value in ${curves.every} is drawn. `;
  figures.forEach(([figure, title, label, per], place) => {
    const alone = place === figures.length - 1 && place % 2 === 0;
    curveChart(section(`curve-${figure}`, title, note + "Whiskers are 95% intervals.", alone), curves, figure, label, per);
  });
}

function appendRows(parent, { rows, count }) {
  appendTable(parent, rows);
  if (rows.length - 1 < count) parent.append(remark(`These are the first ${fixed(rows.length - 1, 0)} of ${fixed(count, 0)}; --csv has all.`));
}

// The figures by which alternatives are judged. `better` is the sign of a change for the better.
function keyFigures(data) {
  const unit = timeUnit(data.headline.lead_time.mean);
  const finishUnit = timeUnit(data.headline.last_finish.mean);
  return [
    { key: "throughput", name: "Throughput", title: "products an hour", per: 1, better: 1 },
    { key: "lead_time", name: "Lead time", title: unit.name, per: unit.seconds, better: -1 },
    { key: "wip", name: "Products in the line", title: "products", per: 1, better: -1 },
    { key: "on_time", name: "Orders on time", title: "percentage points", per: 0.01, better: 1 },
    { key: "last_finish", name: "Last order finished", title: finishUnit.name, per: finishUnit.seconds, better: -1 },
  ];
}

const VERDICTS = {
  better: { name: "better", colour: "#0072b2" },
  worse: { name: "worse", colour: "#d55e00" },
  unclear: { name: "cannot be told from 0", colour: "#c4c9cf" },
};

const verdictColour = ({ better }) => ({ mean, ci95 }) =>
  VERDICTS[Math.abs(mean) <= ci95 ? "unclear" : better * mean > 0 ? "better" : "worse"].colour;

// A chart for each figure, side by side. Of many entries, each chart has the first and the best by its own figure.
function appendDifferences(parent, id, entries, count, figures) {
  const mostBars = 15;
  const known = figures.filter(({ key }) => entries.some((entry) => entry[key].mean !== null));
  const frames = panels(parent, known.map(({ key, name }) => [`${id}-${key}`, name]));
  known.forEach((figure, place) => {
    // A conclusion names only what is beyond doubt, so that comes before a larger difference that may be chance.
    const gain = ({ [figure.key]: { mean } }) => (mean === null ? -Number.MAX_VALUE : figure.better * mean);
    const isSure = (entry) => Number(gain(entry) > entry[figure.key].ci95);
    const best = new Set([entries[0], ...entries.slice(1).sort((a, b) => isSure(b) - isSure(a) || gain(b) - gain(a)).slice(0, mostBars - 1)]);
    estimateBars(frames[place], entries.filter((entry) => best.has(entry)), figure, verdictColour(figure));
  });
  parent.append(legend(Object.values(VERDICTS)));
  if (count > mostBars) parent.append(remark(`Each chart has ${mostBars} of ${fixed(count, 0)}: the first, and those that do most for its own figure.`));
}

const PAIRED = "Differences are paired, run by run. Whiskers are 95% intervals, and ~ marks what the runs cannot tell from 0.";

function showComparison(data) {
  appendRows(section("comparison", "Scenarios", data.has_scenarios ? "" : "Differences are paired; ~ marks those that the runs cannot tell from 0."), data.comparison);
  if (!data.differences || !data.headline) return;
  const parent = section("differences", `Against ${data.subject}`, PAIRED);
  appendDifferences(parent, "difference", data.differences, data.difference_table.count, keyFigures(data));
  appendRows(parent, data.difference_table);
}

function showLevers(data) {
  const parent = section("levers", "Levers", "What one change alone does, the best first. " + PAIRED);
  appendDifferences(parent, "lever", data.levers, data.lever_table.count, keyFigures(data).filter(({ key }) => key !== "wip"));
  appendRows(parent, data.lever_table);
}
