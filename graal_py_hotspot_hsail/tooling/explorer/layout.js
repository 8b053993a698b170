// Shows, hides and resizes the panels.

// The columns in the order in which a wider window gets them, each with its share of the width.
const COLUMNS = { java: 1.3, graph: 1, hsail: 1, bytecode: 0.7, ptx: 1, lir: 1 };
const PIXELS_PER_SHARE = 400;
const LEAST_SIZE = 90;
const KEY_STEP = 30;

function arrangePanels() {
  let room = innerWidth / PIXELS_PER_SHARE;
  for (const [index, [id, share]] of Object.entries(COLUMNS).entries()) {
    byId(id).style.flexGrow = 100 * share;
    byId(id).hidden = (room -= share) < 0 && index > 1;
  }
  for (const panel of document.querySelectorAll("section")) {
    const name = panel.querySelector("h2").textContent;
    paneOf(panel.id).ariaLabel = name;
    addToggle(panel, name);
    if (panel.id !== "java") addSplitter(panel, name);
  }
}

function addToggle(panel, name) {
  const button = byId("toggles").appendChild(element("button", "", name));
  button.ariaPressed = String(!panel.hidden);
  button.onclick = () => {
    panel.hidden = !panel.hidden;
    button.ariaPressed = String(!panel.hidden);
    if (panel.hidden) return;
    if (panel.id === "graph") redrawEdges();
    revealSelection(panel.id);
  };
}

// A splitter lies before its panel, and the style sheet hides it unless it is between two.
function addSplitter(panel, name) {
  const isBelow = panel.id === "findings";
  const splitter = Object.assign(element("div", "splitter"), { tabIndex: 0, role: "separator" });
  splitter.ariaOrientation = isBelow ? "horizontal" : "vertical";
  splitter.ariaLabel = `Resize ${name}`;
  panel.before(splitter);
  const move = isBelow ? moveFindingsEdge : (distance) => moveColumnEdge(panel, distance);
  const keys = isBelow ? { ArrowUp: -1, ArrowDown: 1 } : { ArrowLeft: -1, ArrowRight: 1 };
  splitter.onkeydown = (event) => {
    if (!keys[event.key]) return;
    event.preventDefault();
    move(KEY_STEP * keys[event.key]);
  };
  splitter.onpointerdown = (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  };
  splitter.onpointermove = (event) => {
    if (!splitter.hasPointerCapture(event.pointerId)) return;
    const { x, y, width, height } = splitter.getBoundingClientRect();
    move(isBelow ? event.clientY - y - height / 2 : event.clientX - x - width / 2);
  };
}

function moveColumnEdge(right, distance) {
  const shown = [...document.querySelectorAll("main section:not([hidden])")];
  const left = shown[shown.indexOf(right) - 1];
  const width = left.offsetWidth + right.offsetWidth;
  const shares = Number(left.style.flexGrow) + Number(right.style.flexGrow);
  const wanted = Math.max(LEAST_SIZE, Math.min(left.offsetWidth + distance, width - LEAST_SIZE));
  left.style.flexGrow = (shares * wanted) / width;
  right.style.flexGrow = shares - left.style.flexGrow;
}

function moveFindingsEdge(distance) {
  const height = byId("findings").offsetHeight;
  const most = height + document.querySelector("main").offsetHeight - LEAST_SIZE;
  byId("findings").style.height = `${Math.max(LEAST_SIZE, Math.min(height - distance, most))}px`;
}
