// Figures: axes in SVG over a canvas for what has too many marks, drawn again when their width changes.

const COLOURS = ["#0b6e8a", "#d1751a", "#7b4fa8", "#c23a4b", "#3d8c4a", "#17212e"];

// 1, 2 or 5 times a power of ten, which cuts `span` into at most `parts`.
function roundStep(span, parts) {
  const power = 10 ** Math.floor(Math.log10(span / parts));
  return power * [1, 2, 5, 10].find(m => span / (m * power) <= parts * (1 + 1e-9));
}

function linearTicks(low, high, parts) {
  const step = roundStep(high - low, Math.max(2, parts)), ticks = [];
  for (let k = Math.ceil(low / step - 1e-9); k * step <= high + 1e-9 * step; k++) ticks.push(k * step);
  return ticks;
}

function logTicks(low, high, parts) {
  const decades = Math.log10(high / low), every = Math.ceil(decades / Math.max(2, parts)), ticks = [];
  if (decades < 0.8) return linearTicks(low, high, parts);
  for (let k = Math.floor(Math.log10(low)); k <= Math.log10(high) + 1e-9; k++) {
    if (k % every === 0) ticks.push(...(2 * decades <= parts ? [1, 2, 5] : [1]).map(m => m * 10 ** k));
  }
  return ticks.filter(t => t >= low * (1 - 1e-9) && t <= high * (1 + 1e-9));
}

// Lays an axis {low, high, label, unit, log, plain, size, ticks} from one pixel to another. Its unit takes the prefix
// that suits `size` or else its range, unless it is `plain` or logarithmic. `ticks` may list {value, text}. A y axis
// that `falls` has its low end at the top.
function scale(axis, from, to, spacing) {
  const low = axis.low, high = axis.high > low ? axis.high : axis.log ? 10 * low : low + 1;
  const warp = axis.log ? Math.log : x => x, unwarp = axis.log ? Math.exp : x => x;
  const size = axis.size ?? Math.max(Math.abs(low), Math.abs(high)), parts = Math.floor(Math.abs(to - from) / spacing);
  const unit = axis.plain || axis.log || !axis.unit ? {factor: 1, name: axis.unit} : unitFor(size, axis.unit);
  const powers = axis.log && high / low > 2000;
  const text = value => rounded(value / unit.factor, 10).replace(/^1 × /, "");
  const values = () => (axis.log ? logTicks(low, high, powers ? Math.min(parts, 1.5 * Math.log10(high / low)) : parts)
                                 : linearTicks(low, high, parts));
  return {
    at: value => from + (to - from) * (warp(value) - warp(low)) / (warp(high) - warp(low)),
    value: pixel => unwarp(warp(low) + (warp(high) - warp(low)) * (pixel - from) / (to - from)),
    ticks: axis.ticks ?? values().map(value => ({
      value, text: powers ? powerOfTen(Math.round(Math.log10(value))) : text(value)})),
    title: axis.label && unit.name ? `${axis.label} (${unit.name})` : axis.label,
  };
}

const label = (x, y, anchor, text, more = {}) => svg("text", {x, y, "text-anchor": anchor, ...more}, text);
const rule = (x1, y1, x2, y2, kind) => svg("line", {x1, y1, x2, y2, class: kind});
const sideTitle = (x, y, text) =>
  label(0, 0, "middle", text, {class: "title", transform: `translate(${x} ${y}) rotate(-90)`});

const boxHolds = (box, x, y) => x >= box.left - 1 && x <= box.right + 1 && y >= box.top - 1 && y <= box.bottom + 1;

// A part of a layer that shows nothing outside the box.
function clippedLayer(layer, {left, right, top, bottom}) {
  const [width, height] = [right - left, bottom - top];
  return layer.appendChild(svg("svg", {x: left, y: top, width, height, viewBox: [left, top, width, height], class: "clip"}));
}

const RULER = Object.assign(html("canvas").getContext("2d"), {font: `12px ${getComputedStyle(document.body).fontFamily}`});
const textWidth = text => RULER.measureText(text).width;

// Keeps labels apart, and inside a box. put() takes the first of its spots, each [x, y, anchor], that has room, and
// leaves the label out if none has.
function labeller(box = {left: -Infinity, right: Infinity, top: -Infinity, bottom: Infinity}) {
  const taken = [], layer = svg("g");
  const isFree = a => boxHolds(box, a.left, a.top) && boxHolds(box, a.right, a.bottom) &&
    !taken.some(b => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
  return {
    layer,
    keepClear: (x, y, radius) => taken.push({left: x - radius, right: x + radius, top: y - radius, bottom: y + radius}),
    put(text, spots, kind = "") {
      const width = textWidth(text);
      for (const [x, y, anchor] of spots) {
        const left = x - width * {start: 0, middle: 0.5, end: 1}[anchor];
        const room = {left: left - 2, right: left + width + 2, top: y - 11, bottom: y + 2};
        if (!isFree(room)) continue;
        taken.push(room);
        layer.append(label(x, y, anchor, text, {class: kind}));
        return;
      }
    },
  };
}

function drawAxes(layer, {left, right, top, bottom}, x, y, {grid = true, titleAt = 12}) {
  const labels = labeller();
  layer.append(labels.layer);
  for (const tick of x.ticks) {
    const at = x.at(tick.value);
    if (grid) layer.append(rule(at, top, at, bottom, "grid"));
    layer.append(rule(at, bottom, at, bottom + 4, "axis"));
    if (x.title) labels.put(tick.text, [[at, bottom + 17, "middle"]]);
  }
  for (const tick of y.ticks) {
    const at = y.at(tick.value);
    if (grid) layer.append(rule(left, at, right, at, "grid"));
    layer.append(rule(left - 4, at, left, at, "axis"));
    labels.put(tick.text, [[left - 7, at + 4, "end"]]);
  }
  layer.append(svg("path", {d: `M${left} ${top}V${bottom}H${right}`, class: "axis"}));
  if (x.title) layer.append(label((left + right) / 2, bottom + 35, "middle", x.title, {class: "title"}));
  const widest = Math.max(0, ...y.ticks.map(tick => textWidth(tick.text)));
  if (y.title) layer.append(sideTitle(Math.min(titleAt, left - 12 - widest), (top + bottom) / 2, y.title));
}

// An element that calls draw(width, begin) whenever it must be drawn. begin(height, box, xAxis, yAxis, options) clears
// it and gives {layer, paint, x, y}. `draw` may return {read, pick}: functions of a pixel, for the pointer.
function figure(name, draw) {
  const node = html("div", {class: "figure", role: "img", "aria-label": name});
  const readout = html("div", {class: "readout", hidden: ""});
  let width = 0, pointer = {}, frame = null;

  function begin(height, box, xAxis, yAxis, options = {}) {
    const density = Math.max(2, devicePixelRatio), layer = svg("svg", {width, height});
    const canvas = html("canvas", {style: `width:${width}px;height:${height}px`, width: 1, height: 1});
    const paint = () => {
      Object.assign(canvas, {width: width * density, height: height * density});
      const context = canvas.getContext("2d");
      context.scale(density, density);
      return context;
    };
    const x = scale(xAxis, box.left, box.right, 56);
    const y = scale(yAxis, ...(yAxis.falls ? [box.top, box.bottom] : [box.bottom, box.top]), options.spacing ?? 30);
    drawAxes(layer, box, x, y, options);
    node.style.height = `${height}px`;
    node.replaceChildren(canvas, layer, readout);
    frame = box;
    return {layer, paint, x, y};
  }

  function inside(event) {
    const corner = node.getBoundingClientRect(), x = event.clientX - corner.left, y = event.clientY - corner.top;
    return frame && x >= frame.left && x < frame.right && y >= frame.top && y < frame.bottom ? [x, y] : null;
  }

  node.redraw = () => {
    width = node.clientWidth;
    if (width > 0) pointer = draw(width, begin) ?? {};
    node.classList.toggle("picks", Boolean(pointer.pick));
  };
  node.addEventListener("pointermove", event => {
    const at = inside(event), text = at && pointer.read?.(...at);
    readout.hidden = !text;
    if (!text) return;
    readout.textContent = text;
    readout.style.left = `${at[0] > width / 2 ? at[0] - readout.offsetWidth - 12 : at[0] + 12}px`;
    readout.style.top = `${at[1] + 14}px`;
  });
  node.addEventListener("pointerleave", () => (readout.hidden = true));
  node.addEventListener("click", event => inside(event) && pointer.pick?.(...inside(event)));
  return node;
}

function drawFigures() {
  for (const node of document.querySelectorAll(".figure")) node.redraw();
}

// A path through n points, each given in pixels by point(i).
function curve(n, point, colour, more = {}) {
  const d = Array.from({length: n}, (_, i) => point(i).map(p => p.toFixed(1)).join(" ")).join("L");
  return svg("path", {d: n > 0 ? `M${d}` : "", class: "curve", stroke: colour, ...more});
}

const legend = series => html("div", {class: "legend"}, series.map(
  s => html("span", {}, html("i", {style: `background:${s.colour}`}), s.name)));

// Greys a chart's background from one pixel to another.
const shade = (layer, box, from, to) =>
  layer.prepend(svg("rect", {x: from, y: box.top, width: to - from, height: box.bottom - box.top, fill: "#f1f3f6"}));

// Each of the series is {name, colour, dashed, x, y}. What lies below the y axis is drawn on its floor.
function lineChart(name, height, xAxis, yAxis, series, decorate) {
  return figure(name, (width, begin) => {
    const box = {left: 62, right: width - 14, top: 10, bottom: height - (xAxis.label ? 42 : 10)};
    const {layer, x, y} = begin(height, box, xAxis, yAxis, {spacing: 24});
    decorate?.(layer, box, x, y);
    for (const s of series) {
      layer.append(curve(s.x.length, i => [x.at(s.x[i]), y.at(Math.max(s.y[i], yAxis.low))], s.colour,
                         s.dashed ? {"stroke-dasharray": "5 5"} : {}));
    }
    for (const s of series.filter(({x: values}) => values.length <= 20)) {
      const dot = (at, i) =>
        svg("circle", {cx: x.at(at), cy: y.at(Math.max(s.y[i], yAxis.low)), r: 2.5, fill: s.colour});
      layer.append(...s.x.map(dot));
    }
    return {read: pixel => {
      const after = series[0].x.findIndex(value => value >= x.value(pixel));
      if (after < 0) return "";
      const values = series.map(s => `${s.name}: ${quantity(s.y[after], yAxis.unit)}`);
      return [`${rounded(series[0].x[after], 4)} ${xAxis.unit}`, ...values].join("\n");
    }};
  });
}

// A function from 0..1 to [red, green, blue], through evenly spaced colours.
function palette(...colours) {
  const stops = colours.map(c => [1, 3, 5].map(i => parseInt(c.slice(i, i + 2), 16)));
  return share => {
    const at = clamp(share, 0, 1) * (stops.length - 1), i = Math.min(Math.floor(at), stops.length - 2);
    return stops[i].map((c, k) => Math.round(c + (at - i) * (stops[i + 1][k] - c)));
  };
}

// A canvas. colourAt(column, row) gives [red, green, blue], or nothing. `light` may have a factor for each pixel.
function pixelImage(width, height, colourAt, light) {
  const image = new ImageData(width, height), canvas = html("canvas", {width, height}), {data} = image;
  for (let j = 0, at = 0; j < height; j++) {
    for (let i = 0; i < width; i++, at++) {
      const colour = colourAt(i, j), factor = light ? light[at] : 1;
      if (!colour) continue;
      for (let k = 0; k < 3; k++) data[4 * at + k] = colour[k] * factor;
      data[4 * at + 3] = 255;
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function paintImage(context, box, image) {
  const place = [box.left, box.top, box.right - box.left, box.bottom - box.top];
  context.clearRect(...place);
  context.drawImage(image, ...place);
}

// A box in the middle of a figure, and the figure's height. It is true to scale, unless that leaves a mere strip. There
// is room for a colour bar beside it, or under it in a narrow figure.
function trueToScale(width, spanX, spanY, tallest) {
  const barIsUnder = width < 440, zoom = Math.min((width - (barIsUnder ? 70 : 136)) / spanX, tallest / spanY);
  const [across, up] = [Math.max(spanX * zoom, 90), Math.max(spanY * zoom, 110)];
  const left = (width - across) / 2 + (barIsUnder ? 22 : -11);
  return {left, right: left + across, top: 8, bottom: 8 + up, barIsUnder, height: up + (barIsUnder ? 104 : 50)};
}

// Each is [label, low, high]. Both are in km, or both in m.
function lengthAxes(...axes) {
  const plain = axes.every(([, low, high]) => high - low < 2000);
  return axes.map(([text, low, high]) => ({label: text, unit: "m", low, high, plain, size: 1000}));
}

function drawColourBar(layer, context, box, axis, colours) {
  if (box.barIsUnder) {
    const bar = {...box, top: box.bottom + 46, bottom: box.bottom + 57};
    paintImage(context, bar, pixelImage(256, 1, i => colours(i / 256)));
    drawAxes(layer, bar, scale(axis, box.left, box.right, 64), {ticks: []}, {grid: false});
    return;
  }
  const bar = {...box, left: box.right + 12, right: box.right + 25}, s = scale(axis, box.bottom, box.top, 40);
  paintImage(context, bar, pixelImage(1, 256, (_, j) => colours((255 - j) / 256)));
  const labels = labeller();
  for (const tick of s.ticks) {
    const at = s.at(tick.value);
    layer.append(rule(bar.right, at, bar.right + 4, at, "axis"));
    labels.put(tick.text, [[bar.right + 7, at + 4, "start"]]);
  }
  const widest = Math.max(20, ...s.ticks.map(tick => textWidth(tick.text)));
  layer.append(labels.layer, sideTitle(bar.right + 22 + widest, (box.top + box.bottom) / 2, s.title));
}
