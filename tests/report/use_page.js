// Added to a copy of a report: uses every control, and leaves what the page then shows in the document's title.
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent);
const seen = {heading: texts("h1")[0], tiles: texts(".tile"), sections: texts("h2"), notes: [], marks: [], faults: []};

// Labels that overlap by more than their padding, or that leave their card.
function misplacedLabels(figure) {
  const card = figure.closest(".card").getBoundingClientRect();
  const boxes = [...figure.querySelectorAll("text")].map(node => [node.textContent, node.getBoundingClientRect()]);
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  return boxes.filter(([, a], i) => a.left < card.left || a.right > card.right || boxes.slice(0, i).some(([, b]) => overlap(a, b)))
    .map(([text]) => `${figure.ariaLabel}: ${text}`);
}

const onMap = () => Object.fromEntries([".source", ".fault", ".station", ".degree", ".tag", "image"].map(
  kind => [kind.replace(".", ""), all("#maps .figure")[0]?.querySelectorAll(kind).length]));

function look() {
  seen.notes.push(...texts(".note, .notice"));
  seen.marks.push(...texts("svg text.title"));
  for (const figure of all(".figure")) {
    const box = figure.getBoundingClientRect();
    figure.dispatchEvent(
      new PointerEvent("pointermove", {clientX: box.left + box.width / 2, clientY: box.top + box.height / 3}));
    if (box.height < 100 || /NaN|Infinity|undefined/.test(figure.innerHTML)) seen.faults.push(figure.ariaLabel);
    seen.faults.push(...misplacedLabels(figure));
  }
  seen.faults.push(...document.body.innerText.match(/.*(NaN|Infinity|undefined|\[object).*/) ?? []);
}

look();
seen.on_map = [onMap()];
const pairs = selector => Object.fromEntries(all(selector).map(({cells}) => [cells[0].textContent, cells[1].textContent]));
seen.facts = pairs(".facts tr");
seen.distances = pairs(".picker tbody tr");
seen.peaks = Object.fromEntries(all(".picker tr").map(({cells}) => [cells[0].textContent, cells[cells.length - 1].textContent]));
seen.markers = [...all("#maps .figure")[0]?.querySelectorAll(".station:not(.chosen)") ?? []].slice(0, 9).map(
  marker => [marker.classList.contains("fluid"), marker.getBBox().x, marker.getBBox().y]);
for (const ball of all(".beachball").slice(0, 1)) {
  const at = k => Math.floor((0.2 + 0.1 * k) * ball.width), context = ball.getContext("2d");
  const {data} = context.getImageData(0, 0, ball.width, ball.height);
  seen.beachball = Array.from({length: 49}, (_, k) => data[4 * (at(Math.floor(k / 7)) * ball.width + at(k % 7))] < 128);
}
for (const button of all("button, input[type=checkbox]")) button.click(), look();
seen.on_map.push(onMap());
for (const slider of all("input[type=range]")) {
  const frames = [0, slider.max].map(frame => {
    slider.value = frame;
    slider.dispatchEvent(new Event("input"));
    return slider.closest(".card").querySelector("canvas").toDataURL();
  });
  Object.assign(seen, {clock: texts("output")[0], frames_differ: frames[0] !== frames[1]});
}
for (const option of all("option")) {
  option.parentNode.value = option.value;
  option.parentNode.dispatchEvent(new Event("change"));
  look();
}
for (const search of all("input[type=search]")) {
  search.value = "S2999";
  search.dispatchEvent(new Event("input"));
}
if (all(".picker tbody tr").length <= 3) for (const i of [0, 1]) all(".picker tbody tr")[i]?.click(), look();
all(".picker tbody tr").at(-1)?.click();
look();
seen.listed = texts(".picker td:first-child");
seen.cards = texts("h3");
seen.config = texts("pre")[0];
seen.too_wide = document.documentElement.scrollWidth > innerWidth;
document.title = encodeURIComponent(
  JSON.stringify({...seen, faults: [...new Set(seen.faults)], notes: [...new Set(seen.notes)], marks: [...new Set(seen.marks)]}));
