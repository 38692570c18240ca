// The page of any model: its figures by scenario, over time and by LP.

// A panel for each figure, which `fill` gets with the figure's curves.
function showFigures(id, title, note, { count, figures }, fill) {
  if (count === 0) return;
  const part = figures.length < count ? ` These are ${figures.length} of ${fixed(count, 0)} figures; --csv has all.` : "";
  const frames = panels(section(id, title, note + part), figures.map(({ name }, place) => [`${id}-${place}`, name]));
  figures.forEach(({ name, curves }, place) => fill(frames[place], curves, name));
}

function appendCurves(parent, curves, xTitle) {
  const pointOf = ([x, y, low, high]) => ({ x, y, low, high });
  lineChart(parent, curves.map(({ points }, place) => ({ name: data.scenarios[place], points: points.map(pointOf) })), axis(xTitle), axis(""));
}

function appendEnds(parent, { ends, count }, name) {
  if (ends.length === 0) return;
  estimateBars(parent, ends, { key: "value", title: name, per: 1 }, () => COLOURS[0]);
  if (ends.length < count) parent.append(remark(`The ${ends.length / 2} highest and the ${ends.length / 2} lowest of ${fixed(count, 0)}.`));
}

function appendLps(parent, curves, name) {
  const named = (end) => `${end.name}, with ${estimateTexts(end.value).join("")}`;
  curves.forEach(({ ends }, place) => {
    const scenario = curves.length > 1 ? `${data.scenarios[place]}: ` : "";
    if (ends.length > 0) parent.append(html("p", { class: "extremes" }, `${scenario}Highest is ${named(ends[0])}. Lowest is ${named(ends.at(-1))}.`));
  });
  appendEnds(parent, curves[0], curves.length > 1 ? data.scenarios[0] : name);
  if (curves.length > 1 || curves[0].ends.length < curves[0].count) appendCurves(parent, curves, "LP");
}

function showModel() {
  const mostTiles = 12;
  showHeader(data.program, data.summary, data);
  const some = data.scenarios.length < data.scenario_count ? ` These are the first ${data.scenarios.length} of ${fixed(data.scenario_count, 0)} scenarios.` : "";
  const bands = `A band shows the 95% interval, and the range of points that are drawn as one.${some}`;
  if (data.scenario_count > 1) {
    showFigures("scenarios", "Scenarios", "Whiskers are 95% intervals.", data.totals, (parent, [curve], name) => appendEnds(parent, curve, name));
  } else if (data.totals.count <= mostTiles) {
    showTiles(data.totals.figures.map(({ name, curves }) => tile(name, curves[0].ends[0].value)));
  }
  showFigures("lps", "By LP", bands, data.by_lp, appendLps);
  showFigures("series", "Over time", bands, data.series, (parent, curves) => appendCurves(parent, curves, "end of the window"));
  const whole = section("whole", "The whole run", data.lps > 1 && data.by_lp.count === 0 ? "Add --by-lp to see which LPs are highest and lowest in each figure." : "");
  whole.append(html("pre", { class: "columns" }, data.report));
}

showModel();
