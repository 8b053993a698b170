"use strict";

// A row is [text, places, style], and a finding [places, what, remains, why]. A place is a Java
// line such as "Foo.java:7"; code has one for each call through which it was inlined.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

const LISTINGS = ["java", "bytecode", "lir", "hsail", "ptx"];
const VERDICTS = {
  calls: ["inlined", "called"],
  checks: ["removed", "kept"],
  allocations: ["removed", "kept"],
};

const FOLD_CONTEXT = 50;
const UNFOLDED_AT_ONCE = 2000;

const placesOf = new WeakMap(); // Of each linked element.
const linked = new Map(); // For each panel, its elements by place.
let selected = null;
let hovered = [];

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// Syntax colours.

const JAVA_WORDS =
  "abstract boolean break byte case catch char class continue default do double else enum " +
  "extends false final finally float for if implements import instanceof int interface long new " +
  "null package private protected public record return short static super switch synchronized " +
  "this throw throws true try void volatile while";
const KEYWORDS = {
  java: `\\b(?:${JAVA_WORDS.replaceAll(" ", "|")})\\b`,
  bytecode: /(?<=^ *\d+: )\w+/.source,
  graph: /(?<=^|= )[A-Z]\w+/.source,
  lir: /(?<=^  (?!v\d)|= )\w+/.source,
  hsail: /(?<=^ +)[a-z][\w()]+/.source,
  ptx: /(?<=^ +(?:@\S+ )?)[a-z][\w.]+/.source,
};
const TOKENS = {
  comment: /\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*[ \/].*|^ +loc .*|^ *\d+:/.source,
  string: /"(?:[^"\\]|\\.)*"/.source,
  value: /[$%@&][\w.$]+|\b[vbB]\d+\b/.source,
  number: /\b\d[\w.]*/.source,
};
const PATTERNS = Object.fromEntries(
  Object.entries(KEYWORDS).map(([id, keyword]) => {
    const groups = Object.entries({ ...TOKENS, keyword }).map(([name, s]) => `(?<${name}>${s})`);
    return [id, new RegExp(groups.join("|"), "g")];
  }),
);

function coloured(id, text) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(PATTERNS[id])) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    parts.push(text.slice(end, match.index), element("span", kind, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

// The panels.

function link(id, made, places) {
  if (!places.length) return made;
  made.classList.add("linked");
  placesOf.set(made, places);
  const index = linked.get(id);
  for (const place of new Set(places)) {
    if (!index.has(place)) index.set(place, []);
    index.get(place).push(made);
  }
  return made;
}

function rows(id, items) {
  const fragment = document.createDocumentFragment();
  for (const [text, places, style] of items) {
    const isCode = style !== "title" && style !== "note";
    const row = element("div", `row ${style}`, ...(isCode ? coloured(id, text) : [text]));
    if (id === "java" && places.length) row.dataset.line = places[0].split(":").at(-1);
    fragment.append(link(id, row, places.filter((place) => compiledLines.has(place))));
  }
  return fragment;
}

// The JDK's code and the runtime's can be a thousand times the user's, so they wait for a click.
function folded(id, items) {
  const fragment = document.createDocumentFragment();
  const marks = [...items.keys()].filter((index) => items[index][1].length);
  let [shown, previous] = [0, -1];
  for (const mark of [...marks, items.length]) {
    const [start, stop] = [previous + 1 + FOLD_CONTEXT, mark - FOLD_CONTEXT];
    if (stop - start > FOLD_CONTEXT) {
      fragment.append(rows(id, items.slice(shown, start)), fold(id, items.slice(start, stop)));
      shown = stop;
    }
    previous = mark;
  }
  fragment.append(rows(id, items.slice(shown)));
  return fragment;
}

function fold(id, items) {
  const button = element("button", "fold", `${items.length.toLocaleString("en")} more lines`);
  button.onclick = () => {
    const rest = items.slice(UNFOLDED_AT_ONCE);
    const more = rest.length ? [fold(id, rest)] : [];
    button.replaceWith(rows(id, items.slice(0, UNFOLDED_AT_ONCE)), ...more);
  };
  return button;
}

function showFindings(id) {
  const groups = new Map(); // Equal findings on one line are counted, not repeated.
  for (const [places, what, remains, why] of data[id]) {
    const key = JSON.stringify([places[0], what, remains, why]);
    const group = groups.get(key) ?? { places: [], what, remains, why, count: 0 };
    groups.set(key, { ...group, places: [...group.places, ...places], count: group.count + 1 });
  }
  const table = element("table", "");
  for (const group of [...groups.values()].sort((a, b) => b.remains - a.remains)) {
    const what = group.count > 1 ? `${group.what} ×${group.count}` : group.what;
    const cells = [
      [group.places[0]?.split("/").at(-1) ?? ""],
      [VERDICTS[id][+group.remains]],
      [what, element("span", "why", ` — ${group.why}`)],
    ].map((content) => element("td", "", ...content));
    table.append(link(id, element("tr", group.remains ? "remains" : "", ...cells), group.places));
  }
  byId(id).querySelector(".list").append(groups.size ? table : element("p", "", "None."));
  const kept = data[id].filter(([, , remains]) => remains).length;
  const [gone, stays] = VERDICTS[id];
  setCaption(id, `${data[id].length - kept} ${gone}, ${kept} ${stays}`);
}

function setCaption(id, text) {
  const heading = byId(id).querySelector("h2");
  heading.replaceChildren(heading.firstChild, element("span", "", text));
}

// The graph.

const LANE = 7;
const MAX_LANES = 14;

const phases = () => data.graphs[byId("function").selectedIndex].phases;

function showFunction() {
  const options = phases().map(({ phase, added, removed, blocks }, index) => {
    const counts = [added && `+${added}`, removed && `−${removed}`].filter(Boolean).join(" ");
    const change = !blocks ? "no change" : counts;
    return new Option(`${index + 1}. ${phase}${change && `  (${change})`}`);
  });
  byId("phase").replaceChildren(...options);
  showPhase();
}

function changeTowards(direction) {
  let index = byId("phase").selectedIndex + direction;
  while (phases()[index] && !phases()[index].blocks) index += direction;
  return phases()[index] ? index : null;
}

function stepPhase(direction) {
  byId("phase").selectedIndex = changeTowards(direction) ?? byId("phase").selectedIndex;
  showPhase();
}

function showPhase() {
  const upToHere = phases().slice(0, byId("phase").selectedIndex + 1);
  const { blocks } = upToHere.findLast((snapshot) => snapshot.blocks);
  const edges = routeEdges(blocks);
  linked.set("graph", new Map());
  const cards = blocks.map((block, index) => {
    const isHeader = edges.some((edge) => edge.kind === "back" && edge.to === index);
    const note = element("span", "", isHeader ? "  loop" : block.is_cold ? "  cold" : "");
    const heading = element("h3", "", block.name, note);
    return element("div", block.is_cold ? "block cold" : "block", heading, rows("graph", block.rows));
  });
  const panel = byId("graph").querySelector(".code");
  const margin = 16 + LANE * edges.reduce((most, edge) => Math.max(most, edge.lane ?? 0), 0) + LANE;
  panel.style.setProperty("--margin", `${margin}px`);
  panel.replaceChildren(...cards);
  panel.append(drawEdges(edges, cards, margin));
  byId("earlier").disabled = changeTowards(-1) === null;
  byId("later").disabled = changeTowards(1) === null;
  highlight("graph", true);
}

// An edge to the next block goes straight down. The others run in lanes of the margin, short ones
// innermost, and those into one block share a lane.
function routeEdges(blocks) {
  const edges = blocks.flatMap((block, from) =>
    [...new Set(block.successors)].map((to, nth) => {
      const branch = block.is_branch ? ["true", "false"][nth] : "";
      return { from, to, kind: to <= from ? "back" : branch };
    }),
  );
  const bundles = new Map();
  for (const edge of edges.filter(({ from, to }) => to !== from + 1)) {
    const key = `${edge.to} ${edge.kind === "back"}`;
    const bundle = bundles.get(key) ?? { top: Infinity, bottom: -1, edges: [] };
    bundle.top = Math.min(bundle.top, edge.from + 0.5, edge.to);
    bundle.bottom = Math.max(bundle.bottom, edge.from + 0.5, edge.to);
    bundle.edges.push(edge);
    bundles.set(key, bundle);
  }
  const lanes = [];
  for (const bundle of [...bundles.values()].sort((a, b) => a.bottom - a.top - b.bottom + b.top)) {
    const overlaps = (other) => other.top <= bundle.bottom && bundle.top <= other.bottom;
    let lane = 0;
    while (lanes[lane]?.some(overlaps)) lane++;
    (lanes[lane] ??= []).push(bundle);
    for (const edge of bundle.edges) edge.lane = lane;
  }
  const squeeze = Math.min(1, MAX_LANES / lanes.length);
  return edges.map((edge) => ("lane" in edge ? { ...edge, lane: edge.lane * squeeze } : edge));
}

function drawEdges(edges, cards, margin) {
  const create = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = create("svg");
  for (const { from, to, kind, lane } of edges) {
    const start = cards[from].offsetTop + cards[from].offsetHeight;
    const end = cards[to].offsetTop;
    let route = `M${margin + 22} ${start} V${end - 1} m-3.5 -5 l3.5 5 l3.5 -5`;
    if (lane !== undefined) {
      const x = margin - 14 - LANE * lane;
      const turn = end > start ? 5 : -5;
      route =
        `M${margin} ${start - 10} H${x + 5} q-5 0 -5 ${turn} V${end + 10 - turn} ` +
        `q0 ${turn} 5 ${turn} H${margin - 1} m-5 -3.5 l5 3.5 l-5 3.5`;
    }
    const path = svg.appendChild(create("path"));
    path.setAttribute("class", `edge ${kind}`);
    path.setAttribute("d", route);
  }
  return svg;
}

// Selecting.

function highlight(id, reveal) {
  for (const old of byId(id).querySelectorAll(".selected")) old.classList.remove("selected");
  const found = linked.get(id).get(selected) ?? [];
  for (const each of found) {
    each.classList.add("selected");
    each.classList.toggle("inlined", placesOf.get(each)[0] !== selected);
  }
  if (!(id in VERDICTS) && id !== "java") setCaption(id, selected ? `${found.length} selected` : "");
  if (!reveal || !found.length) return;
  const panel = byId(id).lastElementChild;
  const offset = found[0].getBoundingClientRect().top - panel.getBoundingClientRect().top;
  if (offset < 0 || offset > panel.clientHeight * 0.75) {
    panel.scrollTop += offset - panel.clientHeight / 4;
  }
}

// The panel that was clicked stays where it is.
function select(place, clicked = null) {
  selected = place;
  const has = ({ phases }) =>
    phases[0].blocks.some((block) => block.rows.some(([, places]) => places.includes(place)));
  if (!has(data.graphs[byId("function").selectedIndex]) && data.graphs.some(has)) {
    byId("function").selectedIndex = data.graphs.findIndex(has);
    showFunction();
  }
  for (const id of linked.keys()) highlight(id, id !== clicked);
  byId("selection").textContent = place
    ? `${place}. Paler lines were inlined from a call on it.`
    : "Click a line in any column to follow it through the compiler.";
  history.replaceState(null, "", `#${encodeURIComponent(place ?? "")}`);
}

function stepLine(direction) {
  const lines = [...compiledLines].sort(new Intl.Collator("en", { numeric: true }).compare);
  select(lines[lines.indexOf(selected) + direction] ?? selected ?? lines[0] ?? null);
}

const placeAt = (event) => placesOf.get(event.target.closest?.(".linked"))?.[0];

document.addEventListener("click", (event) => {
  const place = placeAt(event);
  if (place && getSelection().isCollapsed) select(place, event.target.closest("section").id);
});

document.addEventListener("mouseover", (event) => {
  for (const each of hovered) each.classList.remove("hover");
  hovered = [...linked.values()].flatMap((index) => index.get(placeAt(event)) ?? []);
  for (const each of hovered) each.classList.add("hover");
});

document.addEventListener("keydown", (event) => {
  const action = {
    ArrowUp: () => stepLine(-1),
    ArrowDown: () => stepLine(1),
    ArrowLeft: () => stepPhase(-1),
    ArrowRight: () => stepPhase(1),
    Escape: () => select(null),
  }[event.key];
  if (action && event.target.tagName !== "SELECT" && !event.altKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
});

function addToggle(panel, label) {
  const button = byId("toggles").appendChild(element("button", "", label));
  button.ariaPressed = "true";
  button.onclick = () => {
    panel.hidden = !panel.hidden;
    button.ariaPressed = String(!panel.hidden);
    showPhase(); // Its edges are measured, which a hidden panel cannot be.
    select(selected);
  };
}

const compiledLines = new Set(data.bytecode.flatMap(([, places]) => places));

document.title = byId("title").textContent = data.title;
byId("settings").textContent = data.settings.join(" · ");
for (const panel of document.querySelectorAll("main section")) {
  addToggle(panel, panel.querySelector("h2").textContent);
}
addToggle(byId("findings"), "Findings");
for (const id of [...LISTINGS, ...Object.keys(VERDICTS)]) linked.set(id, new Map());
for (const id of LISTINGS) byId(id).querySelector(".code").append(folded(id, data[id]));
Object.keys(VERDICTS).forEach(showFindings);
byId("function").append(...data.graphs.map(({ name }) => new Option(name)));
byId("function").hidden = data.graphs.length === 1;
byId("function").onchange = showFunction;
byId("phase").onchange = showPhase;
byId("earlier").onclick = () => stepPhase(-1);
byId("later").onclick = () => stepPhase(1);
showFunction();

// Each listing opens at the user's first line, past the runtime's routines.
for (const id of LISTINGS) {
  const first = byId(id).querySelector(".linked");
  if (first) byId(id).lastElementChild.scrollTop = first.offsetTop - 200;
}
select([...compiledLines].find((place) => `#${encodeURIComponent(place)}` === location.hash) ?? null);
