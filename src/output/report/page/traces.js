// Seismograms: a record section of all receivers, a list to pick one from, and that one's records and spectra.

const MOTION_UNITS = {velocity: "m/s", displacement: "m", acceleration: "m/s²", rotation: "rad/s"};
const UP = 2, PRESSURE = 3, MOST_WIGGLES = 40, MOST_LISTED = 200;
const DENSEST_GAS = 100; // In kg/m³.

// Those that were recorded. `k` is a channel's place in a receiver's list.
function channelsOf({traces}) {
  const unit = MOTION_UNITS[traces.motion];
  return [{name: "East", unit, colour: COLOURS[1]}, {name: "North", unit, colour: COLOURS[2]},
          {name: "Up", unit, colour: COLOURS[0]}, {name: "Pressure", unit: "Pa", colour: COLOURS[3]}]
    .map((channel, k) => ({...channel, k})).filter(({k}) => traces.receivers.every(r => r.channels[k]));
}

// The list has the pressure in a fluid and the length of the motion's vector in a solid, or else what was recorded.
const listsPressure = (run, r) => run.channels[0].k === PRESSURE || (r.fluid && run.channels.at(-1).k === PRESSURE);
const peakMotion = (run, r) => quantity(r.peak, run.channels[0].unit);
const listedPeak = (run, r) => (listsPressure(run, r) ? quantity(r.channels[PRESSURE].peak, "Pa") : peakMotion(run, r));

function peakTitle(run) {
  const names = new Set(run.receivers.map(r => (listsPressure(run, r) ? "pressure" : run.traces.motion)));
  return names.size > 1 ? "Peak" : `Peak ${[...names][0]}`;
}

const distanceName = run => (run.sketch.hypocenter ? "Epicentral distance" : "Distance from the sources' middle");
const shortName = ({name}) => name.replace(/^(.{19}).{2,}$/su, "$1…");
const timeAxis = (run, end = run.recorded, titled = true) =>
  ({label: titled ? "Time" : "", unit: "s", low: run.start, high: end, plain: end > 0.1});

// A channel's samples, as fractions of its peak.
function samplesOf(receiver, k) {
  const channel = receiver.channels[k];
  if (!channel.values) {
    const view = new DataView(bytesOf(channel.samples).buffer);
    channel.values = Float32Array.from({length: view.byteLength / 2}, (_, i) => view.getInt16(2 * i, true) / 32767);
  }
  return channel.values;
}

const timeOf = (run, receiver, i, n) => run.start + receiver.end * i / Math.max(1, n - 1);

// Where each record lies in a section, and that axis.
function recordPlaces(run, evenly) {
  const keys = run.receivers.map((r, i) => (evenly ? i + 1 : r.distance));
  const axis = evenly ? {label: run.receivers[0].distance >= 0 ? "Receiver, from the nearest on" : "Receiver"}
                      : {label: distanceName(run), unit: "m"};
  const nearest = key => {
    const after = keys.findIndex(other => other >= key);
    return after < 0 ? keys.length - 1 : after > 0 && key - keys[after - 1] < keys[after] - key ? after - 1 : after;
  };
  return {keys, nearest, axis: {...axis, low: keys[0], high: keys.at(-1)}};
}

// What a receiver's fractions of its peak are multiplied by.
function gainsOf(run, {channel: {k}, oneScale}) {
  const top = largest(run.receivers.map(r => r.channels[k].peak));
  return r => (oneScale && top > 0 ? r.channels[k].peak / top : 1);
}

function drawWiggles(run, view, width, begin) {
  const list = run.receivers, n = list.length, height = clamp(90 * n, 220, 540), {k, colour, unit} = view.channel;
  const {keys, nearest, axis} = recordPlaces(run, view.evenly), gain = gainsOf(run, view);
  const name = r => (width < 520 ? shortName(r) : `${shortName(r)}, ${quantity(r.channels[k].peak, unit)}`);
  const box = {left: 56, right: width - 10 - largest(list.map(r => textWidth(name(r)))), top: 6, bottom: height - 42};
  const swing = view.evenly ? 0.6 : (axis.high - axis.low) / clamp(n, 6, 16);
  const ticks = view.evenly ? {ticks: keys.map(value => ({value, text: String(value)}))} : {};
  const {layer, x, y} = begin(height, box, timeAxis(run), {...axis, ...ticks, low: axis.low - swing, high: axis.high + swing});
  const labels = labeller(), order = [...list.keys()].sort((a, b) => (list[b] === run.chosen) - (list[a] === run.chosen));
  for (const i of order) labels.put(name(list[i]), [[box.right + 6, y.at(keys[i]) + 4, "start"]], i === order[0] ? "tag" : "");
  for (const i of order.reverse()) {
    const r = list[i], values = samplesOf(r, k), chosen = r === run.chosen, size = swing * gain(r);
    layer.append(curve(values.length, j => [x.at(timeOf(run, r, j, values.length)), y.at(keys[i] + size * values[j])],
                       chosen ? colour : "#4a5868", {style: `stroke-width:${chosen ? 2 : 1}`}));
  }
  layer.append(labels.layer);
  return py => list[nearest(y.value(py))];
}

// Each line of pixels shows the receiver that is nearest to its distance, unless none is near.
function drawImage(run, view, width, begin) {
  const list = run.receivers, {k} = view.channel, {keys, nearest, axis} = recordPlaces(run, view.evenly);
  const barIsUnder = width < 440, box = {left: 56, right: width - (barIsUnder ? 14 : 80), top: 6, bottom: 458, barIsUnder};
  const lines = 2 * (box.bottom - box.top), reach = 3 * (axis.high - axis.low) / Math.min(list.length, 300);
  const {layer, paint, x, y} = begin(barIsUnder ? 554 : 500, box, timeAxis(run), axis, {grid: false, spacing: 48});
  const gain = gainsOf(run, view), shown = Array.from({length: lines}, (_, j) => {
    const key = y.value(box.top + (j + 0.5) / 2), i = nearest(key);
    return Math.abs(keys[i] - key) <= reach && {values: samplesOf(list[i], k), end: list[i].end, size: gain(list[i])};
  });
  const times = Array.from({length: Math.round(box.right - box.left)}, (_, i) => x.value(box.left + i + 0.5) - run.start);
  const colours = Array.from({length: 201}, (_, i) => SWING(i / 200)), context = paint(), none = [237, 240, 244];
  paintImage(context, box, pixelImage(times.length, lines, (i, j) => {
    const {values, end, size} = shown[j], value = values?.[Math.round(times[i] / end * (values.length - 1))];
    return value === undefined ? none : colours[Math.round(100 + 100 * size * value)];
  }));
  const title = `Fraction of the ${view.oneScale ? "largest" : "record's"} peak`;
  drawColourBar(layer, context, box, {low: -1, high: 1, label: title}, SWING);
  const at = y.at(keys[list.indexOf(run.chosen)]);
  layer.append(svg("path", {d: `M${box.left} ${at}H${box.right}`, stroke: COLOURS[5], "stroke-dasharray": "2 4"}));
  return py => list[nearest(y.value(py))];
}

function recordSection(run) {
  const list = run.receivers, few = list.length <= MOST_WIGGLES, total = run.traces.total;
  const haveDistances = list.at(-1).distance > 1.001 * list[0].distance + 1e-3;
  const view = {channel: run.channels.find(({k}) => k >= UP), evenly: !haveDistances, oneScale: false};
  const section = figure("Record section", (width, begin) => {
    const at = (few ? drawWiggles : drawImage)(run, view, width, begin), {k, unit} = view.channel;
    return {pick: (_, py) => run.choose(at(py)),
            read: (_, py) => `${at(py).name}\npeak ${quantity(at(py).channels[k].peak, unit)}`};
  });
  run.onChoice.push(section.redraw);
  const change = values => (Object.assign(view, values), section.redraw());
  const controls = html("div", {class: "switches"},
    haveDistances && checkbox("Evenly spaced", false, evenly => change({evenly})),
    list.length > 1 && checkbox("One scale", false, oneScale => change({oneScale})),
    tabs(run.channels.map(c => c.name), run.channels.indexOf(view.channel), i => change({channel: run.channels[i]})));
  return card("Record section", controls, section,
    note("Each record is scaled to its own peak, unless all have one scale. ",
         list.length + run.traces.unread < total &&
           `This page holds ${count(list.length)} of the ${count(total)} receivers, evenly chosen. `,
         "Click one to see it below."));
}

function picker(run) {
  const located = run.receivers[0].distance !== undefined, body = html("tbody"), more = note();
  const search = html("input", {type: "search", placeholder: "Find by name", "aria-label": "Find a receiver"});
  const cells = (tag, texts) => texts.filter(text => text).map(text => html(tag, {}, text));
  const line = r => html("tr", {class: r === run.chosen ? "chosen" : "", tabindex: 0, click: () => run.choose(r),
                                keydown: event => event.key === "Enter" && run.choose(r)},
    cells("td", [r.name, located && quantity(r.distance, "m"), listedPeak(run, r)]));
  function list() {
    const found = run.receivers.filter(r => r.name.toLowerCase().includes(search.value.trim().toLowerCase()));
    body.replaceChildren(...found.slice(0, MOST_LISTED).map(line));
    more.textContent =
      found.length > MOST_LISTED ? `And ${count(found.length - MOST_LISTED)} more: type a part of a name.`
    : found.length === 0 ? "No receiver has such a name." : "";
  }
  search.addEventListener("input", list);
  run.onChoice.push(list);
  list();
  const head = html("thead", {}, html("tr", {}, cells("th", ["Name", located && "Distance", peakTitle(run)])));
  return card(counted(run.traces.total, "receiver"), run.receivers.length > 10 && search,
              html("div", {class: "picker"}, html("table", {}, head, body)), more);
}

// A fluid of unknown density gets both levels.
function soundLevel({density}, pressure) {
  const inGas = `${rounded(decibels(pressure, 20e-6))} dB re 20 µPa`, inLiquid = `${rounded(decibels(pressure, 1e-6))} dB re 1 µPa`;
  if (!density) return `${inGas} as for air, or ${inLiquid} as for water`;
  return density < DENSEST_GAS ? inGas : inLiquid;
}

function pressureNote(run, r) {
  const pressure = r.channels[PRESSURE].peak;
  if (!r.fluid) return "Pressure is minus the mean normal stress. ";
  return pressure > 0 && `Peak pressure ${quantity(pressure, "Pa")}: ${soundLevel(r, pressure)} (${soundBand(run)}). `;
}

function records(run, r) {
  const motion = largest(run.channels.filter(({k}) => k < PRESSURE).map(({k}) => r.channels[k].peak));
  const charts = run.channels.map(channel => {
    const values = samplesOf(r, channel.k), peak = r.channels[channel.k].peak, last = channel === run.channels.at(-1);
    const top = 1.05 * (channel.k === PRESSURE ? peak : motion) || 1;
    const series = {...channel, x: Array.from(values, (_, i) => timeOf(run, r, i, values.length)),
                    y: Array.from(values, v => v * peak)};
    return lineChart(channel.name, last ? 154 : 122, timeAxis(run, run.recorded, last),
                     {label: channel.name, unit: channel.unit, low: -top, high: top}, [series]);
  });
  const where = r.position &&
    html("span", {class: "note"}, `In a ${r.fluid ? "fluid" : "solid"} at `,
         place(r.position.map(x => Math.round(100 * x) / 100)));
  return card(r.name, where, charts, note(
    motion >= 0 && `Peak ${run.traces.motion} ${peakMotion(run, r)}. `, r.channels[PRESSURE] && pressureNote(run, r),
    r.thinned && "The curves keep the highs and lows of a longer record; the spectra use all of it."));
}

// A spectrum is stored in steps of half a decibel below its top, at frequencies that are evenly spaced in logarithm.
function spectrumChart(run, r, title, channels) {
  if (channels.length === 0) return null;
  const [low, high] = r.band, top = largest(channels.map(({k}) => r.channels[k].top)), unit = `${channels[0].unit}/Hz`;
  if (!(top > 0)) return note(`${title} is zero throughout.`);
  const series = channels.map(channel => {
    const own = r.channels[channel.k], steps = bytesOf(own.spectrum);
    return {...channel, x: Array.from(steps, (_, i) => shareValue({low, high, log: true}, i / (steps.length - 1))),
            y: Array.from(steps, step => own.top * 10 ** (-step / 40))};
  });
  const limit = run.maps?.source_frequency;
  const decorate = (layer, box, x) => limit > low && limit < high && shade(layer, box, x.at(limit), box.right);
  return lineChart(`${title} spectrum`, 260, {label: "Frequency", unit: "Hz", low, high, log: true},
                   {label: title, unit, low: top * 1e-5, high: top * 2, log: true}, series, decorate);
}

function spectra(run, r) {
  const limit = run.maps?.source_frequency;
  if (!r.band) return card("Amplitude spectra", null, note("The record is too short for a spectrum."));
  return card("Amplitude spectra", legend(run.channels),
    spectrumChart(run, r, capital(run.traces.motion), run.channels.filter(({k}) => k < PRESSURE)),
    spectrumChart(run, r, "Pressure", run.channels.filter(({k}) => k === PRESSURE)),
    note("Of the whole record, with its last tenth tapered. ",
         limit > r.band[0] && limit < r.band[1] && "The shaded part is above the sources' band."));
}

function traceSection(run) {
  if (run.receivers.length === 0 || run.channels.length === 0) return [note("This folder has no seismograms.")];
  const detail = row("with-spectra"), shaking = row("", distanceCard(run));
  const hasResponses = run.receivers.some(r => r.response);
  let response = null;
  const show = () => {
    detail.replaceChildren(records(run, run.chosen), spectra(run, run.chosen));
    response?.remove();
    if (hasResponses && !run.chosen.fluid) shaking.prepend(response = responseCard(run, run.chosen));
  };
  show();
  run.onChoice.push(() => {
    show();
    for (const node of [detail, response].flatMap(part => [...part?.querySelectorAll(".figure") ?? []])) node.redraw();
  });
  return [row("with-picker", recordSection(run), picker(run)), detail, (hasResponses || shaking.firstChild) && shaking];
}
