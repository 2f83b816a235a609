// Elements, and numbers with their units. Strings only ever become text nodes, so users' text stays text.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(child => child));
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const note = (...text) => html("p", {class: "note"}, ...text);
const row = (kind, ...cards) => html("div", {class: `row ${kind}`}, ...cards);

// `title` is text or an element, and `control` stands beside it.
function card(title, control, ...body) {
  const heading = typeof title === "string" ? html("h3", {}, title) : title;
  return html("div", {class: "card"}, html("div", {class: "bar"}, heading, control), ...body);
}

// Buttons of which one is pressed.
function tabs(labels, first, choose) {
  const press = chosen => buttons.forEach((button, i) => button.setAttribute("aria-pressed", i === chosen));
  const buttons = labels.map((label, i) => html("button", {click: () => (press(i), choose(i))}, label));
  press(first);
  return html("div", {class: "tabs"}, buttons);
}

function checkbox(title, checked, choose) {
  const box = html("input", {type: "checkbox", change: () => choose(box.checked)});
  box.checked = checked;
  return html("label", {}, box, ` ${title}`);
}

// Stands as a card's title. `options` are pairs of a value and its text.
function menu(name, options, first, choose) {
  const node = html("select", {class: "heading", "aria-label": name, change: () => choose(node.value)},
                    options.map(([value, text]) => html("option", {value}, text)));
  node.value = first;
  return node;
}

// Leaves out the pairs of a name and a value whose value is missing.
function facts(pairs) {
  const known = pairs.filter(([, value]) => value || value === 0);
  const rows = known.map(([name, value]) => html("tr", {}, html("th", {}, name), html("td", {}, String(value))));
  return html("table", {class: "facts"}, rows);
}

const minus = text => text.replaceAll("-", "−");
const capital = word => word.charAt(0).toUpperCase() + word.slice(1);
const count = n => n.toLocaleString("en-US");
const counted = (n, thing) => `${count(n)} ${thing}${n === 1 ? "" : "s"}`;
const powerOfTen = n => "10" + [...String(n)].map(c => (c === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[c])).join("");

function rounded(value, digits = 3) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e7)) return minus(String(Number(value.toPrecision(digits))));
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
  return `${minus(String(Number(mantissa)))} × ${powerOfTen(Number(exponent))}`;
}

const PREFIXES = {"-15": "f", "-12": "p", "-9": "n", "-6": "µ", "-3": "m",
  0: "", 3: "k", 6: "M", 9: "G", 12: "T", 15: "P"};

// The unit in which `size` is from 1 to 1,000, and how many of the plain unit it is.
function unitFor(size, unit) {
  const exponent = size > 0 && Number.isFinite(size) ? 3 * Math.floor(Math.log10(size) / 3 + 1e-9) : 0;
  const prefix = PREFIXES[exponent];
  return {factor: 10 ** exponent, name: prefix === undefined ? `${powerOfTen(exponent)} ${unit}` : prefix + unit};
}

function quantity(value, unit, digits = 3) {
  if (!Number.isFinite(value)) return "–";
  const {factor, name} = unitFor(Math.abs(Number(value.toPrecision(digits))), unit);
  return `${rounded(value / factor, digits)} ${name.startsWith("10") ? "× " : ""}${name}`;
}

function duration(seconds) {
  if (seconds < 120) return `${rounded(seconds)} s`;
  return seconds < 7200 ? `${rounded(seconds / 60)} min` : `${rounded(seconds / 3600)} h`;
}

const hertz = f => `${rounded(f, 2)} Hz`;
const percent = share => `${rounded(100 * share, share > 0.99 ? 3 : 2)}%`;
const place = position => `(${position.map(x => rounded(x, 7)).join(", ")}) m`;
const decibels = (value, reference) => 20 * Math.log10(value / reference);
const sum = values => values.reduce((a, b) => a + b, 0);
const largest = values => values.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = values => values.reduce((a, b) => Math.min(a, b), Infinity);
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

function bytesOf(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
