// Builds the lines of code, and keeps track of the Java lines that they belong to.
//
// A row is [text, places, style, origin, function]; listings.py says what these are. A place is a
// Java line such as "Foo.java:7", and code has one for each call through which it was inlined.

const data = JSON.parse(document.getElementById("data").textContent);
const compiledLines = new Set(data.bytecode.flatMap(([, places]) => places));

const placesOf = new WeakMap(); // Of each linked element.
const linked = new Map(); // For each panel, its elements by place.

const byId = (id) => document.getElementById(id);
const paneOf = (id) => byId(id).querySelector(".pane");

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const JAVA_WORDS =
  "abstract boolean break byte case catch char class continue default do double else enum " +
  "extends false final finally float for if implements import instanceof int interface long new " +
  "null package private protected public record return short static super switch synchronized " +
  "this throw throws true try void volatile while";
const KEYWORDS = {
  java: `\\b(?:${JAVA_WORDS.replaceAll(" ", "|")})\\b`,
  bytecode: /(?<=^ *\d+: )\w+/.source,
  graph: /(?<=^|= )[A-Z]\w+(?![\w.$])/.source,
  lir: /(?<=^  (?!v\d)|= )\w+/.source,
  hsail: /(?<=^ +)[a-z][\w()]+/.source,
  ptx: /(?<=^ +(?:@\S+ )?)[a-z][\w.]+/.source,
};
const TOKENS = {
  comment: /\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*[ \/].*|^ +loc .*|^ *\d+:/.source,
  string: /"(?:[^"\\]|\\.)*"/.source,
  value: /(?<![\w$])[$%@&][\w.$]+|\b[vbB]\d+\b/.source,
  number: /(?<![\w$])\d[\w.]*/.source,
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

function codeRow(id, [text, places, style, origin], parts = coloured(id, text)) {
  const isCode = style !== "title" && style !== "note";
  const row = element("div", `row ${style}`, ...(isCode ? parts : [text]));
  if (origin) {
    row.classList.add("library");
    row.title = `Inlined from ${origin}`;
  }
  if (id === "java" && places.length) {
    row.dataset.line = places[0].split(":").at(-1);
    row.style.setProperty("--indent", text.match(/^\s*/)[0].replaceAll("\t", "    ").length);
  }
  return link(
    id,
    row,
    places.filter((place) => compiledLines.has(place)),
  );
}

function setCaption(id, text) {
  byId(id).querySelector(".caption").textContent = text;
}

// Scrolls a panel up or down to an element, unless that is well in view. It never scrolls sideways.
function reveal(id, target, margin = paneOf(id).clientHeight / 4) {
  const pane = paneOf(id);
  const offset = target.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (offset < 0 || offset > Math.min(3 * margin, pane.clientHeight - 20)) {
    pane.scrollTop += offset - margin;
  }
}
