// Paints the part of a map that is in view, with more detail the nearer it is.

const [INK, SOFT, ARROW, MARK] = ["#1d2733", "#5b6775", "#8a96a3", "#d55e00"];

const LEGIBLE = 0.55;

function bufferText({ routed, pace, delivers, from, outside, places }, held, decimals) {
  if (pace !== undefined && !held) return `paced: ${pace}`;
  if (routed) return `queue ${fixed(held ?? 0, decimals)}` + (places === "inf" ? "" : ` of ${places}`);
  if (delivers) return from.length + outside.length === 0 ? "" : "delivers";
  return `buffer ${fixed(held ?? 0, decimals)} of ${places}`;
}

class MapPainter {
  // `view` has the scale, and the edges in the map's own units. `look` gives a station's shares and what its buffer holds.
  constructor(ctx, view, look) {
    Object.assign(this, { ctx, view, look, pixel: 1 / view.scale, labels: [] });
  }

  sees(left, top, right, bottom) {
    const { view } = this;
    return right >= view.left && left <= view.right && bottom >= view.top - 20 && top <= view.bottom + 20;
  }

  write(text, x, y, room, { size = 12, colour = INK, weight = 400 } = {}) {
    Object.assign(this.ctx, { font: `${weight} ${size}px system-ui, sans-serif`, fillStyle: colour });
    const letters = [...text].length * Math.min(1, room / this.ctx.measureText(text).width);
    this.ctx.fillText(shortenedInside(text, Math.max(3, Math.floor(letters))), x, y, room);
  }

  halls(frames) {
    const { ctx, pixel } = this;
    for (const { x, y, width, height } of frames.filter((each) => this.sees(each.x, each.y, each.x + each.width, each.y + each.height))) {
      Object.assign(ctx, { fillStyle: "#f7f9fb", strokeStyle: "#b5bec8", lineWidth: pixel });
      ctx.fillRect(x, y, width, height);
      ctx.strokeRect(x, y, width, height);
    }
  }

  // A name with a white edge, which `leftFor` places by its width. One that would cover another is left for a nearer view.
  label(text, leftFor, y, size) {
    const { ctx, pixel } = this;
    Object.assign(ctx, { font: `600 ${size * pixel}px system-ui, sans-serif`, lineJoin: "round", lineWidth: 3 * pixel, strokeStyle: "#fff", fillStyle: INK });
    const { width } = ctx.measureText(text);
    const left = leftFor(width);
    if (this.labels.some((other) => left < other.right + 20 * pixel && other.left < left + width + 20 * pixel && Math.abs(other.y - y) < 24 * pixel)) return;
    this.labels.push({ left, right: left + width, y });
    ctx.strokeText(text, left, y);
    ctx.fillText(text, left, y);
  }

  hallNames(frames) {
    const { pixel } = this;
    for (const { name, x, y, width } of frames.filter((each) => this.sees(each.x, each.y, each.x + each.width, each.y))) {
      const left = clamped(this.view.left + 6 * pixel, x, x + width);
      const room = (x + width - left) / pixel;
      if (room > 45) this.label(shortenedInside(name, Math.floor(room / 7)), () => left, y - 3 * pixel, 12);
    }
  }

  // A tinted strip behind each band of a line.
  lines(lines) {
    lines.forEach(({ stations }, place) => {
      this.ctx.fillStyle = place % 2 === 0 ? "#e6ebf1" : "#f3eee2";
      stations.slice(1).forEach((station, before) => {
        const other = stations[before].band === station.band ? stations[before] : station;
        const [left, right] = [Math.min(station.x, other.x) - 8, Math.max(station.x, other.x) + BOX.width + 8];
        if (this.sees(left, station.y, right, station.y + BOX.height)) this.ctx.fillRect(left, station.y - 8, right - left, BOX.height + 16);
      });
    });
  }

  // Those on the main lanes come first.
  lineNames(lines) {
    const { pixel, view } = this;
    const isNear = view.scale >= LEGIBLE;
    for (const { name, stations } of lines) {
      const first = stations.find(({ x, y }) => x >= view.left && this.sees(x, y, x, y));
      if (first === undefined || (name === undefined && isNear)) continue;
      const leftFor = (width) => (first.heading > 0 || isNear ? first.x : first.x + BOX.width - width);
      this.label(shortened(name ?? `${stations[0].name} …`, 24), leftFor, isNear ? first.y + BOX.height + 8 + 8 * pixel : first.y - 2 * pixel, 11);
    }
  }

  link({ course }, colour, width) {
    const { ctx } = this;
    const [xs, ys] = [0, 1].map((axis) => course.map((point) => point[axis]).sort((a, b) => a - b));
    if (!this.sees(xs[0], ys[0], xs.at(-1), ys.at(-1))) return;
    Object.assign(ctx, { strokeStyle: colour, fillStyle: colour, lineWidth: Math.max(width, 0.6 * this.pixel) });
    ctx.beginPath();
    ctx.moveTo(...course[0]);
    for (let at = 1; at < course.length; at += 3) ctx.bezierCurveTo(...course[at], ...course[at + 1], ...course[at + 2]);
    ctx.stroke();
    if (this.view.scale < 0.2) return;
    const [[x1, y1], [x2, y2]] = course.slice(-2);
    const [dx, dy] = [x2 - x1, y2 - y1].map((side) => side / Math.hypot(x2 - x1, y2 - y1));
    ctx.beginPath();
    for (const [back, aside] of [[0, 0], [10, 5], [10, -5]]) ctx.lineTo(x2 - back * dx + aside * dy, y2 - back * dy - aside * dx);
    ctx.fill();
  }

  shares(shares, left, top, width, height) {
    let x = left;
    for (const { index, colour } of STATES) {
      if (!(shares[index] > 0)) continue;
      this.ctx.fillStyle = colour;
      this.ctx.fillRect(x, top, width * shares[index], height);
      x += width * shares[index];
    }
  }

  frame({ x, y }, colour, width, gap = 0) {
    Object.assign(this.ctx, { strokeStyle: colour, lineWidth: width });
    this.ctx.strokeRect(x - gap, y - gap, BOX.width + 2 * gap, BOX.height + 2 * gap);
  }

  station(station) {
    const { ctx, view: { scale } } = this;
    const { x, y, name, machines, places } = station;
    if (!this.sees(x, y, x + BOX.width, y + BOX.height)) return;
    const { shares, held, isMean } = this.look(station);
    ctx.fillStyle = "#fff";
    if (scale >= 0.3) {
      ctx.fillRect(x, y, BOX.width, BOX.height);
      this.frame(station, ARROW, this.pixel);
    }
    if (scale >= LEGIBLE) {
      this.write(name + (machines > 1 ? ` ×${machines}` : ""), x + 8, y + 16, BOX.width - 14, { weight: 600 });
      this.write(bufferText(station, held, isMean ? 1 : 0), x + 8, y + 30, BOX.width - 14, { size: 10.5, colour: SOFT });
      this.shares(shares, x + 8, y + 35, BOX.width - 16, 12);
      const outside = station.outside.join(", ");
      const [above, arrow] = station.notesBelow ? [-BOX.height - 13, "↑ "] : [4, "↓ "];
      if (outside !== "") this.write(arrow + outside, x + 4, y - above, BOX.width, { size: 10.5, colour: SOFT });
    } else if (scale >= 0.3) {
      this.write(name, x + 4, y + 23, BOX.width - 8, { size: 9 * this.pixel });
      this.shares(shares, x, y + 30, BOX.width, BOX.height - 30);
    } else {
      this.shares(shares, x, y, BOX.width, BOX.height);
    }
    if (held > 0 && places > 0 && scale >= 0.08) this.level(station, Math.min(1, held / places));
  }

  // A gauge on the side where the parts wait.
  level({ x, y, routed, heading = 1 }, share) {
    const left = (routed ? -heading : heading) > 0 ? x + BOX.width - 5 : x;
    this.ctx.fillStyle = INK;
    this.ctx.fillRect(left, y + BOX.height * (1 - share), 5, BOX.height * share);
  }
}
