// Shows the table of allocations, calls and checks. ranking.py has put them in order.

const KINDS = { "": "All", allocation: "Allocations", call: "Calls", check: "Checks" };
const FINDINGS_AT_ONCE = 300;
const HEADINGS = {
  cold: "Cold: these run only on the way to an exception",
  gone: "Optimised away",
};

const groupOf = ({ remains, isCold }) => (!remains ? "gone" : isCold ? "cold" : "hot");

// Equal findings on one line are counted, not repeated.
function countFindings(kind) {
  const counted = new Map();
  for (const finding of data.findings.filter((each) => !kind || each.kind === kind)) {
    const key = JSON.stringify({ ...finding, places: finding.places[0] });
    if (!counted.has(key)) counted.set(key, { ...finding, places: [], count: 0 });
    counted.get(key).places.push(...finding.places);
    counted.get(key).count++;
  }
  return [...counted.values()];
}

function listKinds() {
  for (const [kind, label] of Object.entries(KINDS)) {
    const count = data.findings.filter(
      (f) => (!kind || f.kind === kind) && groupOf(f) === "hot",
    ).length;
    const button = element("button", "", `${label} `, element("span", "count", count));
    button.title = `${count} remain outside cold code`;
    button.value = kind;
    button.onclick = () => showFindings(kind);
    byId("kinds").append(button);
  }
}

function showFindings(kind, limit = FINDINGS_AT_ONCE) {
  for (const button of byId("kinds").children) button.ariaPressed = String(button.value === kind);
  linked.set("findings", new Map());
  const findings = countFindings(kind);
  const table = element("table", "");
  let group = "hot";
  for (const finding of findings.slice(0, limit)) {
    if (groupOf(finding) !== group) {
      group = groupOf(finding);
      table.append(
        element("tr", "", Object.assign(element("th", "", HEADINGS[group]), { colSpan: 4 })),
      );
    }
    table.append(link("findings", findingRow(finding), finding.places));
  }
  const pane = paneOf("findings");
  pane.replaceChildren(findings.length ? table : element("p", "note", "None."));
  if (findings.length > limit) {
    const more = pane.appendChild(
      element("button", "fold", `${findings.length - limit} more findings`),
    );
    more.onclick = () => showFindings(kind, 2 * limit);
  }
  if (limit === FINDINGS_AT_ONCE) pane.scrollTop = 0;
  makeTabStop(table.querySelector(".finding"));
  highlight("findings");
}

function findingRow(finding) {
  const { kind, places, what, why, remains, depth, isCold, origin, within, callee, count } =
    finding;
  const text = [callee === null ? what : functionLink(callee, what), count > 1 ? ` ×${count}` : ""];
  if (origin) text.push(` in ${origin}`);
  if (within)
    text.push(
      origin ? ", inlined into " : " in ",
      functionLink(within, data.functions[within].shortName),
    );
  const heat = !remains
    ? ""
    : isCold
      ? "cold"
      : depth > 1
        ? `in ${depth} loops`
        : depth
          ? "in a loop"
          : "";
  const cells = [
    element("td", "place", places[0]?.split("/").at(-1) ?? ""),
    element("td", "verdict", remains ? kind : kind === "call" ? "inlined" : "removed"),
    element("td", "heat", heat && element("span", "tag", heat)),
    element("td", "", ...text, element("span", "why", ` — ${why}`)),
  ];
  return Object.assign(element("tr", `finding ${groupOf(finding)} ${kind}`, ...cells), {
    tabIndex: -1,
  });
}

function functionLink(number, text) {
  const anchor = element("a", "", text);
  anchor.title = `Show ${data.functions[number].name}`;
  anchor.href = addressOf(null, number, 0);
  anchor.dataset.function = number;
  anchor.tabIndex = -1;
  return anchor;
}

// Tab stops at one row and at its links. The arrows move among the rows.
function makeTabStop(row) {
  for (const stop of paneOf("findings").querySelectorAll('[tabindex="0"]')) stop.tabIndex = -1;
  for (const stop of row ? [row, ...row.querySelectorAll("a")] : []) stop.tabIndex = 0;
}

function chooseFinding(row) {
  makeTabStop(row);
  row.focus();
  selectLine(placesOf.get(row)?.[0] ?? null, "findings");
}

function stepFinding(row, direction) {
  const rows = [...paneOf("findings").querySelectorAll(".finding")];
  chooseFinding(rows[rows.indexOf(row) + direction] ?? row);
}
