// Intensity measures: their names, a receiver's response spectrum, and all receivers' measures by distance.

const MEASURES = {
  pga: {title: "Horizontal PGA", unit: "m/s²"},
  pgv: {title: "Horizontal PGV", unit: "m/s"},
  pgd: {title: "Horizontal PGD", unit: "m"},
  arias: {title: "Arias intensity", unit: "m/s"},
  duration_5_95: {title: "Duration from 5% to 95%", unit: "s"},
};

// By its name in intensities.csv or maps.h5.
function measureOf(name) {
  const [, percentile, period] = name.match(/^rotd(50|100)_(.*)$/) ?? [];
  return period ? {title: `RotD${percentile} at ${period} s`, unit: "m/s²", percentile, period} : MEASURES[name];
}

const dampingText = run => `${percent(run.about.intensities?.damping ?? 0.05)} damping`;

// The shortest period that the ground resolves at a receiver, or over it.
function shortestPeriod({maps}, r) {
  const layer = maps?.layers.resolved_frequency;
  const level = layer && r.position && pixelsOf(maps, layer)[pixelAt(maps, ...r.position)];
  return level > 0 ? 1 / levelValue(layer, level) : 0;
}

// {x, y} of a percentile: the run's own values from intensities.csv, and the page's curve.
function tabulated(r, percentile) {
  const pairs = Object.entries(r.measures ?? {}).filter(([name]) => measureOf(name)?.percentile === percentile)
    .map(([name, value]) => [Number(measureOf(name).period), value]).sort((a, b) => a[0] - b[0]);
  return {x: pairs.map(pair => pair[0]), y: pairs.map(pair => pair[1])};
}

function computed({response}, percentile) {
  const [low, high] = response.periods, y = response[`rotd${percentile}`];
  return {x: y.map((_, i) => shareValue({low, high, log: true}, i / (y.length - 1))), y};
}

function responseChart(run, r, series) {
  const [{x: periods, y: medians}, {y: greatest}] = series, [low, high] = [periods[0], periods.at(-1)];
  const top = largest(greatest), floor = Math.max(smallest(medians) / 1.5, 1e-4 * top), shortest = shortestPeriod(run, r);
  const decorate = (layer, box, x, y) => {
    if (shortest > low) shade(layer, box, box.left, x.at(Math.min(shortest, high)));
    for (const {percentile, colour} of series) {
      const own = tabulated(r, percentile), dots = own.x.map((period, i) => [x.at(period), y.at(own.y[i])]);
      layer.append(...dots.filter(at => boxHolds(box, ...at)).map(([cx, cy]) => svg("circle", {cx, cy, r: 3.5, fill: colour})));
    }
  };
  return lineChart("Response spectrum", 300, {label: "Period", unit: "s", low, high, log: true},
                   {label: "Pseudo-acceleration", unit: "m/s²", low: floor, high: 1.5 * top, log: true}, series, decorate);
}

// For a receiver without a curve: the nearest that has one.
function offerAnother(run, r) {
  const some = run.receivers.filter(other => other.response);
  const apart = other => (r.position ? Math.hypot(...r.position.map((x, d) => x - other.position[d])) : 0);
  const [next] = some.sort((a, b) => apart(a) - apart(b));
  return note(`To save time, this page has whole spectra of only ${counted(some.length, "receiver")}. `,
              html("button", {click: () => run.choose(next)}, `Show ${shortName(next)}`));
}

function responseCard(run, r) {
  const title = `Response spectrum of ${r.name}`;
  const series = [["50", COLOURS[0]], ["100", COLOURS[3]]].map(([percentile, colour]) =>
    ({name: `RotD${percentile}`, percentile, colour, ...(r.response ? computed : tabulated)(r, percentile)}));
  const hasChart = series.every(s => s.x.length > 1 && largest(s.y) > 0);
  const measures = facts(Object.entries(MEASURES).map(
    ([name, {title: text, unit}]) => [text, r.measures?.[name] >= 0 && quantity(r.measures[name], unit)]));
  return card(title, hasChart && legend(series), hasChart && responseChart(run, r, series), measures,
    hasChart && note(`Of the horizontal motion, with ${dampingText(run)}. `, r.measures && "Dots are from intensities.csv. ",
                     r.response?.from_velocity && !run.about.from_greens &&
                       "It is made from the velocity, which near a source gives too much at short periods. ",
                     shortestPeriod(run, r) > series[0].x[0] && "The ground there does not resolve the shaded periods."),
    r.response ? !hasChart && note("It has not moved sideways.") : offerAnother(run, r));
}

// Of the receivers in a solid. Those that are a million times under the largest are left out.
function distanceCard(run) {
  const list = run.receivers.filter(r => !r.fluid && r.distance >= 0 && r.peak > 0);
  if (list.length < 3 || run.channels[0].k >= PRESSURE) return null;
  const kinds = Object.keys(list[0].measures ?? {}).filter(measureOf)
    .map(name => ({...measureOf(name), of: r => r.measures?.[name]}));
  kinds.unshift({title: `Peak ${run.traces.motion}`, unit: run.channels[0].unit, of: r => r.peak});
  let kind = kinds[0];
  const chart = figure("By distance", (width, begin) => {
    const top = largest(list.map(r => kind.of(r) ?? 0)) || 1, shown = list.filter(r => kind.of(r) > 1e-6 * top);
    const box = {left: 62, right: width - 14, top: 10, bottom: 338}, low = Math.min(top, smallest(shown.map(kind.of)));
    const {layer, x, y} = begin(380, box, {label: distanceName(run), unit: "m", low: 0, high: 1.05 * list.at(-1).distance},
                                {label: kind.title, unit: kind.unit, low: low / 1.3, high: top * 1.3, log: true});
    const dots = shown.map(r => ({r, x: x.at(r.distance), y: y.at(kind.of(r))})), labels = labeller(box);
    drawStations(layer, box, labels, run, dots);
    nameStations(labels, run, dots);
    layer.append(labels.layer);
    const near = (px, py) => stationNear(dots, px, py);
    return {pick: (px, py) => near(px, py) && run.choose(near(px, py)),
            read: (px, py) => near(px, py) && `${near(px, py).name}\n${quantity(kind.of(near(px, py)), kind.unit)}`};
  });
  run.onChoice.push(chart.redraw);
  const options = kinds.map(({title}, i) => [i, `${title} by distance`]);
  return card(menu("Measure", options, 0, i => ((kind = kinds[i]), chart.redraw())), null, chart);
}
