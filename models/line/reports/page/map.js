// The map of a plant. Leaflet moves and zooms it, by mouse, fingers and keys; what is in view is painted on one canvas.

const MAPS = new Map();

class PlantMap {
  // `marked` gets a frame. `listeners` hear of each station that is picked.
  constructor(parent, flow, marked) {
    Object.assign(this, { flow, marked, picked: null, trail: [], listeners: [] });
    this.look = this.meanLook = ({ shares, held }) => ({ shares, held, isMean: true });
    this.strip = placeOnStrip(flow);
    this.isRing = suitsRing(flow);
    this.lines = this.isRing ? [] : linesOf(flow.stations).sort((a, b) => a.stations[0].lane - b.stations[0].lane);
    if (this.lines.length === 1 && this.lines[0].stations.length === flow.stations.length) this.lines = [];
    this.mostParts = flow.links.reduce((most, { parts }) => Math.max(most, parts ?? 0), 1);

    this.canvas = html("canvas", { role: "img", "aria-label": "Map of the plant" });
    this.frame = parent.appendChild(html("div", { class: "map" }, this.canvas));
    this.leaflet = L.map(this.frame, {
      crs: L.CRS.Simple, zoomSnap: 0, minZoom: -16, maxZoom: 0.7, zoomAnimation: false, zoomControl: false,
      attributionControl: false, scrollWheelZoom: false, trackResize: false,
    });
    // The wheel scrolls the page until the map has been clicked.
    this.leaflet.on("focus click", () => this.leaflet.scrollWheelZoom.enable()).on("mouseout", () => this.leaflet.scrollWheelZoom.disable());
    this.leaflet.on("move zoom", () => this.paint());
    this.leaflet.on("click", ({ latlng }) => this.stationAt(latlng) && this.pick(this.stationAt(latlng)));
    this.leaflet.on("mousemove", ({ latlng }) => (this.frame.title = this.stationAt(latlng)?.name ?? ""));
    this.layOut();
    whenResized(() => this.layOut());
    MAPS.set(parent.id, this);
  }

  layOut() {
    const [padding, width] = [24, this.frame.clientWidth];
    if (width === 0 || width === this.width) return;
    const room = { width: width - 2 * padding, height: clamped(0.6 * width, 400, 680) };
    this.size = this.isRing ? layOutRing(this.flow) : layOutStrip(this.flow, this.strip, room);
    this.wholeScale = Math.min(1.1, room.width / this.size.width, room.height / this.size.height);
    const height = Math.round(Math.max(this.wholeScale * this.size.height, this.wholeScale < LEGIBLE ? 300 : 0)) + 2 * padding;
    Object.assign(this, { width, height });
    this.frame.style.height = `${height}px`;
    const sharpness = Math.max(devicePixelRatio, isPrinting() ? 2 : 1);
    Object.assign(this.canvas, { width: sharpness * width, height: sharpness * height });
    this.leaflet.invalidateSize({ pan: false });
    this.picked ? this.centre(this.picked) : this.showWhole();
  }

  lookAt(x, y, scale) {
    this.leaflet.options.minZoom = Math.log2(this.wholeScale) - 0.5;
    this.leaflet.setView([-y, x], Math.log2(scale), { animate: false, reset: true });
  }

  showWhole() {
    this.lookAt(this.size.width / 2, this.size.height / 2, this.wholeScale);
  }

  // A plant that can be read whole stays whole.
  centre({ x, y }) {
    if (this.wholeScale >= LEGIBLE) this.showWhole();
    else this.lookAt(x + BOX.width / 2, y + BOX.height / 2, Math.max(0.85, this.leaflet.getZoom() === undefined ? 0 : 2 ** this.leaflet.getZoom()));
  }

  // Fills the frame with these stations.
  showAll(stations) {
    const [xs, ys] = ["x", "y"].map((axis) => stations.map((station) => station[axis]).sort((a, b) => a - b));
    const [width, height] = [xs.at(-1) - xs[0] + BOX.width, ys.at(-1) - ys[0] + BOX.height];
    const scale = Math.min(0.85, this.width / (width + 2 * BOX.pitchX), this.height / (height + 2 * BOX.pitchY));
    if (scale <= this.wholeScale || this.wholeScale >= LEGIBLE) this.showWhole();
    else this.lookAt(xs[0] + width / 2, ys[0] + height / 2, scale);
  }

  pick(station) {
    this.picked = station;
    this.centre(station);
    for (const listener of this.listeners) listener(station);
  }

  // The nearest, if it is within a finger's reach.
  stationAt({ lat, lng }) {
    const away = ({ x, y }) => Math.hypot(lng - clamped(lng, x, x + BOX.width), -lat - clamped(-lat, y, y + BOX.height));
    const nearest = this.flow.stations.reduce((best, station) => (away(station) < away(best) ? station : best));
    return away(nearest) * 2 ** this.leaflet.getZoom() < 8 ? nearest : undefined;
  }

  get view() {
    const scale = 2 ** this.leaflet.getZoom();
    const { lat, lng } = this.leaflet.containerPointToLatLng([0, 0]);
    return { scale, left: lng, top: -lat, right: lng + this.width / scale, bottom: -lat + this.height / scale };
  }

  paint() {
    const { flow, view, picked } = this;
    const ctx = this.canvas.getContext("2d");
    const scale = (view.scale * this.canvas.width) / this.width;
    ctx.resetTransform();
    ctx.clearRect(0, 0, this.canvas.width, this.canvas.height);
    ctx.setTransform(scale, 0, 0, scale, -scale * view.left, -scale * view.top);
    const painter = new MapPainter(ctx, view, this.look);
    painter.halls(this.size.halls);
    painter.lines(this.lines);
    for (const station of flow.stations) painter.station(station);
    const widthOf = ({ parts }) => (parts === undefined ? 1.4 : 0.7 + (2.8 * parts) / this.mostParts);
    for (const link of flow.links) painter.link(link, picked && this.isRing ? "#8a96a340" : ARROW, widthOf(link));
    for (const link of picked ? [...picked.inward, ...picked.outward] : []) painter.link(link, INK, widthOf(link) + 0.6);
    for (const station of this.trail) painter.frame(station, "#b0176b", 2 * painter.pixel, 2 * painter.pixel);
    if (this.marked) painter.frame(this.marked, MARK, 2.5 * painter.pixel, view.scale < 0.3 ? 4 * painter.pixel : 0);
    if (picked) painter.frame(picked, INK, 2 * painter.pixel, 4 * painter.pixel);
    painter.hallNames(this.size.halls);
    if (this.size.halls.length === 0 || view.scale >= 0.17) painter.lineNames(this.lines);
  }
}

// The search above a map, and the buttons that zoom it.
function mapControls(map) {
  const mostFound = 8;
  const search = html("input", { type: "search", class: "find", placeholder: "Find a station", "aria-label": "Find a station on the map" });
  const found = html("span", { class: "found" });
  search.addEventListener("input", () => {
    const typed = search.value.trim().toLowerCase();
    const rank = ({ name }) => (name.toLowerCase() === typed ? 0 : name.toLowerCase().startsWith(typed) ? 1 : 2);
    const all = typed === "" ? [] : map.flow.stations.filter(({ name }) => name.toLowerCase().includes(typed)).sort((a, b) => rank(a) - rank(b));
    found.replaceChildren(...all.slice(0, mostFound).map((station) => stationButton(map, station)));
    if (all.length > mostFound) found.append(`and ${fixed(all.length - mostFound, 0)} more`);
    if (all.length > 0) map.pick(all[0]);
    else if (typed !== "") found.append("No station on the map has that name.");
  });
  return html("div", { class: "controls" }, search, button("Zoom in", () => map.leaflet.zoomIn(1)), button("Zoom out", () => map.leaflet.zoomOut(1)),
    button("Whole plant", () => map.showWhole()), button("Framed station", () => map.pick(map.marked)), found);
}

const stationButton = (map, station) => filled(button(station.name, () => map.pick(station)), { class: "name" }, []);

// What is under a map: the figures of the picked station, and its neighbours.
function pickedPanel(map) {
  const mostNeighbours = 24;
  const panel = html("div", { class: "picked", "aria-live": "polite" });
  const listed = (title, items) => (items.length === 0 ? [] : [html("p", {}, title, ...items.slice(0, mostNeighbours).flatMap((item) => [" ", item]),
    items.length > mostNeighbours ? ` and ${items.length - mostNeighbours} more` : "")]);
  const neighbour = (station, parts) => html("span", {}, stationButton(map, station), parts === undefined ? "" : ` (${fixed(parts, 0)} parts)`);
  map.listeners.push((station) => panel.replaceChildren(
    html("p", {}, html("b", {}, station.name), ": ", statesIn([station]).map(({ name, index }) => `${name} ${percent(station.shares[index])}`).join(", ")),
    ...listed("Takes from", [...station.inward.map(({ from, parts }) => neighbour(from, parts)), ...station.outside]),
    ...listed("Feeds", station.outward.map(({ to, parts }) => neighbour(to, parts)))));
  return panel;
}

function showMap(id, title, { flow: mapped, stations, marked, station_count: count, has_bottleneck: hasBottleneck }) {
  const flow = new Flow(mapped, stations);
  const centre = hasBottleneck ? "the bottleneck" : "the station that waits least";
  const part = mapped.length < count ? `These are the ${fixed(mapped.length, 0)} of ${fixed(count, 0)} stations that are nearest to ${centre}. ` : "";
  const routes = flow.links.some(({ parts }) => parts !== undefined) ? " The wider an arrow, the more parts the routes move along it." : "";
  const parent = section(id, title, `${part}A station's colours show how it spends its time, and its dark gauge how full its buffer is. ` +
    `The orange frame marks ${centre}. Click a station to see its neighbours.${routes}`);
  const map = new PlantMap(parent, flow, flow.byRow.get(marked));
  map.frame.before(mapControls(map));
  parent.append(legend(statesIn(flow.stations)), pickedPanel(map));
  return map;
}
