"use strict";
const byId = (id) => document.getElementById(id);
const pictures = JSON.parse(byId("pictures").textContent);
const slides = [...document.querySelectorAll(".slide")];
const facts = [...document.querySelectorAll(".facts")];
// The steps of all slides, in one sequence.
const frames = slides.flatMap((element, slide) =>
  JSON.parse(element.querySelector("script").textContent).map((frame) => ({ ...frame, slide })),
);
const last = frames.length - 1;
let place = 0;
let timer = null;

function show(wanted) {
  place = Math.min(Math.max(wanted, 0), last);
  const frame = frames[place];
  slides.forEach((element, slide) => {
    element.hidden = facts[slide].hidden = slide !== frame.slide;
  });
  slides[frame.slide].querySelectorAll(".tile").forEach((tile, number) => {
    const [first, patch] = tile.children;
    first.alt = frame.titles[number];
    patch.hidden = frame.patches[number] === null;
    if (!patch.hidden) patch.src = pictures[frame.patches[number]];
  });
  byId("caption").textContent = frame.caption;
  byId("counter").textContent = `Step ${frame.step}`;
  byId("slider").value = place;
  byId("slider").setAttribute("aria-valuetext", `Step ${frame.step}`);
  byId("slides").selectedIndex = frame.slide;
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function go(wanted) {
  pause();
  show(wanted);
}

// It waits at the end of a slide, so that there is time to read.
function playFrom(wanted) {
  show(wanted);
  const slide = frames[place].slide;
  if (frames[place + 1]?.slide !== slide) return pause();
  byId("play").textContent = "Pause";
  const seconds = Math.max(slides[slide].dataset.dwell, slides.length > 1 ? 1.2 : 0);
  timer = setTimeout(() => playFrom(place + 1), 1000 * seconds);
}

function toggle() {
  if (timer) pause();
  else playFrom(place === last ? 0 : place + 1);
}

const keys = {
  ArrowRight: () => go(place + 1),
  ArrowLeft: () => go(place - 1),
  Home: () => go(0),
  End: () => go(last),
  " ": toggle,
};
// A clicker turns a lecture's slides. In a report, these keys scroll.
if (slides.length > 1) Object.assign(keys, { PageDown: keys.ArrowRight, PageUp: keys.ArrowLeft });

document.addEventListener("keydown", (event) => {
  const isOwn = event.key === " " && event.target.matches("button, select");
  if (!keys[event.key] || isOwn || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
byId("back").onclick = keys.ArrowLeft;
byId("forward").onclick = keys.ArrowRight;
byId("play").onclick = toggle;
byId("slider").max = last;
byId("slider").oninput = (event) => go(event.target.valueAsNumber);
byId("slides").onchange = (event) =>
  go(frames.findIndex((frame) => frame.slide === event.target.selectedIndex));
byId("controls").hidden = false;
show(frames.findIndex((frame) => frame.step === Number(byId("controls").dataset.opening)));
