// Replays recorded frames. Names reach the document through textContent alone.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const COLOURS = {u: "unborn", w: "white", g: "gray", b: "black", f: "freed", l: "lost"};
const POINTS_PER_INCH = 72, MARGIN = 22, ARROW = 10, PLAY_MS = 1400;
// A picture is scaled to fit within these bounds; one that is still too large scrolls.
const MIN_SCALE = 0.6, MAX_SCALE = 1.5;

const nameOf = (object) => object === data.root ? "root" : data.names[object];
const pairOf = (source, target) => `${source}-${target}`;

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Graphviz's `plain` format: inches, with y upwards.
function parseLayout(text) {
  const layout = {nodes: [], edges: []};
  for (const line of text.replaceAll("\\\n", "").split("\n")) {
    const [kind, ...fields] = line.split(" ");
    const ids = fields.map(Number), points = ids.map((inches) => inches * POINTS_PER_INCH);
    const at = (i) => [points[i] + MARGIN, layout.height - MARGIN - points[i + 1]];
    if (kind === "graph") {
      layout.width = points[1] + 2 * MARGIN;
      layout.height = points[2] + 2 * MARGIN;
    } else if (kind === "node") {
      layout.nodes.push({object: ids[0], centre: at(1), width: points[3], height: points[4]});
    } else if (kind === "edge") {
      const [start, ...rest] = Array.from({length: ids[2]}, (_, i) => at(3 + 2 * i));
      layout.edges.push({source: ids[0], target: ids[1], path: `M${start}C${rest.join(" ")}`});
    }
  }
  return layout;
}

// Graphviz is given only a spanning forest of a dense graph. The other edges bow, so that those
// along one rank do not hide behind its nodes.
function addArcs(layout) {
  const nodes = new Map(layout.nodes.map((node) => [node.object, node]));
  const routed = new Set(layout.edges.map(({source, target}) => pairOf(source, target)));
  const border = ({centre: [x, y], width, height}, towards, gap) => {
    const dx = towards[0] - x, dy = towards[1] - y;
    const part = Math.min(width / Math.abs(dx), height / Math.abs(dy)) / 2 + gap / Math.hypot(dx, dy);
    return [x + part * dx, y + part * dy];
  };
  for (const [pair, [{source, target}]] of linksOfPair) {
    if (routed.has(pair)) continue;
    const from = nodes.get(source), to = nodes.get(target);
    const [x1, y1] = from.centre, [x2, y2] = to.centre;
    const bow = Math.min(0.35, 2.8 * MARGIN / Math.hypot(x2 - x1, y2 - y1));
    const bend = [(x1 + x2) / 2 + bow * (y2 - y1), (y1 + y2) / 2 - bow * (x2 - x1)];
    const path = `M${border(from, bend, 0)}Q${bend} ${border(to, bend, ARROW)}`;
    layout.edges.push({source, target, path});
  }
  return layout;
}

const linksOfPair = new Map(data.links.map((link) => [pairOf(link.source, link.target), []]));
for (const link of data.links) linksOfPair.get(pairOf(link.source, link.target)).push(link);
const layouts = [data.LR, data.TB].map(parseLayout).map(addArcs);
let film, position = 0, timer = null, layout;

// Takes the direction that can be shown larger, with the gray set still in the window.
function drawGraph() {
  const picture = byId("picture"), room = picture.offsetWidth;
  const headroom = Math.max(window.innerHeight - picture.offsetTop - byId("state").offsetHeight - 40,
                            0.45 * window.innerHeight);
  const fit = ({width, height}) => Math.min(room / width, headroom / height, MAX_SCALE);
  layout = fit(layouts[0]) >= fit(layouts[1]) ? layouts[0] : layouts[1];
  const scale = Math.max(fit(layout), MIN_SCALE), graph = byId("graph");
  graph.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
  graph.setAttribute("width", Math.floor(layout.width * scale));
  graph.setAttribute("height", Math.floor(layout.height * scale));
  byId("edges").replaceChildren();
  byId("nodes").replaceChildren();
  for (const edge of layout.edges)
    edge.element = add(byId("edges"), "path",
                       {id: `edge-${pairOf(edge.source, edge.target)}`, d: edge.path});
  for (const node of layout.nodes) {
    const {object, width, height} = node;
    const group = node.element =
        add(byId("nodes"), "g", {id: `node-${object}`, transform: `translate(${node.centre})`});
    add(group, "rect", {x: -width / 2, y: -height / 2, width, height, rx: 7});
    add(group, "text", {class: "name", y: -2}, nameOf(object));
    node.colour = add(group, "text", {class: "colour", y: 14});
    node.note = add(group, "text", {class: "note", y: -height / 2 - 5});
  }
}

function edgeClass({source, target}, frame) {
  const links = linksOfPair.get(pairOf(source, target)), done = frame.stepsDone;
  if (!links.some((link) => link.made <= done && done < link.cut))
    return frame.mutates && links.some((link) => link.cut === done) ? "cut" : "absent";
  if (frame.breach && pairOf(...frame.breach) === pairOf(source, target)) return "broken";
  if (frame.colours[source] === "f") return "freed";
  if (frame.colours[target] === "l") return "broken";
  if (frame.mutates && links.some((link) => link.made === done)) return "made";
  return frame.scanned === source ? "followed" : "";
}

function noteOn(object, frame) {
  if (frame.logged.includes(object)) return "logged";
  if (frame.dirty.includes(object)) return "dirty card";
  return frame === film.frames.at(-1) && film.floating.includes(object) ? "floating" : "";
}

function paintGraph(frame) {
  for (const edge of layout.edges)
    edge.element.setAttribute("class", `edge ${edgeClass(edge, frame)}`);
  for (const {object, element, colour, note} of layout.nodes) {
    const word = object === data.root ? "root" : COLOURS[frame.colours[object]];
    element.setAttribute("class", `node ${word} ${frame.scanned === object ? "scanned" : ""}`);
    colour.textContent = word === "root" ? "stack" : word;
    note.textContent = noteOn(object, frame);
  }
}

function addFact(list, label, text, alarming = false) {
  add(list, "dt", {}, label);
  return add(list, "dd", alarming ? {class: "alarm"} : {}, text);
}

function showState(frame) {
  const state = byId("state");
  const addSet = (label, objects) => {
    const value = addFact(state, label, objects.length ? "" : "empty");
    for (const object of objects) add(value, "span", {class: "chip"}, nameOf(object));
  };
  state.replaceChildren();
  addSet(frame.deques.length ? "Shared pool" : "Gray set", frame.pool);
  frame.deques.forEach((deque, worker) => addSet(`Worker ${worker}'s deque`, deque));
  if (!film.concurrent) return;
  const [black, white] = (frame.breach ?? []).map(nameOf);
  if (frame.breach) addFact(state, "Invariant", `broken: black ${black} refers to white ${white}`, true);
  else addFact(state, "Invariant", frame.marking ? "holds" : "applies only during marking");
}

function show(wanted) {
  const last = film.frames.length - 1;
  position = Math.max(0, Math.min(wanted, last));
  const frame = film.frames[position], steps = byId("steps");
  paintGraph(frame);
  showState(frame);
  byId("sentence").textContent = frame.sentence;
  byId("position").textContent = `Step ${position} of ${last}`;
  byId("slider").value = position;
  byId("back").setAttribute("aria-disabled", position === 0);
  byId("forward").setAttribute("aria-disabled", position === last);
  steps.querySelectorAll("button").forEach(
      (button, i) => button.setAttribute("aria-current", i === position));
  steps.scrollTop = steps.children[position].offsetTop - steps.clientHeight / 2;
  if (position === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function goTo(wanted) {
  pause();
  show(wanted);
}

function togglePlay() {
  if (timer) return pause();
  byId("play").textContent = "Pause";
  timer = setInterval(() => show(position + 1), PLAY_MS);
  show((position + 1) % film.frames.length);
}

// Films differ in length, so the end of one leads to the end of another.
function chooseFilm(index) {
  const atEnd = film && position === film.frames.length - 1;
  film = data.films[index];
  byId("barriers").querySelectorAll("button").forEach(
      (button, i) => button.setAttribute("aria-pressed", i === index));
  byId("about").textContent = [film.summary, film.promise, film.search].filter(Boolean)
      .map((text) => `${text[0].toUpperCase()}${text.slice(1)}.`).join(" ");
  byId("slider").max = film.frames.length - 1;
  byId("steps").replaceChildren();
  film.frames.forEach((frame, i) => {
    add(add(byId("steps"), "li"), "button", {class: frame.mutates ? "mutates" : ""},
        `${String(i).padStart(2)}  ${frame.action}`).onclick = () => goTo(i);
  });
  byId("ending").replaceChildren();
  for (const [, label, value] of film.ending.matchAll(/^(.*?): (.*)$/gm))
    addFact(byId("ending"), label, value, label === "lost" && value !== "none");
  goTo(atEnd ? Infinity : position);
}

const keys = {
  ArrowLeft: () => goTo(position - 1),
  ArrowRight: () => goTo(position + 1),
  Home: () => goTo(0),
  End: () => goTo(Infinity),
  " ": togglePlay,
  b: () => chooseFilm((data.films.indexOf(film) + 1) % data.films.length),
};

document.onkeydown = (event) => {
  const action = keys[event.key === "B" ? "b" : event.key];
  const pressesButton = event.key === " " && event.target.matches("button");
  if (!action || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
};
// After a click, Space plays, and does not press the same button again.
document.onclick = (event) => event.detail && event.target.closest("button")?.blur();
window.onresize = () => {
  drawGraph();
  paintGraph(film.frames[position]);
};
byId("back").onclick = keys.ArrowLeft;
byId("forward").onclick = keys.ArrowRight;
byId("play").onclick = togglePlay;
byId("slider").oninput = (event) => goTo(event.target.valueAsNumber);

document.title = `${data.title} · grayset explain`;
byId("title").textContent = data.title;
byId("switch").hidden = byId("barrier-key").hidden = data.films.length === 1;
data.films.forEach(({barrier}, i) => {
  add(byId("barriers"), "button", {id: `barrier-${barrier}`}, barrier).onclick = () => chooseFilm(i);
});
drawGraph();
chooseFilm(data.firstShown);
window.onresize();  // now that the text around the picture has its height
