// The maps, seen from above.

const HEAT = palette("#fffef5", "#fff0a5", "#fec953", "#fb8c2f", "#ea3f1e", "#b80d1f", "#6b0018");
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

function addMeasureKinds(maps) {
  for (const name of Object.keys(maps?.layers ?? {}).filter(measureOf)) {
    MAP_KINDS[name] = {...measureOf(name), colours: name === "duration_5_95" ? SEA : HEAT, mask: "resolved"};
  }
}

// A layer's pixels, from the north-west on: 0 is no value, and 1 to 255 go from `low` to `high`.
function pixelsOf(maps, layer) {
  if (!layer.pixels) {
    const runs = bytesOf(layer.runs);
    layer.pixels = new Uint8Array(maps.columns * maps.rows);
    for (let i = 0, at = 0; i < runs.length; at += runs[i], i += 2) layer.pixels.fill(runs[i + 1], at, at + runs[i]);
  }
  return layer.pixels;
}

const shareValue = ({low, high, log}, share) => (log ? low * (high / low) ** share : low + (high - low) * share);
const levelValue = (layer, level) => shareValue(layer, (level - 1) / 254);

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
const stillOf = (maps, name) => maps.layers[MAP_KINDS[name]?.mask?.replace("resolved", "died_down")];
const maskOf = (maps, name) => periodMask(maps, name) ?? maps.layers[MAP_KINDS[name]?.mask] ?? stillOf(maps, name);

// That of a spectral value, if its period is too short for some of the ground. It has the other doubts too.
function periodMask(maps, name) {
  const own = maps.layers[`resolved_${MAP_KINDS[name]?.period}`], other = maps.layers.resolved ?? maps.layers.died_down;
  if (!(own?.mean < 1)) return null;
  const trusted = other && pixelsOf(maps, other);
  return own.joined ??= {...own, pixels: pixelsOf(maps, own).map((level, at) => Math.min(level, trusted?.[at] ?? 255))};
}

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

// `plain` has each level's colour. It is grey where only the layer `under` has a value, and hatched where `mask` is 0.
// `contours` is {layer, terraces}.
function layerImage(maps, plain, layer, {under, mask, contours, light}) {
  const {columns, rows} = maps, [pixels, ground, trusted, levels] =
    [layer, under, mask, contours?.layer].map(own => own && pixelsOf(maps, own));
  const marked = plain.map(c => c.map(v => (c[1] > 60 ? 0.62 * v : 0.7 * v + 76)));
  const hatch = plain.map(c => c.map(v => (c[1] > 60 ? 0.72 * v : 0.6 * v + 102))), terraces = contours?.terraces;
  const crosses = (a, b) => levels[a] > 0 && levels[b] > 0 && terraces[levels[a]] !== terraces[levels[b]];
  return pixelImage(columns, rows, (i, j) => {
    const at = j * columns + i;
    if (pixels[at] === 0) return ground?.[at] > 0 && [232, 235, 239];
    if (trusted?.[at] === 1 && (i + j) % 20 < 2) return hatch[pixels[at]];
    const contour = levels && ((i + 1 < columns && crosses(at, at + 1)) || (j + 1 < rows && crosses(at, at + columns)));
    return (contour ? marked : plain)[pixels[at]];
  }, light);
}

// The terrain as lit from the north-west. Slopes count against their usual size, so that low hills show too.
function relief(maps) {
  const {columns, rows} = maps, heights = pixelsOf(maps, maps.layers.height), reach = 5;
  const slopes = new Float32Array(columns * rows);
  let power = 0;
  for (let j = 0, at = 0; j < rows; j++) {
    for (let i = 0; i < columns; i++, at++) {
      const behind = heights[Math.max(j - reach, 0) * columns + Math.max(i - reach, 0)];
      const ahead = heights[Math.min(j + reach, rows - 1) * columns + Math.min(i + reach, columns - 1)];
      if (behind > 0 && ahead > 0) slopes[at] = ahead - behind;
      power += slopes[at] ** 2;
    }
  }
  const usual = Math.sqrt(power / slopes.length) || 1;
  return slopes.map(slope => clamp(0.97 + 0.045 * slope / usual, 0.8, 1.06));
}

// What mapFigure draws of a layer. One that is stored by its logarithm may be shown `linear`, from 0 on.
function mapPicture(run, maps, name, linear) {
  const layer = maps.layers[name], {height} = maps.layers, {unit, colours} = MAP_KINDS[name], {low, high, log} = layer;
  const step = run.shown.terrain && height && contourStep(maps), isStretched = log && linear;
  const plain = byLevel(level => colours(isStretched ? levelValue(layer, level) / high : (level - 1) / 254));
  const shown = log || low === -high ? unitFor(high, unit) : {factor: 1, name: unit};
  return {
    image: layerImage(maps, plain, layer, {under: height, mask: run.shown.hatching ? maskOf(maps, name) : null,
      ...step > 0 && {contours: {layer: height, terraces: terracesOf(height, step, 0.02)},
                      light: maps.relief ??= relief(maps)}}),
    bar: {low: isStretched ? 0 : low / shown.factor, high: high / shown.factor, log: log && !linear,
          label: name === "sound_level" ? `${unit}, ${soundBand(run)}` : shown.name},
    colours,
    read: at => {
      const level = pixelsOf(maps, layer)[at], isFloor = level === 1 && name !== "sea_height";
      return level > 0 && `${isFloor ? "at most" : "about"} ${mapValue(name, levelValue(layer, level), 2)}`;
    },
  };
}

// picture() gives {image, bar, colours, read} over the pixels of `maps`, or nothing. repaint() renews the image alone.
function mapFigure(run, maps, picture) {
  const node = figure("Map", (width, begin) => {
    let shown = picture();
    const box = trueToScale(width, maps.x[1] - maps.x[0], maps.y[1] - maps.y[0], 520);
    const {layer, paint, x, y} = begin(box.height, box, ...lengthAxes(["x, east", ...maps.x], ["y, north", ...maps.y]),
      {grid: !shown, titleAt: box.left - 44, spacing: 56});
    if (shown) {
      const context = paint();
      paintImage(context, box, shown.image);
      drawColourBar(layer, context, box, shown.bar, shown.colours);
      node.repaint = () => paintImage(context, box, (shown = picture()).image);
    }
    const stations = drawOverlays(layer, box, at => [x.at(at[0]), y.at(at[1])], run);
    const near = (px, py) => stationNear(stations, px, py);
    const read = (px, py) => {
      const at = [x.value(px), y.value(py)];
      return [near(px, py)?.name, shown?.read(pixelAt(maps, ...at)),
              `x ${minus(at[0].toFixed(0))} m, y ${minus(at[1].toFixed(0))} m`, degreesText(run, ...at)]
        .filter(line => line).join("\n");
    };
    return {read, pick: (px, py) => near(px, py) && run.choose(near(px, py))};
  });
  node.repaint = () => {};
  run.onChoice.push(node.redraw);
  run.onLayers.push(node.redraw);
  return node;
}

function mapCaption(run, name) {
  const maps = run.maps, layer = maps.layers[name], {period, mask} = MAP_KINDS[name];
  const doubted = 1 - ((maps.layers[mask] ?? stillOf(maps, name))?.mean ?? 1), tooShort = periodMask(maps, name);
  const parts = [`Largest: ${mapValue(name, layer.most)} at ${place(layer.where.map(Math.round))}.`];
  if (name === "sound_level") parts.push(`In the air just above the ground; unweighted, ${soundBand(run)}.`);
  if (period) parts.push(`Pseudo-spectral acceleration with ${dampingText(run)}.`);
  if (tooShort) parts.push(`Hatched on ${percent(1 - tooShort.mean)} of the area, where this period is not resolved.`);
  const frequency = maps.layers[`${mask}_frequency`];
  if (frequency) {
    const [least, most] = [frequency.least, frequency.most].map(hertz);
    parts.push(`The mesh resolves ${least === most ? least : `${least} to ${most}`} here` +
               (maps.source_frequency > 0 ? `, and the sources reach ${hertz(maps.source_frequency)}.` : "."));
    if (run.about.faults > 0) parts.push("A rupture radiates above that too, so a finer mesh may give higher peaks.");
  }
  const enough = "two thirds of the sources' frequency"; // As coverage_suffices has it, which makes the masks.
  const moving = 1 - (stillOf(maps, name)?.mean ?? 1);
  const isCoarse = moving === 0 || 1.5 * frequency?.least < maps.source_frequency;
  const where = moving === doubted ? "" : ` on ${percent(moving)}`;
  const causes = [isCoarse && `too coarse, since it resolves under ${enough}`,
                  moving > 0 && `the motion had not died down${where}, so higher peaks may still come`];
  if (doubted > 0) parts.push(`Hatched, ${percent(doubted)} of the area: ${causes.filter(c => c).join("; and ")}.`);
  else if (frequency?.least < maps.source_frequency) parts.push(`The mesh need only resolve ${enough}.`);
  return parts.join(" ");
}

// Colours are linear, so that strong motion stands out, unless that would leave most of the map blank.
function mapCard(run, names, first) {
  const {maps} = run, view = {name: first}, caption = note();
  let key = null, picture = null;
  const map = mapFigure(run, maps, () => {
    const wanted = [view.name, view.linear, run.shown.terrain, run.shown.hatching].join();
    if (wanted !== key) [key, picture] = [wanted, mapPicture(run, maps, view.name, view.linear)];
    return picture;
  });
  const scaling = checkbox("Logarithmic", false, on => ((view.linear = !on), map.redraw()));
  const choose = name => {
    const {log, mean, most} = maps.layers[name];
    Object.assign(view, {name, linear: mean > 0.08 * most});
    scaling.hidden = !log;
    scaling.firstChild.checked = !view.linear;
    caption.textContent = mapCaption(run, name);
    map.redraw();
  };
  choose(first);
  return card(menu("Map", names.map(name => [name, MAP_KINDS[name].title]), first, choose), scaling, map, caption);
}

function seaCard(run) {
  const sheet = run.sea.sheets[0], {height} = sheet.layers, maps = {...sheet, layers: {sea_height: height}};
  const picture = mapPicture(run, maps, "sea_height");
  return card(MAP_KINDS.sea_height.title, null, mapFigure(run, maps, () => picture), note(
    `At t = ${rounded(run.sea.time)} s. Highest: ${quantity(height.most, "m")} at ` +
    `${place(height.where.slice(0, 2).map(Math.round))}. Lowest: ${quantity(height.least, "m")}.`));
}

function planCard(run) {
  const box = run.about.bounds, extent = k => [box.low[k], box.high[k]];
  return box && card("Sources and receivers", null, mapFigure(run, {x: extent(0), y: extent(1)}, () => null),
                     note("This folder has no maps of peak motion."));
}

function mapSection(run) {
  const {maps} = run;
  const others = [run.sea?.sheets[0].layers.height && seaCard(run), run.movie && movieCard(run)].filter(c => c);
  const step = maps && contourStep(maps);
  const names = Object.keys(MAP_KINDS).filter(name => maps?.layers[name] && (name !== "height" || step > 0));
  const spectral = names.filter(name => MAP_KINDS[name].period), trusted = spectral.find(name => !periodMask(maps, name));
  const second = ["sound_level", trusted ?? spectral.at(-1)].find(name => names.includes(name));
  const firsts = ["peak_velocity", second, "peak_pressure", "peak_acceleration", "height"]
    .filter(name => names.includes(name)).slice(0, others.length === 1 && !second ? 1 : 2);
  const cards = [...firsts.map(name => mapCard(run, names, name)), ...others];
  const all = cards.length > 0 ? cards : [planCard(run)].filter(c => c);
  return all.length > 0 && [layerSwitches(run), row("", all),
    note(maps && `Peaks up to ${rounded(maps.time)} s on ${counted(maps.triangles, "triangle")}. `,
         step > 0 && `Contours of height are ${quantity(step, "m")} apart. `, markerNote(run))];
}
