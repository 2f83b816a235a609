// The maps, seen from above, with sources and stations.

const HEAT = palette("#fdf6dd", "#fbd98a", "#f5a04e", "#e05f3f", "#ad2c54", "#681b62", "#221443");
const SEA = palette("#f3f9e4", "#bfe5c0", "#6cc5bd", "#2e9bbd", "#2768aa", "#283a84", "#121a45");
const SWING = palette("#17457e", "#6fa8cf", "#ffffff", "#e88f6c", "#9c1c2b");
const LAND = palette("#4f8a68", "#a3bd7e", "#e6dba2", "#c39a68", "#8d6a55");

// `mask` is the layer that says where the mesh is too coarse for the sources, or the motion had not died down.
const MAP_KINDS = {
  peak_velocity: {title: "Peak ground velocity", unit: "m/s", colours: HEAT, mask: "resolved"},
  peak_horizontal_velocity: {title: "Peak horizontal velocity", unit: "m/s", colours: HEAT, mask: "resolved"},
  peak_vertical_velocity: {title: "Peak vertical velocity", unit: "m/s", colours: HEAT, mask: "resolved"},
  peak_acceleration: {title: "Peak ground acceleration", unit: "m/s²", colours: HEAT, mask: "resolved"},
  peak_displacement: {title: "Peak ground displacement", unit: "m", colours: HEAT, mask: "resolved"},
  sound_level: {title: "Peak sound pressure level", unit: "dB re 20 µPa", colours: SEA, mask: "sound_resolved"},
  peak_pressure: {title: "Peak pressure above the ground", unit: "Pa", colours: SEA, mask: "sound_resolved"},
  resolved_frequency: {title: "Frequency resolved in the ground", unit: "Hz", colours: SEA, mask: "resolved"},
  sound_resolved_frequency: {title: "Frequency resolved above it", unit: "Hz", colours: SEA, mask: "sound_resolved"},
  height: {title: "Height of the ground", unit: "m", colours: LAND},
  sea_height: {title: "Height of the sea", unit: "m", colours: SWING},
};

// A layer's pixels, from the north-west on: 0 is no value, and 1 to 255 go from `low` to `high`.
function pixelsOf(maps, layer) {
  if (!layer.pixels) {
    const runs = bytesOf(layer.runs);
    layer.pixels = new Uint8Array(maps.columns * maps.rows);
    for (let i = 0, at = 0; i < runs.length; at += runs[i], i += 2) layer.pixels.fill(runs[i + 1], at, at + runs[i]);
  }
  return layer.pixels;
}

function levelValue({low, high, log}, level) {
  return log ? low * (high / low) ** ((level - 1) / 254) : low + (high - low) * (level - 1) / 254;
}

const mapValue = (name, value, digits) =>
  name === "sound_level" ? `${rounded(value)} dB` : quantity(value, MAP_KINDS[name].unit, digits);

// The band that goes with a sound level.
function soundBand(run) {
  const top = run.maps?.source_frequency;
  return top > 0 ? `0 to ${hertz(top)}` : "all frequencies in the record";
}

function pixelAt(maps, x, y) {
  const column = clamp(Math.floor((x - maps.x[0]) / (maps.x[1] - maps.x[0]) * maps.columns), 0, maps.columns - 1);
  const line = clamp(Math.floor((maps.y[1] - y) / (maps.y[1] - maps.y[0]) * maps.rows), 0, maps.rows - 1);
  return line * maps.columns + column;
}

// A run with faults has no band to resolve, so only what had not died down is doubted.
const stillOf = (maps, name) => maps.layers[MAP_KINDS[name].mask?.replace("resolved", "died_down")];
const maskOf = (maps, name) => maps.layers[MAP_KINDS[name].mask] ?? stillOf(maps, name);

// What to add to a map's largest value if it lies where it is not to be trusted.
function doubtOfLargest(maps, name) {
  const mask = maskOf(maps, name), doubt = mask === stillOf(maps, name) ? "; may still rise" : "; not resolved";
  return mask && pixelsOf(maps, mask)[pixelAt(maps, ...maps.layers[name].where)] === 1 ? doubt : "";
}

function contourStep(maps) {
  const {low, high} = maps.layers.height;
  return high - low > 1e-4 * (maps.x[1] - maps.x[0]) ? roundStep(high - low, 10) : 0;
}

const byLevel = make => Array.from({length: 256}, (_, level) => make(level));

// For each level of a layer, how many contours lie under it. They are `lift` steps above the round values.
const terracesOf = (layer, step, lift) => byLevel(level => Math.floor(levelValue(layer, level) / step - lift));

// Grey where only the layer `under` has a value, and hatched where `mask` is 0. `contours` is {layer, terraces}.
function paintLayer(context, box, maps, layer, colours, {under, mask, contours}) {
  const {columns, rows} = maps, [pixels, ground, trusted, levels] =
    [layer, under, mask, contours?.layer].map(own => own && pixelsOf(maps, own));
  const plain = byLevel(level => colours((level - 1) / 254));
  const marked = plain.map(c => c.map(v => (c[1] > 110 ? 0.55 * v : 0.55 * v + 115)));
  const hatch = plain.map(c => c.map(v => (c[1] > 205 ? 0.72 * v : 0.45 * v + 140)));
  const crosses = (a, b) =>
    levels?.[a] > 0 && levels[b] > 0 && contours.terraces[levels[a]] !== contours.terraces[levels[b]];
  paintPixels(context, box, columns, rows, (i, j) => {
    const at = j * columns + i;
    if (pixels[at] === 0) return ground?.[at] > 0 ? [232, 235, 239] : null;
    if (trusted?.[at] === 1 && (i + j) % 20 < 4) return hatch[pixels[at]];
    const contour = (i + 1 < columns && crosses(at, at + 1)) || crosses(at, at + columns);
    return (contour ? marked : plain)[pixels[at]];
  });
}

function paintMap(context, box, maps, name) {
  const {height} = maps.layers, step = height && contourStep(maps);
  paintLayer(context, box, maps, maps.layers[name], MAP_KINDS[name].colours,
    {under: height, mask: maskOf(maps, name),
     contours: step > 0 && {layer: height, terraces: terracesOf(height, step, 0.02)}});
}

// A box in the middle of a figure, with room for a colour bar. It is true to scale, unless that leaves a mere strip.
function trueToScale(width, spanX, spanY, tallest) {
  const zoom = Math.min((width - 150) / spanX, tallest / spanY);
  const [across, up] = [Math.max(spanX * zoom, 90), Math.max(spanY * zoom, 110)], left = (width - across) / 2 - 14;
  return {left, right: left + across, top: 8, bottom: 8 + up};
}

function star(x, y, radius) {
  const points = Array.from({length: 10}, (_, k) => {
    const r = k % 2 ? 0.42 * radius : radius, angle = k * Math.PI / 5;
    return `${x + r * Math.sin(angle)},${y - r * Math.cos(angle)}`;
  });
  return svg("polygon", {points: points.join(" "), class: "source", "stroke-width": radius / 9});
}

function triangle(x, y, radius, kind) {
  const points = `${x},${y - radius} ${x + radius},${y + 0.7 * radius} ${x - radius},${y + 0.7 * radius}`;
  return svg("polygon", {points, class: `station ${kind}`, "stroke-width": radius / 6});
}

// The rectangle that holds a fault, as seen from above. Its upper edge is bold.
function drawFaultOutline(layer, box, x, y, fault) {
  const corners = faultCorners(fault)
    .map(at => `${clamp(x.at(at[0]), box.left, box.right)},${clamp(y.at(at[1]), box.top, box.bottom)}`);
  layer.append(svg("polygon", {points: corners.join(" "), class: "fault"}));
  if (!isLevel(fault)) layer.append(svg("polyline", {points: corners.slice(0, 2).join(" "), class: "fault top"}));
}

// Returns the stations that are in the box, with their pixels.
function drawMarkers(layer, box, x, y, run, receivers) {
  const located = things => things.filter(thing => thing.position)
    .map(thing => ({thing, x: x.at(thing.position[0]), y: y.at(thing.position[1])}))
    .filter(p => p.x >= box.left - 1 && p.x <= box.right + 1 && p.y >= box.top - 1 && p.y <= box.bottom + 1);
  const stations = located(receivers), sources = located(run.sources), named = [];
  const radius = clamp(60 / Math.sqrt(stations.length), 1.1, 6);
  const lowestLast = [...stations].sort((a, b) => b.thing.position[2] - a.thing.position[2]);
  const kindOf = ({fluid}) => (stations.length > 300 ? "dense" : fluid ? "fluid" : "");
  for (const fault of run.faults?.sheets ?? []) drawFaultOutline(layer, box, x, y, fault);
  for (const p of lowestLast) layer.append(triangle(p.x, p.y, radius, kindOf(p.thing)));
  const chosen = stations.filter(p => p.thing === run.chosen);
  for (const p of chosen) layer.append(triangle(p.x, p.y, 7, "chosen"));
  for (const p of sources) layer.append(star(p.x, p.y, sources.length > 20 ? 3 : 10));
  for (const p of stations.length <= 25 ? [...chosen, ...stations] : chosen) {
    if (named.some(other => Math.abs(other.x - p.x) < 80 && Math.abs(other.y - p.y) < 14)) continue;
    const side = p.x > box.right - 100 ? -1 : 1;
    layer.append(label(p.x + 9 * side, p.y - 7, side > 0 ? "start" : "end", shortName(p.thing), {class: "tag"}));
    named.push(p);
  }
  return stations;
}

// `view` gives the receivers to mark, and the name of the layer of `maps` under them, if there is one.
function mapFigure(run, maps, view) {
  const node = figure("Map", (width, begin) => {
    const {name, receivers} = view(), [spanX, spanY] = [maps.x, maps.y].map(([a, b]) => b - a);
    const box = trueToScale(width, spanX, spanY, 520);
    const axis = (title, [low, high]) => ({label: title, unit: "m", low, high});
    const inKilometres = a => (Math.max(spanX, spanY) < 2000 ? {...a, plain: true} : a);
    const {layer, paint, x, y} = begin(box.bottom + 42, box, inKilometres(axis("x, east", maps.x)),
      inKilometres(axis("y, north", maps.y)), {grid: !name, titleAt: box.left - 48, spacing: 56});
    if (name) {
      const context = paint(), {unit, colours} = MAP_KINDS[name], {low, high, log} = maps.layers[name];
      const shown = log || low === -high ? unitFor(high, unit) : {factor: 1, name: unit};
      paintMap(context, box, maps, name);
      drawColourBar(layer, context, box, {low: low / shown.factor, high: high / shown.factor, log,
        label: name === "sound_level" ? `${unit}, ${soundBand(run)}` : shown.name}, colours);
    }
    const stations = drawMarkers(layer, box, x, y, run, receivers);
    const from = (p, px, py) => Math.hypot(p.x - px, p.y - py);
    const near = (px, py) =>
      stations.filter(p => from(p, px, py) < 9).sort((a, b) => from(a, px, py) - from(b, px, py))[0]?.thing;
    const read = (px, py) => {
      const level = name ? pixelsOf(maps, maps.layers[name])[pixelAt(maps, x.value(px), y.value(py))] : 0;
      const isFloor = level === 1 && name !== "sea_height";
      const value = level > 0 &&
        `${isFloor ? "at most" : "about"} ${mapValue(name, levelValue(maps.layers[name], level), 2)}`;
      return [near(px, py)?.name, value, `x ${minus(x.value(px).toFixed(0))} m, y ${minus(y.value(py).toFixed(0))} m`]
        .filter(line => line).join("\n");
    };
    return {read, pick: (px, py) => near(px, py) && run.choose(near(px, py))};
  });
  run.onChoice.push(node.redraw);
  return node;
}

function mapCaption(run, name) {
  const maps = run.maps, layer = maps.layers[name], doubted = 1 - (maskOf(maps, name)?.mean ?? 1);
  const parts = [`Largest: ${mapValue(name, layer.most)} at ${place(layer.where.map(Math.round))}.`];
  if (name === "sound_level") parts.push(`In the air just above the ground; unweighted, ${soundBand(run)}.`);
  const frequency = maps.layers[`${MAP_KINDS[name].mask}_frequency`];
  if (frequency) {
    const [least, most] = [frequency.least, frequency.most].map(hertz);
    parts.push(`The mesh resolves ${least === most ? least : `${least} to ${most}`} here` +
               (maps.source_frequency > 0 ? `, and the sources reach ${hertz(maps.source_frequency)}.` : "."));
    if (run.about.faults > 0) parts.push("A rupture radiates above that too, so a finer mesh may give higher peaks.");
  }
  const enough = "two thirds of that"; // As coverage_suffices has it, which makes the masks.
  const moving = 1 - (stillOf(maps, name)?.mean ?? 1);
  const isCoarse = moving === 0 || 1.5 * frequency?.least < maps.source_frequency;
  const where = moving === doubted ? "" : ` on ${percent(moving)}`;
  const causes = [isCoarse && `too coarse, since it resolves under ${enough}`,
                  moving > 0 && `the motion had not died down${where}, so higher peaks may still come`];
  if (doubted > 0) parts.push(`Hatched, ${percent(doubted)} of the area: ${causes.filter(c => c).join("; and ")}.`);
  else if (frequency?.least < maps.source_frequency) parts.push(`It is enough to resolve ${enough}.`);
  return parts.join(" ");
}

function mapCard(run, names, first) {
  const options = names.map(name => html("option", {value: name}, MAP_KINDS[name].title));
  const menu = html("select", {class: "heading", "aria-label": "Map"}, options);
  const marks = html("input", {type: "checkbox", checked: "", change: () => map.redraw()});
  const map = mapFigure(run, run.maps, () => ({name: menu.value, receivers: marks.checked ? run.receivers : []}));
  const caption = note(mapCaption(run, first));
  menu.value = first;
  menu.addEventListener("change", () => {
    caption.textContent = mapCaption(run, menu.value);
    map.redraw();
  });
  return card(menu, run.receivers[0]?.position && html("label", {class: "note"}, marks, " Receivers"), map, caption);
}

function seaCard(run) {
  const sheet = run.sea.sheets[0], {height} = sheet.layers;
  const map = mapFigure(run, {...sheet, layers: {sea_height: height}},
                        () => ({name: "sea_height", receivers: run.receivers}));
  return card(MAP_KINDS.sea_height.title, null, map, note(
    `At t = ${rounded(run.sea.time)} s. Highest: ${quantity(height.most, "m")} at ` +
    `${place(height.where.slice(0, 2).map(Math.round))}. Lowest: ${quantity(height.least, "m")}.`));
}

function markerNote(run) {
  return [run.faults && "Red outlines hold the faults, and are bold at the top. ",
          run.sources.length > 0 ? "Stars are sources and triangles" : "Triangles",
          " are receivers, blue in a fluid. Click one to see its records."];
}

function mapSection(run) {
  const maps = run.maps, sea = run.sea?.sheets[0].layers.height && seaCard(run);
  if (!maps && sea) return [row("", sea), note(markerNote(run))];
  if (!maps) {
    const box = run.about.bounds, extent = k => [box.low[k], box.high[k]];
    const plan = box && mapFigure(run, {x: extent(0), y: extent(1)}, () => ({receivers: run.receivers}));
    return box && [card("Sources and receivers", null, plan,
      note("This folder has no maps of peak motion. ", markerNote(run)))];
  }
  const names = Object.keys(MAP_KINDS).filter(name => maps.layers[name]), step = contourStep(maps);
  const shown = ["peak_velocity", "sound_level", "peak_pressure", "peak_acceleration", "height"]
    .filter(name => names.includes(name)).slice(0, sea ? 1 : 2);
  return [row("", shown.map(name => mapCard(run, names, name)), sea),
          note(`Peaks up to ${rounded(maps.time)} s on ${counted(maps.triangles, "triangle")}. `,
               step > 0 && `Contours of height are ${quantity(step, "m")} apart. `, markerNote(run))];
}
