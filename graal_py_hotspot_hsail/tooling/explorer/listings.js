// Fills the columns of text. The JDK's code and the runtime's can be a thousand times the user's,
// so long stretches of them wait for a click.

const LISTINGS = ["java", "bytecode", "lir", "hsail", "ptx"];
const FOLD_CONTEXT = 50;
const UNFOLDED_AT_ONCE = 2000;

const rowElements = new Map(); // For each listing, its elements by row. Folded rows have none.
const foldRanges = new WeakMap();

function showListing(id) {
  linked.set(id, new Map());
  rowElements.set(id, []);
  const pane = paneOf(id);
  const marks = [...data[id].keys()].filter((index) => data[id][index][1].length);
  let [shown, previous] = [0, -1];
  for (const mark of [...marks, data[id].length]) {
    const [start, stop] = [previous + 1 + FOLD_CONTEXT, mark - FOLD_CONTEXT];
    if (stop - start > FOLD_CONTEXT) {
      pane.append(rowRange(id, shown, start), ...fold(id, start, stop));
      shown = stop;
    }
    previous = mark;
  }
  pane.append(rowRange(id, shown, data[id].length));
}

function rowRange(id, start, stop) {
  const fragment = document.createDocumentFragment();
  for (let index = start; index < stop; index++) {
    rowElements.get(id)[index] = fragment.appendChild(codeRow(id, data[id][index]));
  }
  return fragment;
}

// Returns a button that stands for some rows, in a list that is empty if there are none.
function fold(id, start, stop) {
  if (start >= stop) return [];
  const button = element("button", "fold", `${(stop - start).toLocaleString("en")} more lines`);
  foldRanges.set(button, [start, stop]);
  button.onclick = () => {
    if (button.matches(":focus-visible")) paneOf(id).focus();
    unfold(id, button, start);
  };
  return [button];
}

function unfold(id, button, from) {
  const [start, stop] = foldRanges.get(button);
  const to = Math.min(from + UNFOLDED_AT_ONCE, stop);
  button.replaceWith(...fold(id, start, from), rowRange(id, from, to), ...fold(id, to, stop));
}

// Scrolls a listing to the start of a function, if it has that function.
function revealFunction(id, number) {
  const index = data[id].findIndex((row) => row[4] === number);
  if (index < 0) return;
  for (const button of paneOf(id).querySelectorAll(".fold")) {
    const [start, stop] = foldRanges.get(button);
    const isNear = index - 1 < stop && start < index + FOLD_CONTEXT;
    if (isNear) unfold(id, button, Math.max(start, index - 1));
  }
  reveal(id, rowElements.get(id)[index], 24);
}
