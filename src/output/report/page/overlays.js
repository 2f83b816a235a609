// What lies over every map: degrees, sources, a beachball and receivers; and the switches for those.

const MOST_NAMED = 60;

// In a fluid it stands on its tip, so that it shows above a seismometer at the same place.
const markerMiddle = ({r, y}, radius) => (r.fluid ? y - radius : y);

function triangle(station, radius, kind) {
  const {x} = station, y = markerMiddle(station, radius), down = station.r.fluid ? -radius : radius;
  const points = `${x},${y - down} ${x + radius},${y + 0.7 * down} ${x - radius},${y + 0.7 * down}`;
  return svg("polygon", {points, class: `station ${kind}`, "stroke-width": radius / 6});
}

// Many are faint, and so small that together they cover under a twentieth of the map. Each gets its marker's `middle`.
function drawStations(layer, box, labels, run, stations) {
  const room = (box.right - box.left) * (box.bottom - box.top) / stations.length;
  const radius = clamp(Math.sqrt(0.02 * room), 0.6, 6), lowestLast = (a, b) => b.r.position[2] - a.r.position[2];
  for (const station of [...stations].sort(lowestLast)) {
    station.middle = markerMiddle(station, radius);
    layer.append(triangle(station, radius, radius < 3 ? "dense" : station.r.fluid ? "fluid" : ""));
    if (stations.length <= MOST_NAMED) labels.keepClear(station.x, station.middle, 0.7 * radius);
  }
  for (const station of stations.filter(({r}) => r === run.chosen)) layer.append(triangle(station, 7, "chosen"));
}

function stationNear(stations, px, py) {
  const from = ({x, middle}) => Math.hypot(x - px, middle - py);
  return stations.filter(station => from(station) < 9).sort((a, b) => from(a) - from(b))[0]?.r;
}

function nameStations(labels, run, stations) {
  const chosen = stations.filter(({r}) => r === run.chosen), others = stations.filter(({r}) => r !== run.chosen);
  for (const {r, x, middle: y} of stations.length <= MOST_NAMED ? [...chosen, ...others] : chosen) {
    const spots = [[x + 9, y + 4, "start"], [x - 9, y + 4, "end"], [x, y - 11, "middle"], [x, y + 19, "middle"]];
    labels.put(shortName(r), spots, "tag");
  }
}

// In whichever lower corner has less to hide.
function drawBeachball(layer, box, labels, run, pixels) {
  const radius = clamp((box.right - box.left) / 18, 11, 26), y = box.bottom - radius - 6;
  const crowd = x => sum(pixels.map(at => 1 / (1 + (Math.hypot(at[0] - x, at[1] - y) / radius) ** 4)));
  const [x] = [box.left + radius + 6, box.right - radius - 6].sort((a, b) => crowd(a) - crowd(b));
  layer.append(svg("image", {href: run.beachball, x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius}));
  labels.keepClear(x, y, radius);
}

// Returns the stations that are drawn, with their pixels.
function drawOverlays(layer, box, project, run) {
  const {shown, sketch} = run, labels = labeller(box);
  const stations = run.receivers.filter(r => shown.receivers && r.position)
    .map(r => ({r, x: project(r.position)[0], y: project(r.position)[1]})).filter(({x, y}) => boxHolds(box, x, y));
  const under = layer.appendChild(svg("g"));
  if (shown.sources) drawSources(layer, box, labels, sketch, project);
  if (shown.mechanism && run.beachball) {
    const sources = [...sketch.stars, ...sketch.outlines.flat()].map(project);
    drawBeachball(layer, box, labels, run, [...sources, ...stations.map(({x, y}) => [x, y])]);
  }
  drawStations(layer, box, labels, run, stations);
  if (shown.degrees && run.lattice) drawDegrees(under, box, labels, run.lattice, project);
  if (shown.names) nameStations(labels, run, stations);
  layer.append(labels.layer);
  return stations;
}

function layerSwitches(run) {
  const {maps, sketch} = run, located = run.receivers[0]?.position;
  const offered = [
    ["sources", "Sources", sketch.origin], ["mechanism", "Beachball", run.beachball],
    ["receivers", "Receivers", located], ["names", "Names", located], ["degrees", "Longitude and latitude", run.lattice],
    ["terrain", "Terrain", maps && contourStep(maps) > 0],
    ["hatching", "Hatching", maps && Object.keys(maps.layers).some(name => maskOf(maps, name)?.mean < 1)]];
  return html("div", {class: "switches"}, offered.filter(([, , has]) => has).map(([key, title]) =>
    checkbox(title, true, on => {
      run.shown[key] = on;
      run.onLayers.forEach(update => update());
    })));
}

function markerNote({sketch: {outlines, cloud, stars}, receivers}) {
  return [outlines.length > 0 && "Dashed outlines hold the faults, and are bold at the top. ",
          cloud.length > 0 && "A dashed outline holds all the point sources. ",
          stars.length > 0 &&
            (outlines.length + cloud.length > 0 ? "A star is where a source starts. " : "Stars are sources. "),
          receivers.length > 0 && "Triangles are receivers. Those in a fluid are blue, and point down at their place. Click one to see its records."];
}
