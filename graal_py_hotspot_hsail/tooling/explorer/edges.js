// Draws the control flow between the cards of a graph's blocks.

const LANE = 6;
const MAX_LANES = 7;

// An edge to the next block goes straight down. The others run in lanes of the margin, short ones
// innermost, and those into one block share a lane.
function routeEdges(blocks) {
  const places = new Map(blocks.map((block, index) => [block.name, index]));
  const edges = blocks.flatMap((block, from) =>
    [...new Set(block.successors)].map((name, nth) => {
      const to = places.get(name);
      const branch = block.isBranch ? ["true", "false"][nth] : "";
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

function marginFor(edges) {
  return 22 + LANE * edges.reduce((most, edge) => Math.max(most, edge.lane ?? 0), 0);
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
