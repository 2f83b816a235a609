// Upright sections through the model, with its mesh.

const ROCK = palette("#fbeeb8", "#efc57c", "#c4c47e", "#86bfa0", "#6aaec6", "#8c9fd6");
const NO_SHEAR = [214, 236, 248];
const CELL_KINDS = {
  vs: {title: "S-wave speed", unit: "m/s", colours: ROCK},
  vp: {title: "P-wave speed", unit: "m/s", colours: ROCK},
  rho: {title: "Density", unit: "kg/m³", colours: ROCK, plain: true},
  order: {title: "Order", colours: share => SEA(0.6 * share)},
  step: {title: "Time step", unit: "s", colours: share => HEAT(0.8 - 0.75 * share)},
  frequency: {title: "Frequency resolved", unit: "Hz", colours: share => SEA(0.6 * share)},
};

// A column has 16 bits for each cell.
function columnOf(section, name) {
  const column = section.columns[name];
  if (!column.values) {
    const view = new DataView(bytesOf(column.words).buffer);
    column.values = Array.from({length: view.byteLength / 2},
                               (_, i) => shareValue(column, view.getUint16(2 * i, true) / 65535));
  }
  return column.values;
}

function cellAxis(section, name) {
  const {title, unit, plain} = CELL_KINDS[name], values = columnOf(section, name).filter(value => value > 0);
  const [low, high] = values.length > 0 ? [smallest(values), largest(values)] : [1, 1];
  if (name === "order") {
    const ticks = Array.from({length: Math.round(high - low) + 1}, (_, i) => ({value: low + i, text: String(low + i)}));
    return {label: title, low: low - 0.5, high: high + 0.5, ticks};
  }
  const margin = high > 1.01 * low ? 1 : 1.1, log = section.columns[name].log && high > 4 * low;
  const shown = plain ? {factor: 1, name: unit} : unitFor(high, unit);
  return {label: `${title} (${shown.name})`, low: low / margin / shown.factor, high: high * margin / shown.factor, log,
          factor: shown.factor};
}

function sectionFigure(run, view) {
  return figure("Section", (width, begin) => {
    const {section, name, edges} = view(), {along} = section, {low, high} = run.about.bounds;
    const box = trueToScale(width, high[along] - low[along], high[2] - low[2], 440);
    const {layer, paint, x, y} = begin(box.height, box, ...lengthAxes(
      [along === 0 ? "x, east" : "y, north", low[along], high[along]], ["z, up", low[2], high[2]]),
      {grid: false, titleAt: box.left - 44, spacing: 40});
    const corners = [0, 1, 2, 3].map(k => [columnOf(section, `h${k}`).map(x.at), columnOf(section, `z${k}`).map(y.at)]);
    const values = columnOf(section, name), context = paint();
    const cells = values.map((_, i) => new Path2D(`M${corners.map(([h, z]) => [h[i], z[i]]).join("L")}Z`));
    const axis = cellAxis(section, name), share = scale(axis, 0, 1, 1).at, {colours} = CELL_KINDS[name];
    const steps = axis.ticks?.length, bands = steps ? at => colours((Math.floor(at * steps) + 0.5) / steps) : colours;
    const styles = values.map(value => `rgb(${value > 0 ? bands(share(value / (axis.factor ?? 1))) : NO_SHEAR})`);
    drawColourBar(layer, context, box, axis, bands);
    context.clip(new Path2D(`M${box.left} ${box.top}H${box.right}V${box.bottom}H${box.left}Z`));
    // Strokes close the seams between cells, and the gaps of those that were left out.
    Object.assign(context, {lineJoin: "round", lineWidth: Math.max(0.7, 1.5 * (x.at(section.spacing) - x.at(0)))});
    cells.forEach((cell, i) => ((context.strokeStyle = styles[i]), context.stroke(cell)));
    cells.forEach((cell, i) => ((context.fillStyle = styles[i]), context.fill(cell)));
    Object.assign(context, {strokeStyle: "#17212e55", lineWidth: cells.length > 3000 ? 0.25 : 0.5});
    if (edges) cells.forEach(cell => context.stroke(cell));
    if (run.shown.sources) drawSources(layer, box, labeller(), run.sketch, at => [x.at(at[along]), y.at(at[2])]);
    context.resetTransform();
    return {read: (px, py) => {
      const i = cells.findIndex(cell => context.isPointInPath(cell, px, py));
      return i >= 0 && Object.entries(CELL_KINDS).map(([key, {title, unit, plain}]) => {
        const value = columnOf(section, key)[i];
        return `${title}: ${!unit ? Math.round(value) : plain ? `${rounded(value, 4)} ${unit}` : quantity(value, unit)}`;
      }).join("\n");
    }};
  });
}

function sectionCaption(run, section) {
  const orders = (run.about.orders ?? []).map(({order, cells}) => `${percent(cells / run.about.cells)} order ${order}`);
  return [`At ${"yx"[section.along]} = ${rounded(Math.round(section.at), 7)} m, through ${counted(section.cells, "cell")}.`,
          section.spacing > 0 && `Of those under ${quantity(section.spacing, "m", 2)} across, only some are drawn.`,
          run.about.padding_cells > 0 && "The padding is left out.",
          run.sketch.outlines.length > 0 && "Faults are projected on to it.",
          orders.length > 1 && `Of all cells, ${orders.join(", ")}.`].filter(part => part).join(" ");
}

function sectionCard(run) {
  const {sections = []} = run.overview;
  if (sections.length === 0 || !run.about.bounds) return null;
  const view = {section: sections[0], name: sections[0].columns.vs.high > 0 ? "vs" : "vp", edges: true};
  const picture = sectionFigure(run, () => view), caption = note(sectionCaption(run, view.section));
  const change = values => {
    Object.assign(view, values);
    caption.textContent = sectionCaption(run, view.section);
    picture.redraw();
  };
  run.onLayers.push(picture.redraw);
  const kinds = Object.entries(CELL_KINDS).map(([name, {title}]) => [name, title]);
  return card(menu("Section", kinds, view.name, name => change({name})), html("div", {class: "switches"},
    checkbox("Mesh", true, edges => change({edges})),
    tabs(sections.map(({along}) => (along === 0 ? "West to east" : "South to north")), 0,
         i => change({section: sections[i]}))),
    picture, caption);
}

function modelSection(run) {
  const cards = [sectionCard(run), sourceCard(run)].filter(c => c);
  return cards.length > 0 && [row(cards.length > 1 ? "with-picker" : "", cards)];
}
