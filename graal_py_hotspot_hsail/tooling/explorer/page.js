// Starts the page, and connects the mouse and the keyboard to it.

const placeAt = (event) => placesOf.get(event.target.closest?.(".linked"))?.[0];

function onClick(event) {
  const { target } = event;
  if (target.dataset.function) {
    if (event.ctrlKey || event.metaKey) return; // The browser opens it in a new tab.
    event.preventDefault();
    selectFunction(Number(target.dataset.function));
  } else if (!getSelection().isCollapsed) {
    return;
  } else if (target.closest(".finding")) {
    chooseFinding(target.closest(".finding"));
  } else if (placeAt(event)) {
    selectLine(placeAt(event), target.closest("section").id);
  }
  // The arrows scroll a column only if Tab led there.
  if (document.activeElement.matches(".code")) document.activeElement.blur();
}

// Returns what the keys do while an element has the focus. The others are left to the browser.
function keysFor(target) {
  const anywhere = {
    "[": () => selectPhase(phaseTowards(-1)),
    "]": () => selectPhase(phaseTowards(1)),
    p: () => stepChange(-1),
    n: () => stepChange(1),
    "?": () => byId("help").showModal(),
    Escape: () => selectLine(null),
  };
  const lines = { ArrowUp: () => stepLine(-1), ArrowDown: () => stepLine(1) };
  const phases = { ArrowLeft: anywhere["["], ArrowRight: anywhere["]"] };
  const finding = target.closest(".finding");
  if (byId("help").open || target.id === "function") return {};
  if (target.id === "phase") return anywhere;
  if (target.closest(".code"))
    return target.closest("#java") ? { ...anywhere, ...lines } : anywhere;
  if (!finding) return { ...anywhere, ...lines, ...phases };
  return {
    ...anywhere,
    ...phases,
    ...(target === finding && {
      Enter: () => chooseFinding(finding),
      " ": () => chooseFinding(finding),
    }),
    ArrowUp: () => stepFinding(finding, -1),
    ArrowDown: () => stepFinding(finding, 1),
  };
}

function onKey(event) {
  const action = keysFor(event.target)[event.key];
  const isShortcut = event.altKey || event.metaKey || event.ctrlKey;
  if (!action || event.defaultPrevented || (isShortcut && !event.getModifierState("AltGraph")))
    return;
  event.preventDefault();
  action();
}

document.title = byId("title").textContent = data.title;
byId("settings").textContent = data.settings.join(" · ");
arrangePanels();
LISTINGS.forEach(showListing);
listFunctions();
listKinds();
showFindings("");

// The user's code may begin far down in its file.
for (const id of ["java", "bytecode"]) {
  const first = byId(id).querySelector(".linked");
  if (first) reveal(id, first);
}
followAddress();

byId("function").onchange = (event) => selectFunction(Number(event.target.value));
byId("phase").onchange = (event) => selectPhase(event.target.selectedIndex);
byId("diff").onchange = () => selectPhase(shownPhase);
byId("earlier").onclick = () => selectPhase(phaseTowards(-1));
byId("later").onclick = () => selectPhase(phaseTowards(1));
byId("previous-change").onclick = () => stepChange(-1);
byId("next-change").onclick = () => stepChange(1);
byId("show-help").onclick = () => byId("help").showModal();
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
document.addEventListener("mouseover", (event) => hover(placeAt(event)));
addEventListener("hashchange", followAddress);
