// Compares two states of a graph. Nodes and blocks keep their names, so nothing is guessed.

// Returns the blocks as they are after the phase, with what it removed put back in its old place.
// Each has `entries`, and both have a `change`: "added", "removed", "changed", "moved" or "".
function diffGraphs(before, after) {
  const old = locateNodes(before);
  const [oldNames, newNames] = [before, after].map((blocks) => new Set(blocks.map((b) => b.name)));
  const blocks = after.map((block) => {
    const stayed = block.nodes.filter(({ name }) => old.get(name)?.block === block.name);
    const inOrder = longestRise(stayed, ({ name }) => old.get(name).index);
    const entries = block.nodes.map((node) => {
      const was = old.get(node.name);
      // When a block is split, or merged into another, its nodes have not really moved.
      const hasMoved =
        was?.block === block.name
          ? !inOrder.has(node)
          : newNames.has(was?.block) && oldNames.has(block.name);
      let change = hasMoved ? "moved" : "";
      if (was?.row[0] !== node.row[0]) change = was ? "changed" : "added";
      return { ...node, was, change, hasMoved };
    });
    return { ...block, entries, change: oldNames.has(block.name) ? "" : "added" };
  });
  return withRemovals(blocks, before);
}

// A removed node goes beside a neighbour that stayed. A block of which nothing stayed goes below
// the one that it used to follow.
function withRemovals(blocks, before) {
  const homes = new Map(blocks.map(({ name }) => [name, { first: [], below: [] }]));
  const spots = new Map(
    blocks.flatMap((block) =>
      block.entries.map(({ name, hasMoved }) => {
        return [name, { hasMoved, home: homes.get(block.name), ahead: [], behind: [] }];
      }),
    ),
  );
  const stayed = ({ name }) => spots.get(name)?.hasMoved === false;
  let previous = homes.get(blocks[0]?.name);
  for (const block of before) {
    const anchor = spots.get(block.nodes.find(stayed)?.name);
    const home = homes.get(block.name) ?? anchor?.home;
    let removed = anchor?.ahead ?? home?.first ?? [];
    if (!home)
      previous.below.push({ ...block, entries: removed, successors: [], change: "removed" });
    for (const node of block.nodes) {
      if (stayed(node)) removed = spots.get(node.name).behind;
      else if (!spots.has(node.name)) removed.push({ ...node, change: "removed" });
    }
    previous = home ?? previous;
  }
  return blocks.flatMap((block) => {
    const { first, below } = homes.get(block.name);
    const entries = block.entries.flatMap((entry) => {
      const { ahead, behind } = spots.get(entry.name);
      return [...ahead, entry, ...behind];
    });
    return [{ ...block, entries: [...first, ...entries] }, ...below];
  });
}

function locateNodes(blocks) {
  return new Map(
    blocks.flatMap((block) =>
      block.nodes.map(({ name, row }, index) => [name, { row, index, block: block.name }]),
    ),
  );
}

// Returns the largest set of items whose keys ascend, by patience sorting. The others have moved.
function longestRise(items, keyOf) {
  const ends = []; // For each length, the rise that ends on the lowest key.
  for (const item of items) {
    const key = keyOf(item);
    const length = ends.findLastIndex((end) => end.key < key) + 1;
    ends[length] = { item, key, before: ends[length - 1] };
  }
  const rise = new Set();
  for (let end = ends.at(-1); end; end = end.before) rise.add(end.item);
  return rise;
}

// Shows a changed line word by word, with the old words struck out beside the new.
function diffWords(before, after) {
  const [old, now] = [before, after].map((text) => text.split(/([ [\]])/));
  const plain = (words) => coloured("graph", words.join(""));
  const swap = (gone, come) => [
    element("del", "", gone.join("")),
    element("ins", "", come.join("")),
  ];
  const pairs = old.length === now.length;
  const sameAt = (i, j) => i >= 0 && j >= 0 && old[i] === now[j];
  const parts = [];
  let start = 0;
  for (let i = 0; i < now.length; i++) {
    if (sameAt(i, i)) continue;
    let [oldEnd, newEnd] = pairs ? [i + 1, i + 1] : [old.length, now.length];
    while (oldEnd > i && newEnd > i && sameAt(oldEnd - 1, newEnd - 1))
      [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];
    parts.push(...plain(now.slice(start, i)), ...swap(old.slice(i, oldEnd), now.slice(i, newEnd)));
    start = newEnd;
    if (!pairs) break;
  }
  return [...parts, ...plain(now.slice(start))];
}
