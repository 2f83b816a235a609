// The sources: what stands for them on a map, and their mechanisms as beachballs.

const MOST_STARS = 30;

const middleOf = points => [0, 1, 2].map(d => sum(points.map(at => at[d])) / points.length);

// Of points in a plane, by Andrew's monotone chain.
function convexHull(points) {
  const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const half = sorted => sorted.reduce((chain, at) => {
    while (chain.length > 1 && turn(chain.at(-2), chain.at(-1), at) <= 0) chain.pop();
    chain.push(at);
    return chain;
  }, []).slice(0, -1);
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...half(sorted), ...half(sorted.reverse())];
}

// Rectangles for the faults, and stars for a few points. More points are a `cloud`, which is outlined as a whole.
function sketchOf({overview, sources, faults}) {
  const sheets = faults?.sheets ?? [], starts = sheets.map(faultStart).filter(start => start);
  const first = starts.sort((a, b) => a.time - b.time)[0]?.position;
  const marks = overview.marks ?? (sources.length <= MOST_STARS ? sources : null);
  const begins = overview.hypocenter?.position ?? (sources.length > 1 ? null : sources[0] ?? first);
  const all = sources.length > 0 ? sources : sheets.flatMap(faultCorners);
  return {outlines: [...overview.outlines ?? [], ...sheets.map(faultCorners)], cloud: marks ? [] : sources,
          stars: [...marks ?? [begins], first].filter(at => at), hypocenter: begins,
          origin: begins ?? (all.length > 0 ? middleOf(all) : null)};
}

function star([x, y], radius) {
  const points = Array.from({length: 10}, (_, k) => {
    const r = k % 2 ? 0.42 * radius : radius, angle = k * Math.PI / 5;
    return [x + r * Math.sin(angle), y - r * Math.cos(angle)];
  });
  return svg("polygon", {points: points.join(" "), class: "source"});
}

// `project` takes a point in space to its pixel. An outline's upper edge is bold.
function drawSources(layer, box, labels, {outlines, cloud, stars}, project) {
  const within = at => [clamp(at[0], box.left, box.right), clamp(at[1], box.top, box.bottom)];
  const line = (tag, pixels, kind) => layer.append(...["halo", "fault"].map(
    part => svg(tag, {points: pixels.map(within).join(" "), class: `${part} ${kind}`})));
  if (cloud.length > 0) line("polygon", convexHull(cloud.map(project)), "");
  for (const corners of outlines) {
    line("polygon", corners.map(project), "");
    if (corners[0][2] > corners[3][2]) line("polyline", corners.slice(0, 2).map(project), "top");
  }
  const radius = stars.length > 5 ? 6 : 9;
  for (const at of stars.map(project).filter(pixel => boxHolds(box, ...pixel))) {
    layer.append(star(at, radius));
    labels.keepClear(...at, radius);
  }
}

// The lower half of the focal sphere in equal areas, with north up. It is dark where the first motion is outwards.
function beachball([xx, yy, zz, xy, yz, xz]) {
  const size = 224, radius = size / 2;
  const canvas = pixelImage(size, size, (i, j) => {
    const east = (i + 0.5) / radius - 1, north = 1 - (j + 0.5) / radius, squared = east * east + north * north;
    if (squared > 0.96) return squared > 1 ? null : [23, 33, 46];
    const x = east * Math.sqrt(2 - squared), y = north * Math.sqrt(2 - squared), z = squared - 1;
    const outwards = xx * x * x + yy * y * y + zz * z * z + 2 * (xy * x * y + yz * y * z + xz * x * z);
    return outwards > 0 ? [11, 110, 138] : [255, 255, 255];
  });
  return fill(canvas, {class: "beachball", role: "img", "aria-label": "Beachball"}, []);
}

function sourceCard(run) {
  const {overview: {mechanisms = [], hypocenter}, sketch} = run, start = sketch.hypocenter;
  if (mechanisms.length === 0) return null;
  const lines = mechanisms.map(({text, tensor}) =>
    html("div", {class: `mechanism ${mechanisms.length > 2 ? "small" : ""}`},
         tensor && beachball(tensor), html("span", {}, text)));
  return card("Source", null, lines, facts([
    [run.about.sources > 1 ? "Starts at" : "Position", place(start.map(Math.round))],
    ["Epicentre", degreesText(run, ...start)],
    ["Depth below the ground", Number.isFinite(hypocenter.depth) && quantity(Math.round(hypocenter.depth), "m")]]),
    mechanisms.some(({tensor}) => tensor) && note("A beachball is the lower hemisphere, dark where it compresses."));
}
