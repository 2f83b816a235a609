// The heading, the energy, the cost and the config; and the page as a whole.

function lastTime(run) {
  return Math.max(run.recorded, run.energy?.t.at(-1) ?? 0, run.rupture?.t.at(-1) ?? 0, run.maps?.time ?? 0);
}

function heading(run) {
  const about = run.about, layers = run.maps?.layers ?? {}, seconds = about.seconds?.total;
  const title = about.config?.replace(/^.*\//, "").replace(/\.ya?ml$/, "") || run.folder;
  const magnitude = Number.isFinite(about.magnitude) && minus(about.magnitude.toFixed(2));
  const slipped = run.rupture?.moment.at(-1), sea = run.sea?.sheets[0].layers.height;
  const onFaults = name => largest((run.faults?.sheets ?? []).map(fault => fault.layers[name]?.most ?? 0));
  const tiles = [
    magnitude && [slipped > 0 ? "Magnitude of the sources" : "Moment magnitude", `Mw ${magnitude}`,
      `${rounded(about.moment)} N m`],
    slipped > 0 && [magnitude ? "Magnitude of the faults" : "Moment magnitude", magnitudeOf(slipped),
      `${rounded(slipped)} N m`],
    run.faults && ["Largest slip", quantity(onFaults("slip"), "m"), `peak rate ${quantity(onFaults("peak_rate"), "m/s")}`],
    sea && ["Height of the sea", quantity(sea.most, "m"), `at its crest, when t = ${rounded(run.sea.time)} s`],
    layers.peak_velocity && ["Peak ground velocity", quantity(layers.peak_velocity.most, "m/s"),
      `acceleration ${quantity(layers.peak_acceleration?.most, "m/s²")}${doubtOfLargest(run.maps, "peak_velocity")}`],
    layers.sound_level && ["Peak sound level", `${rounded(layers.sound_level.most)} dB`,
      `re 20 µPa, ${soundBand(run)}${doubtOfLargest(run.maps, "sound_level")}`],
    about.cells && ["Cells", count(about.cells), `order ${about.order}, ${about.precision} precision`],
    seconds >= 0 && ["Wall time", duration(seconds),
      `${counted(about.ranks, "rank")} × ${counted(about.threads, "thread")}, ${about.backend}`],
  ].filter(tile => tile);
  const lead = [`${rounded(run.finished && about.end_time || lastTime(run), 6)} s simulated`,
                about.faults > 0 && counted(about.faults, "fault"),
                about.sources >= (about.faults > 0 ? 1 : 0) && counted(about.sources, "point source"),
                counted(run.traces.total, "receiver"),
                about.origin_time && `origin ${about.origin_time}`];
  document.title = `${title} · seissolc report`;
  return [html("p", {class: "kicker"}, `seissolc ${about.version ?? ""}`), html("h1", {}, title),
          html("p", {class: "lead"}, lead.filter(part => part).join(" · ")),
          html("div", {class: "tiles"}, tiles.map(([name, value, detail]) =>
            html("div", {class: "tile"}, html("span", {}, name), html("b", {}, value), html("small", {}, detail))))];
}

function warningSection(run) {
  const goal = run.about.end_time ? ` of ${rounded(run.about.end_time, 6)} s` : "";
  const texts = [
    !run.finished && `This run has not finished. Its files reach t = ${rounded(lastTime(run), 6)} s${goal}.`,
    run.traces.unread > 0 &&
      `The records of ${counted(run.traces.unread, "receiver")} are left out. ${run.traces.why_unread}`,
    ...(run.about.warnings ?? [])].filter(text => text);
  return texts.length > 0 && texts.map(text => html("p", {class: "notice"}, text));
}

function energySection(run) {
  const e = run.energy;
  if (!(e?.t.length > 1)) return null;
  const series = [
    ["Solids, kinetic", e.solid_kinetic, COLOURS[1]], ["Solids, strain", e.solid_strain, COLOURS[3]],
    ["Fluids, kinetic", e.fluid_kinetic, COLOURS[0]], ["Fluids, compression", e.fluid_strain, COLOURS[4]],
    ["Total", e.total, COLOURS[5]],
  ].filter(([, y]) => largest(y) > 0).map(([name, y, colour]) => ({name, x: e.t, y, colour, dashed: y === e.total}));
  const time = timeAxis(run, e.t.at(-1)), top = largest(e.total), holder = html("div"), cards = [];
  const floor = Math.max(1e-3 * smallest(series.map(s => largest(s.y))), 1e-15 * top);
  const show = log => holder.replaceChildren(lineChart("Energy", 300, time,
    {label: "Energy", unit: "J", log, low: log ? floor : 0, high: top * (log ? 2 : 1.05)}, series));
  if (top > 0) {
    show(true);
    const scales = tabs(["Logarithmic", "Linear"], 0, i => (show(i === 0), holder.firstChild.redraw()));
    cards.push(card("Energy in the mesh", scales, holder, legend(series)));
  }
  if (e.moment.some(value => value)) {
    const name = "Moment";
    const axis = {label: name, unit: "N m", low: Math.min(0, smallest(e.moment)), high: 1.05 * largest(e.moment)};
    cards.push(card("Moment released", null,
      lineChart(name, 300, time, axis, [{name, x: e.t, y: e.moment, colour: COLOURS[0]}])));
  }
  return cards.length > 0 && [row("", cards), e.t.length <= 20 && note("For more points, set output.energy.interval.")];
}

function clusterCard(about) {
  const clusters = about.clusters, n = clusters.length;
  const shares = values => values.map(value => 100 * value / sum(values));
  const series = [{name: "Cells", colour: COLOURS[0], y: shares(clusters.map(c => c.cells))},
                  {name: "Updates", colour: COLOURS[1], y: shares(clusters.map(c => c.cells / c.step))}];
  const unit = unitFor(clusters.at(-1).step, "s");
  const chart = figure("Cells by time step", (width, begin) => {
    const box = {left: 62, right: width - 14, top: 16, bottom: 258}, each = (box.right - box.left) / n;
    const ticks = clusters.map((c, k) => ({value: k, text: rounded(c.step / unit.factor)}))
      .filter((_, k) => k % Math.ceil(50 / each) === 0);
    const {layer, x, y} = begin(300, box, {label: `Time step (${unit.name})`, low: -0.5, high: n - 0.5, ticks},
      {label: "Share (%)", low: 0, high: Math.min(100, 1.1 * largest(series.flatMap(s => s.y)))}, {grid: false});
    const thick = Math.min(0.4 * each, 48);
    series.forEach((s, i) => s.y.forEach((share, k) => {
      const left = x.at(k) + (i - 1) * thick;
      layer.append(svg("rect",
        {x: left + 1, y: y.at(share), width: thick - 2, height: box.bottom - y.at(share), fill: s.colour}));
      if (i === 0 && thick > 30) layer.append(
        label(left + thick - 1, y.at(share) - 4, "end", count(clusters[k].cells)));
    }));
    return {read: px => {
      const k = clamp(Math.round(x.value(px)), 0, n - 1);
      return [`Step ${quantity(clusters[k].step, "s")}`, counted(clusters[k].cells, "cell"),
              `${percent(series[1].y[k] / 100)} of the updates`].join("\n");
    }};
  });
  return card("Local time stepping", legend(series), chart, note(n === 1 ? "All cells take the same step."
    : `${n} clusters at rate ${about.rate}. ` +
      `Global steps would need ${rounded(about.lts_speedup)} times as many updates.`));
}

function timeCard(about) {
  const s = about.seconds;
  const named = Object.entries(s).filter(([key]) => !["setup", "stepping", "total", "report"].includes(key))
    .map(([key, t]) => [capital(key), t]);
  const writing = [...named, ["Waiting for other ranks", about.wait_seconds?.mean]].filter(([, t]) => t > 0);
  const parts = [["Setup", s.setup], ["Stepping", writing.reduce((rest, [, t]) => rest - t, s.stepping)], ...writing]
    .filter(([, t]) => t > 0);
  const longest = largest(parts.map(([, t]) => t));
  const lines = parts.flatMap(([name, t]) => [
    html("span", {}, name), html("span", {}, html("i", {style: `width:${100 * t / longest}%`})),
    html("span", {class: "number"}, duration(t)),
    html("span", {class: "number"}, `${(100 * t / s.total).toFixed(1)}%`)]);
  return card("Where the time went", null, html("div", {class: "shares"}, lines), facts([
    ["Cell updates", about.cell_updates &&
      `${count(about.cell_updates)}, ${quantity(s.stepping / about.cell_updates, "s")} each`],
    ["Arithmetic while stepping", about.flops && quantity(about.flops / s.stepping, "FLOP/s")],
    ["Most memory on one rank", about.peak_rss_bytes && quantity(about.peak_rss_bytes, "B")],
    ["Sent between ranks", about.ranks > 1 && quantity(about.halo_bytes, "B")],
    ["Work of the busiest rank over the mean", about.ranks > 1 && rounded(about.imbalance)]]));
}

function costSection({about}) {
  const cards = [about.clusters?.length > 0 && clusterCard(about), about.seconds && timeCard(about)].filter(c => c);
  return cards.length > 0 && [row("", cards)];
}

function configSection(run) {
  const about = run.about;
  if (!about.version) return null;
  const program = card("Program", null, facts([
    ["Version", `seissolc ${about.version}`], ["Config file", about.config], ["Results folder", run.folder],
    ["Back end", `${about.backend} (${about.arch})`], ["Order", about.order], ["Precision", about.precision],
    ["Ranks", about.ranks], ["Threads on each", about.threads], ["Messages", about.ranks > 1 && about.comm_mode],
    ["Messages between GPUs", about.gpu_transfer !== "none" && about.gpu_transfer],
    ["Cells", count(about.cells)],
    ["Cells of padding", about.padding_cells > 0 &&
                             `${count(about.padding_cells)}, with ${Math.round(100 * about.padding_share)}% of the updates`],
    ["First echo from a side", about.echo_time < about.end_time && about.echo_time !== null && quantity(about.echo_time, "s")],
    ["Cells of fluid", about.fluid_cells > 0 && count(about.fluid_cells)],
    ["Smallest time step", `${about.dt} s`], ["Restarts", about.restarts],
    ["Error against the exact solution",
      about.error && `stress ${rounded(about.error.stress)}, velocity ${rounded(about.error.velocity)}`]]));
  const config = run.config === undefined ? note("This folder has no copy of its config.")
    : [note("With every default and every --set. To repeat the run, put it beside the original config."),
       html("pre", {}, run.config), run.config_is_cut && note("It is cut here. All of it is in as_run/config.yaml.")];
  return [row("with-spectra", card("Config", null, config), program)];
}

// Adds what the figures share: the sources' sketch, the layers that are on, the receivers by distance, and the one that
// is chosen.
function prepare(run) {
  run.about ??= {};
  run.overview ??= {};
  run.traces ??= {total: 0, receivers: []};
  run.sources ??= [];
  addMeasureKinds(run.maps);
  run.sketch = sketchOf(run);
  run.lattice = run.overview.degrees && latticeOf(run.overview.degrees);
  const tensors = (run.overview.mechanisms ?? []).filter(({tensor}) => tensor);
  run.beachball = tensors.length === 1 && beachball(tensors[0].tensor).toDataURL();
  run.shown = {sources: true, mechanism: true, receivers: true, names: true, degrees: true, terrain: true, hatching: true};
  run.onLayers = [];
  run.receivers = run.traces.receivers;
  run.channels = channelsOf(run);
  run.start = run.about.first_time ?? run.energy?.t[0] ?? 0;
  run.recorded = run.start + Math.max(0, largest(run.receivers.map(r => r.end)));
  const {origin} = run.sketch;
  if (origin && run.receivers[0]?.position) {
    for (const r of run.receivers) r.distance = Math.hypot(r.position[0] - origin[0], r.position[1] - origin[1]);
    run.receivers.sort((a, b) => a.distance - b.distance);
  }
  run.chosen = run.receivers[0];
  run.onChoice = [];
  run.choose = receiver => {
    run.chosen = receiver;
    run.onChoice.forEach(update => update());
  };
  return run;
}

function showPage(run) {
  document.getElementById("heading").append(...heading(run));
  for (const [id, title, make] of [
    ["warnings", "Warnings", warningSection], ["faults", "Faults", faultSection], ["maps", "Maps", mapSection],
    ["model", "Model and source", modelSection],
    ["seismograms", "Seismograms", traceSection], ["energy", "Energy", energySection],
    ["cost", "Cost", costSection], ["config", "Config and version", configSection],
  ]) {
    const body = make(run);
    if (!body) continue;
    document.getElementById("contents").append(html("a", {href: `#${id}`}, title));
    document.getElementById("sections").append(html("section", {id}, html("h2", {}, title), body));
  }
  const sections = document.getElementById("sections");
  let width = sections.clientWidth;
  drawFigures();
  new ResizeObserver(() => {
    if (sections.clientWidth !== width) requestAnimationFrame(drawFigures);
    width = sections.clientWidth;
  }).observe(sections);
}

showPage(prepare(JSON.parse(document.getElementById("data").textContent)));
