// The faults: each in its own plane, with contours of rupture time; their moment rate, and the work done on them.

const FAULT_KINDS = {
  slip: {title: "Slip", unit: "m", colours: HEAT},
  peak_rate: {title: "Peak slip rate", unit: "m/s", colours: HEAT},
  rupture_time: {title: "Rupture time", unit: "s", colours: SEA},
};

const magnitudeOf = moment => `Mw ${minus(((Math.log10(moment) - 9.1) / 1.5).toFixed(2))}`;
const isLevel = fault => fault.axes[2][2] === 1;

// The place in space of a point of a fault's picture.
const faultPoint = ({axes, z}, along, up) =>
  [0, 1, 2].map(d => along * axes[0][d] + up * axes[1][d] + (z[0] + z[1]) / 2 * axes[2][d]);

// The corners of its picture, from the upper edge on.
const faultCorners = fault => [[0, 1], [1, 1], [1, 0], [0, 0]].map(([i, j]) => faultPoint(fault, fault.x[i], fault.y[j]));

// The level of the rupture time by which this share of the pixels that rupture have done so.
function levelReached(fault, share) {
  const levels = pixelsOf(fault, fault.layers.rupture_time).filter(level => level > 0).sort();
  return levels[Math.floor(share * (levels.length - 1))];
}

// The step between contours, and their terraces. Points that give way long after the rupture has stopped get none.
function contoursOf(fault) {
  const layer = fault.layers.rupture_time;
  const [first, last] = layer ? [0.01, 0.9].map(share => levelValue(layer, levelReached(fault, share))) : [];
  if (!(last - first > 0.03 * layer?.high)) return null;
  const step = roundStep(last - first, 10), highest = Math.floor(last / step) + 2;
  return {layer, step, terraces: terracesOf(layer, step, 0).map(terrace => Math.min(terrace, highest))};
}

// The pixel amid those that ruptured first.
function startPixel(fault) {
  const times = pixelsOf(fault, fault.layers.rupture_time), early = levelReached(fault, 0.01), starts = [];
  times.forEach((level, at) => {
    if (level > 0 && level <= early) starts.push([at % fault.columns, Math.floor(at / fault.columns)]);
  });
  return [0, 1].map(d => starts.map(at => at[d]).sort((a, b) => a - b)[starts.length >> 1]);
}

// Where and when it began to rupture, if it has.
function faultStart(fault) {
  if (!fault.layers.rupture_time) return null;
  const {x, y, columns, rows} = fault, [i, j] = startPixel(fault);
  return {time: fault.layers.rupture_time.least,
          position: faultPoint(fault, x[0] + (x[1] - x[0]) * (i + 0.5) / columns, y[1] - (y[1] - y[0]) * (j + 0.5) / rows)};
}

// Labels the contours along the row of pixels where the rupture began, towards its farther end.
function labelContours(layer, box, fault) {
  const {columns, rows, contours: {step, terraces}} = fault, times = pixelsOf(fault, fault.layers.rupture_time);
  const [start, line] = startPixel(fault), way = start < columns / 2 ? 1 : -1;
  const y = clamp(box.top + (line + 0.5) / rows * (box.bottom - box.top), box.top + 8, box.bottom - 8);
  let lastX = -Infinity, lastTerrace = -1;
  for (let i = start; i + way >= 0 && i + way < columns; i += way) {
    const [here, next] = [i, i + way].map(column => times[line * columns + column]);
    const x = box.left + (i + 0.5) / columns * (box.right - box.left);
    const hasRoom = Math.abs(x - lastX) > 44 && x > box.left + 16 && x < box.right - 16;
    if (here === 0 || terraces[next] <= Math.max(terraces[here], lastTerrace) || !hasRoom) continue;
    [lastX, lastTerrace] = [x, terraces[next]];
    layer.append(label(x, y + 4, "middle", `${rounded(lastTerrace * step)} s`, {class: "tag"}));
  }
}

function faultFigure(fault, chosen) {
  const [length, breadth] = [fault.x, fault.y].map(([a, b]) => b - a), contours = fault.contours;
  return figure(`Fault ${fault.tag}`, (width, begin) => {
    const name = chosen(), {title, unit, colours} = FAULT_KINDS[name], shown = fault.layers[name];
    const box = trueToScale(width, length, breadth, 420);
    const [along, down] = isLevel(fault) ? lengthAxes(["x, east", ...fault.x], ["y, north", ...fault.y])
                                         : lengthAxes(["Along strike", 0, length], ["Down dip", 0, breadth]);
    const {layer, paint, x, y} = begin(box.height, box, along, {...down, falls: !isLevel(fault)},
      {grid: false, titleAt: box.left - 44, spacing: 48});
    const context = paint();
    paintImage(context, box, layerImage(fault, byLevel(level => colours((level - 1) / 254)), shown,
                                        {under: fault.layers.slip, contours}));
    drawColourBar(layer, context, box,
      {label: title, unit, low: shown.low, high: shown.high, plain: unit === "s"}, colours);
    if (contours) labelContours(layer, box, fault);
    return {read: (px, py) => {
      const at = isLevel(fault) ? [x.value(px), y.value(py)] : [fault.x[0] + x.value(px), fault.y[1] - y.value(py)];
      const values = Object.entries(fault.layers).map(([key, own]) => {
        const level = pixelsOf(fault, own)[pixelAt(fault, ...at)], kind = FAULT_KINDS[key];
        return level > 0 && `${kind.title}: about ${quantity(levelValue(own, level), kind.unit, 2)}`;
      });
      return [...values, place(faultPoint(fault, ...at).map(Math.round))].filter(line => line).join("\n");
    }};
  });
}

function faultCaption(fault, name) {
  const {axes, layers, z} = fault, {unit} = FAULT_KINDS[name], {least, most, mean, where} = layers[name];
  const degrees = angle => (Math.round(angle * 180 / Math.PI) + 360) % 360, step = fault.contours?.step;
  const bent = z[1] - z[0] > 1e-3 * (fault.x[1] - fault.x[0]), ruptured = layers.rupture_time;
  return [
    name === "rupture_time" ? `From ${rounded(least)} s to ${rounded(most)} s.`
      : `Largest: ${quantity(most, unit)} at ${place(where.map(Math.round))}. Mean: ${quantity(mean, unit)}.`,
    step > 0 && `Contours of rupture time are ${rounded(step)} s apart.`,
    !ruptured && "It has not ruptured.",
    isLevel(fault) ? "Seen from above."
      : `Strike ${degrees(Math.atan2(axes[0][0], axes[0][1]))}° from the y axis, ` +
        `dip ${degrees(Math.acos(axes[2][2]))}°, seen from the right of the strike.`,
    bent && `It is not flat: this is its mean plane, which it leaves by up to ${quantity((z[1] - z[0]) / 2, "m", 2)}.`,
  ].filter(part => part).join(" ");
}

function faultCard(fault) {
  const names = Object.keys(FAULT_KINDS).filter(name => fault.layers[name]);
  let name = names[0];
  fault.contours = contoursOf(fault);
  const picture = faultFigure(fault, () => name), caption = note(faultCaption(fault, name));
  const choice = tabs(names.map(key => FAULT_KINDS[key].title), 0, i => {
    name = names[i];
    caption.textContent = faultCaption(fault, name);
    picture.redraw();
  });
  return card(`Fault ${fault.tag}, ${rounded(fault.area / 1e6)} km²`, choice, picture, caption);
}

function ruptureChart(run, title, unit, series) {
  const {t} = run.rupture, values = series.flatMap(s => s.y);
  const axis = {label: title, unit, low: 1.05 * Math.min(0, smallest(values)), high: 1.05 * Math.max(0, largest(values))};
  return lineChart(title, 300, timeAxis(run, t.at(-1)), axis, series.map(s => ({...s, x: t})));
}

function momentRateCard(run) {
  const {t, moment, moment_rate: rate} = run.rupture, peak = largest(rate), total = moment.at(-1);
  const reached = share => t[moment.findIndex(value => value >= share * total)];
  const chart = ruptureChart(run, "Moment rate", "N m/s", [{name: "Moment rate", y: rate, colour: COLOURS[0]}]);
  return card("Moment rate", null, chart, facts([
    ["Moment", `${rounded(total)} N m, ${magnitudeOf(total)}`],
    ["Peak rate", `${rounded(peak)} N m/s at ${rounded(t[rate.indexOf(peak)])} s`],
    ["From 5% to 95% of the moment", `${rounded(reached(0.05))} s to ${rounded(reached(0.95))} s`]]));
}

// The load's work goes into friction, and the rest into the rock: as waves, and as the strain of the change in stress.
function budgetCard(run) {
  const {t, load_work: load, friction_work: friction} = run.rupture, given = load.map((work, i) => work - friction[i]);
  const rock = {name: "Given to the rock", y: given, colour: COLOURS[0]};
  const series = largest(load) > 0 && friction.at(-1) >= 0
    ? [{name: "Work of the load", y: load, colour: COLOURS[5]},
       {name: "Against friction", y: friction, colour: COLOURS[3]}, rock]
    : [rock];
  const e = run.energy, kept = run.about.sources === 0 && e?.t.at(-1) === t.at(-1) && e.total.at(-1) - e.total[0];
  return card("Energy budget", legend(series), ruptureChart(run, "Energy", "J", series), facts([
    ...series.map(s => [s.name, quantity(s.y.at(-1), "J")]),
    ["Of that, still in the mesh",
      kept > 0 && given.at(-1) > 0 && `${quantity(kept, "J")}, ${percent(kept / given.at(-1))}`]]));
}

function faultSection(run) {
  const sheets = run.faults?.sheets ?? [], hasSlipped = run.rupture?.t.length > 1 && run.rupture.moment.at(-1) > 0;
  if (sheets.length === 0 && !hasSlipped) return null;
  const hidden = run.about.faults - sheets.length;
  return [sheets.length > 0 && row("", sheets.map(faultCard)), hasSlipped && row("", momentRateCard(run), budgetCard(run)),
          sheets.length > 0 && note(`The faults are shown at t = ${rounded(run.faults.time)} s. `,
            hidden > 0 && `Left out: ${counted(hidden, "smaller one")}. `,
            "A point has ruptured once it slides at 1 mm/s.")];
}
