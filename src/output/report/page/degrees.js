// Longitude and latitude. The run gives them at the nodes of a lattice over its box, and between those they are linear.

// Longitudes go on past 180 where the box does.
function latticeOf({x, y, longitude, latitude}) {
  const middle = longitude[longitude.length >> 1];
  return {x, y, latitude, side: Math.sqrt(latitude.length),
          longitude: longitude.map(value => value - 360 * Math.round((value - middle) / 360))};
}

function degreeText(name, value, decimals) {
  const signed = name === "longitude" ? value - 360 * Math.round(value / 360) : value;
  const letter = (name === "longitude" ? "EW" : "NS")[signed < 0 ? 1 : 0];
  return `${Math.abs(signed).toFixed(decimals)}°${letter}`;
}

// Of a point, or nothing if the run has no projection.
function degreesText({lattice}, x, y) {
  if (!lattice) return null;
  const {side} = lattice, cell = (at, [low, high]) => {
    const nodes = (at - low) / (high - low) * (side - 1), first = clamp(Math.floor(nodes), 0, side - 2);
    return [first, nodes - first];
  };
  const [i, u] = cell(x, lattice.x), [j, v] = cell(y, lattice.y), decimals = lattice.x[1] - lattice.x[0] > 2e5 ? 2 : 4;
  return ["latitude", "longitude"].map(name => {
    const along = line => (1 - u) * lattice[name][line * side + i] + u * lattice[name][line * side + i + 1];
    return degreeText(name, (1 - v) * along(j) + v * along(j + 1), decimals);
  }).join(", ");
}

// The pieces of the line on which `values` are at a level, each from one edge of a cell to another.
function levelPieces({x, y, side}, values, level) {
  const pieces = [], between = ([low, high], nodes) => low + (high - low) * nodes / (side - 1);
  for (let cell = 0; cell < (side - 1) ** 2; cell++) {
    const i = cell % (side - 1), j = Math.floor(cell / (side - 1));
    const corners = [[i, j], [i + 1, j], [i + 1, j + 1], [i, j + 1]];
    const ends = corners.flatMap((from, k) => {
      const to = corners[(k + 1) % 4], [a, b] = [from, to].map(node => values[node[1] * side + node[0]] - level);
      return a > 0 === b > 0 ? [] : [[x, y].map((span, d) => between(span, from[d] + (to[d] - from[d]) * a / (a - b)))];
    });
    if (ends.length === 2) pieces.push(ends);
  }
  return pieces;
}

// Meridians are named at the top and parallels at the right, or else at their other ends. Around a pole there are only
// parallels.
function drawDegrees(layer, box, labels, lattice, project) {
  const lines = clippedLayer(layer, box), [from, to] = [0, 1].map(k => project([lattice.x[k], lattice.y[k]]));
  for (const [d, name] of ["longitude", "latitude"].entries()) {
    const values = lattice[name], low = smallest(values), high = largest(values);
    if (!(high - low > 0 && high - low < 180)) continue;
    const parts = clamp(Math.abs(to[d] - from[d]) / 72, 2, 40);
    const decimals = Math.max(0, -Math.floor(Math.log10(roundStep(high - low, parts)) + 1e-9));
    for (const level of linearTicks(low, high, parts)) {
      const pieces = levelPieces(lattice, values, level).map(ends => ends.map(project));
      lines.append(svg("path", {d: pieces.map(([a, b]) => `M${a}L${b}`).join(""), class: "degree"}));
      const inside = pieces.flat().filter(at => boxHolds(box, ...at)).sort((a, b) => a[1 - d] - b[1 - d]);
      if (inside.length === 0) continue;
      const [[x0, y0], [x1, y1]] = [inside[0], inside.at(-1)];
      labels.put(degreeText(name, level, decimals), d === 0 ? [[x0, y0 + 13, "middle"], [x1, y1 - 4, "middle"]]
        : [[x1 - 3, y1 - 3, "end"], [x1 - 3, y1 + 12, "end"], [x0 + 3, y0 - 3, "start"]], "tag faint");
    }
  }
}
