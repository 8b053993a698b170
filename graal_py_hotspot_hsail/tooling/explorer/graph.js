// Shows one function's graph after one phase, and what that phase changed.

const CHANGE_SIGNS = { added: "+", removed: "−", changed: "~", moved: "↕" };
const NOT_KEPT = "This function lies too deep in the JDK for its graph to be kept. See its HSAIL.";

let shownFunction = null;
let shownPhase = 0;
let phaseSummaries = []; // Empty for a phase that changed nothing.
let hunks = []; // The first element of each run of changes.
let currentHunk = -1;
let drawn = { edges: [], cards: [] };

function blocksAfter(phase) {
  const { phases, lines } = data.functions[shownFunction];
  const [, blocks] = phases.slice(0, phase + 1).findLast(([, changed]) => changed) ?? ["", []];
  return blocks.map(([name, numbers, successors, isBranch, isCold]) => {
    const nodes = numbers.map((number) => ({ name: lines[number][0], row: lines[number][1] }));
    return { name, nodes, successors, isBranch, isCold };
  });
}

const diffOf = (phase) => diffGraphs(blocksAfter(Math.max(phase - 1, 0)), blocksAfter(phase));

function summarize(blocks) {
  const changes = blocks.flatMap((block) => block.entries.map((entry) => entry.change));
  return Object.entries(CHANGE_SIGNS)
    .map(([change, sign]) => [sign, changes.filter((each) => each === change).length])
    .flatMap(([sign, count]) => (count ? [sign + count] : []))
    .join(" ");
}

function listFunctions() {
  for (const [label, isUsers] of [
    ["Your code", true],
    ["The JDK and the runtime", false],
  ]) {
    const group = Object.assign(element("optgroup", ""), { label });
    data.functions.forEach((each, number) => {
      if (each.isUsers === isUsers) group.append(new Option(each.name, number));
    });
    if (group.children.length) byId("function").append(group);
  }
  byId("function").hidden = data.functions.length === 1;
}

function listPhases() {
  const { phases } = data.functions[shownFunction];
  phaseSummaries = phases.map(([, blocks], phase) => (blocks ? summarize(diffOf(phase)) : ""));
  const options = phases.map(([name], phase) => {
    const summary = phase ? ` (${phaseSummaries[phase] || "no change"})` : "";
    const option = new Option(`${phase + 1}. ${name}${summary}`);
    option.classList.toggle("idle", phase > 0 && !phaseSummaries[phase]);
    return option;
  });
  byId("phase").replaceChildren(...options);
}

// Returns the nearest phase in a direction that changed something, or null.
function phaseTowards(direction) {
  let phase = shownPhase + direction;
  while (phase > 0 && phaseSummaries[phase] === "") phase += direction;
  return phase in phaseSummaries ? phase : null;
}

function showGraph(number, phase) {
  if (number !== shownFunction) {
    shownFunction = byId("function").value = number;
    listPhases();
    paneOf("graph").scrollTo(0, 0);
  }
  shownPhase = byId("phase").selectedIndex = phase in phaseSummaries ? phase : 0;
  const after = blocksAfter(shownPhase);
  const blocks = byId("diff").checked ? diffOf(shownPhase) : diffGraphs(after, after);
  const edges = routeEdges(blocks);
  const headers = new Set(edges.filter(({ kind }) => kind === "back").map(({ to }) => to));
  linked.set("graph", new Map());
  drawn = { edges, cards: blocks.map((block, index) => blockCard(block, headers.has(index))) };
  const pane = paneOf("graph");
  pane.style.setProperty("--margin", `${marginFor(edges)}px`);
  pane.replaceChildren(...drawn.cards);
  if (!blocks.length) pane.append(element("p", "note", NOT_KEPT));
  redrawEdges();
  const rows = [...pane.querySelectorAll(".row")];
  hunks = rows.filter((row, index) => row.dataset.sign && !rows[index - 1]?.dataset.sign);
  showHunk(hunks.length ? 0 : -1);
  byId("earlier").disabled = phaseTowards(-1) === null;
  byId("later").disabled = phaseTowards(1) === null;
}

// Edges are measured, so a column that was hidden needs them drawn again.
function redrawEdges() {
  paneOf("graph").querySelector("svg")?.remove();
  paneOf("graph").append(drawEdges(drawn.edges, drawn.cards, marginFor(drawn.edges)));
}

function blockCard(block, isLoopHeader) {
  const notes = [isLoopHeader && "loop", block.isCold && "cold", block.change].filter(Boolean);
  const heading = element("h3", "", block.name, element("span", "", `  ${notes.join(", ")}`));
  const card = element("div", `block ${block.isCold ? "cold" : ""} ${block.change}`, heading);
  for (const { row, was, change, hasMoved } of block.entries) {
    const parts = change === "changed" ? diffWords(was.row[0], row[0]) : coloured("graph", row[0]);
    if (hasMoved && was.block !== block.name)
      parts.push(element("span", "comment", `  from ${was.block}`));
    const made = card.appendChild(codeRow("graph", row, parts));
    if (change) {
      made.classList.add(change);
      made.dataset.sign = CHANGE_SIGNS[change];
    }
  }
  return card;
}

function showHunkOf(row) {
  const follows = (hunk) => row.compareDocumentPosition(hunk) & Node.DOCUMENT_POSITION_FOLLOWING;
  showHunk(hunks.findLastIndex((hunk) => !follows(hunk)));
  reveal("graph", row);
}

function showHunk(index) {
  hunks[currentHunk]?.classList.remove("current");
  currentHunk = index;
  const none = shownPhase && byId("diff").checked ? "no change" : "";
  byId("change").textContent = index < 0 ? none : `change ${index + 1} of ${hunks.length}`;
  if (index < 0) return;
  hunks[index].classList.add("current");
  reveal("graph", hunks[index]);
}
