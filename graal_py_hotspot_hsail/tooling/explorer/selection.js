// Keeps the selected Java line, function and phase, which the address holds too.

let selected = null;
let hovered = [];

function highlight(id) {
  for (const old of byId(id).querySelectorAll(".selected"))
    old.classList.remove("selected", "inlined");
  const found = linked.get(id).get(selected) ?? [];
  for (const each of found) {
    each.classList.add("selected");
    each.classList.toggle(
      "inlined",
      placesOf.get(each)[0] !== selected || each.matches(".library"),
    );
  }
  if (id !== "findings" && id !== "java")
    setCaption(id, selected ? `${found.length} selected` : "");
  return found[0];
}

function hover(place) {
  for (const each of hovered) each.classList.remove("hover");
  hovered = [...linked.values()].flatMap((index) => index.get(place) ?? []);
  for (const each of hovered) each.classList.add("hover");
}

// Scrolls a panel to the selected line's code, or else to the function that is shown.
function revealSelection(id) {
  const first = highlight(id);
  const isInFunction = linked.get("graph").has(selected) || !shownFunction;
  if (first && (isInFunction || id === "java" || id === "findings")) reveal(id, first);
  else if (LISTINGS.includes(id) && !(selected && isInFunction)) revealFunction(id, shownFunction);
}

// Selects a Java line in all panels. The one that was clicked stays where it is.
function selectLine(place, clicked = null) {
  selected = place;
  const has = ({ lines }) => lines.some(([, [, places]]) => places.includes(place));
  if (!has(data.functions[shownFunction]) && data.functions.some(has))
    showInstead(data.functions.findIndex(has));
  for (const id of linked.keys()) {
    if (id === clicked || !place) highlight(id);
    else revealSelection(id);
  }
  writeAddress();
}

function stepLine(direction) {
  const lines = [...compiledLines].sort(new Intl.Collator("en", { numeric: true }).compare);
  selectLine(lines[lines.indexOf(selected) + direction] ?? selected ?? lines[0] ?? null);
}

// Shows another function's graph, after the same phase if it went through the same ones.
function showInstead(number) {
  const [from, to] = [shownFunction, number].map((each) => data.functions[each].phases);
  const isSame = from[shownPhase]?.[0] === to[shownPhase]?.[0];
  showGraph(number, isSame ? shownPhase : 0);
}

function selectFunction(number) {
  history.pushState(null, "", location.href); // Back then returns to the caller.
  showInstead(number);
  highlight("graph");
  for (const id of LISTINGS) revealFunction(id, number);
  writeAddress();
}

// Shows the graph after a phase, at its first change to the selected line if it has one.
function selectPhase(phase) {
  if (phase === null) return;
  showGraph(shownFunction, phase);
  const first = highlight("graph");
  const changed = paneOf("graph").querySelector(".selected[data-sign]");
  if (changed) showHunkOf(changed);
  else if (first && !hunks.length) reveal("graph", first);
  writeAddress();
}

// Goes to the next or the previous change, which may be another phase's.
function stepChange(direction) {
  if (currentHunk + direction in hunks) return showHunk(currentHunk + direction);
  if (phaseTowards(direction) === null) return;
  byId("diff").checked = true;
  selectPhase(phaseTowards(direction));
  showHunk(direction < 0 || !hunks.length ? hunks.length - 1 : 0);
}

// An address is like #Foo.java%3A7&function=2&phase=12, and any part may be missing.
function addressOf(place, number, phase) {
  const line = place && encodeURIComponent(place);
  const parts = [line, number && `function=${number}`, phase && `phase=${phase + 1}`];
  return `#${parts.filter(Boolean).join("&")}`;
}

function writeAddress() {
  history.replaceState(null, "", addressOf(selected, shownFunction, shownPhase));
}

function followAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const number = Number(parts.get("function"));
  selected = [...parts.keys()].find((key) => compiledLines.has(key)) ?? null;
  showGraph(number in data.functions ? number : 0, Number(parts.get("phase")) - 1);
  for (const id of linked.keys()) revealSelection(id);
  if (hunks.length && !selected) showHunk(0);
}
