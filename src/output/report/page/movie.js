// The snapshots of the surface as a movie. Its levels go by the root of the value.

const MOVIE_KINDS = {
  velocity: ["Speed", "m/s"], displacement: ["Displacement", "m"], pressure: ["Pressure", "Pa"],
  vx: ["Velocity to the east", "m/s"], vy: ["Velocity to the north", "m/s"], vz: ["Upward velocity", "m/s"],
};
const FRAME_MILLISECONDS = 110;

function moviePicture(movie, frame) {
  const [[name, layer]] = Object.entries(movie.layers), [title, unit] = MOVIE_KINDS[name] ?? [`Stress ${name}`, "Pa"];
  const {low, high} = layer, size = movie.columns * movie.rows, colours = low < 0 ? SWING : HEAT;
  const levels = layer.bytes.subarray(frame * size, (frame + 1) * size);
  const table = byLevel(level => level > 0 && colours((level - 1) / 254));
  const centred = share => (low < 0 ? 2 * share - 1 : share), power = (x, n) => Math.sign(x) * Math.abs(x) ** n;
  const shareOf = root => (low < 0 ? (root + 1) / 2 : root);
  return {
    image: pixelImage(movie.columns, movie.rows, (i, j) => table[levels[j * movie.columns + i]]),
    bar: {label: title, unit, low, high}, colours: share => colours(shareOf(power(centred(share), 0.5))),
    read: at => levels[at] > 0 && `about ${quantity(high * power(centred((levels[at] - 1) / 254), 2), unit, 2)}`,
  };
}

// It opens at the frame with the most motion.
function movieCard(run) {
  const {movie} = run, {times} = movie, [layer] = Object.values(movie.layers), size = movie.columns * movie.rows;
  const motion = times.map(() => 0), rest = layer.low < 0 ? 128 : 1;
  layer.bytes = bytesOf(layer.levels);
  layer.bytes.forEach((level, at) => level > 0 && (motion[Math.floor(at / size)] += (level - rest) ** 4));
  let frame = motion.indexOf(largest(motion)), timer = null;
  const map = mapFigure(run, movie, () => moviePicture(movie, frame)), clock = html("output");
  const slider = html("input", {type: "range", min: 0, max: times.length - 1, "aria-label": "Time",
                                input: () => (play(false), show(Number(slider.value)))});
  const button = html("button", {click: () => play(timer === null)}, "Play");
  function show(chosen) {
    slider.value = frame = chosen;
    clock.textContent = `t = ${rounded(times[frame], 4)} s`;
    map.repaint();
  }
  function play(on) {
    clearInterval(timer);
    timer = on ? setInterval(() => show((frame + 1) % times.length), FRAME_MILLISECONDS) : null;
    button.textContent = on ? "Pause" : "Play";
  }
  show(frame);
  return card("The surface in motion", html("div", {class: "player"}, button, slider, clock), map,
    note(times.length < movie.snapshots && `${count(times.length)} of the ${count(movie.snapshots)} snapshots. `,
         "Colours go by the root of the value, so that weak waves show too."));
}
