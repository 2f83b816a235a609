// Added to a copy of a report: uses every control, and leaves what the page then shows in the document's title.
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent);
const seen = {heading: texts("h1")[0], tiles: texts(".tile"), sections: texts("h2"), notes: [], marks: [], faults: []};

function look() {
  seen.notes.push(...texts(".note, .notice"));
  seen.marks.push(...texts("svg text.title"));
  for (const figure of all(".figure")) {
    const box = figure.getBoundingClientRect();
    figure.dispatchEvent(
      new PointerEvent("pointermove", {clientX: box.left + box.width / 2, clientY: box.top + box.height / 3}));
    if (box.height < 100 || /NaN|Infinity|undefined/.test(figure.innerHTML)) seen.faults.push(figure.ariaLabel);
  }
  seen.faults.push(...document.body.innerText.match(/.*(NaN|Infinity|undefined|\[object).*/) ?? []);
}

look();
for (const button of all("button, input[type=checkbox]")) button.click(), look();
for (const option of all("option")) {
  option.parentNode.value = option.value;
  option.parentNode.dispatchEvent(new Event("change"));
  look();
}
for (const search of all("input[type=search]")) {
  search.value = "S2999";
  search.dispatchEvent(new Event("input"));
}
all(".picker tbody tr").at(-1)?.click();
look();
seen.listed = texts(".picker td:first-child");
seen.cards = texts("h3");
seen.config = texts("pre")[0];
seen.too_wide = document.documentElement.scrollWidth > innerWidth;
document.title = encodeURIComponent(
  JSON.stringify({...seen, notes: [...new Set(seen.notes)], marks: [...new Set(seen.marks)]}));
