// Plotly's lines answer the pointer only at their points. In a network they must answer anywhere.
const REACH = 6;

function distanceToLine([x, y], [ax, ay], [bx, by]) {
  const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
  const share = Math.min(1, Math.max(0, along));
  return Math.hypot(x - ax - share * (bx - ax), y - ay - share * (by - ay));
}

// What is highlighted comes before what is dimmed, then a gene before a line, then the nearest.
function pick(plot, pointer) {
  const area = (trace) => ["x", "y"].map((name) => plot._fullLayout[`${name}axis${trace[`${name}axis`].slice(1)}`]);
  const isUnder = (trace) => area(trace).every((axis, i) => pointer[i] >= axis._offset && pointer[i] <= axis._offset + axis._length);
  const traces = plot.data.filter(isUnder);
  const focused = plot.layout.meta.focus.length > 0;
  const places = new Map();
  let best = null;
  const offer = (rank, trace, index, ends) => {
    if (!best || rank < best.rank) best = { rank, ends, data: trace.customdata[index], text: trace.hovertext[index] };
  };
  for (const trace of traces.filter(({ name }) => name === "genes")) {
    const [across, up] = area(trace);
    trace.customdata.forEach(([gene], index) => {
      const at = [across._offset + across.l2p(trace.x[index]), up._offset + up.l2p(trace.y[index])];
      const gap = distanceToLine(pointer, at, at) - trace.marker.size[index] / 2;
      const dimmed = focused && trace.marker.opacity[index] < 1;
      places.set(gene, at);
      if (gap < REACH) offer(gap + (dimmed ? 100 : 0) - (gap < 1 ? 2 * REACH : 0), trace, index, [at, at]);
    });
  }
  for (const trace of traces.filter(({ name }) => name === "edges")) {
    const lit = new Set(trace.meta?.lit);
    trace.customdata.forEach((genes, index) => {
      const ends = genes.map((gene) => places.get(gene));
      const gap = distanceToLine(pointer, ...ends);
      if (gap < REACH) offer(gap + (focused && !lit.has(index) ? 100 : 0), trace, index, ends);
    });
  }
  return best;
}

function answerPointer(plot) {
  const mark = Object.assign(document.createElement("div"), { className: "robcov-mark" });
  const tip = Object.assign(document.createElement("div"), { className: "robcov-tip hovertext" });
  const leave = () => (mark.remove(), tip.remove());
  const look = (event) => {
    if (!plot.layout.meta?.lines) return null;
    const box = plot.getBoundingClientRect();
    const [x, y] = [event.clientX - box.x, event.clientY - box.y];
    const found = !event.buttons && !plot.hasAttribute("data-sweeping") && pick(plot, [x, y]);
    plot.classList.toggle("pointing", !!(found && plot.report));
    if (!found) return leave();
    const [[ax, ay], [bx, by]] = found.ends;
    mark.style.cssText = `left: ${ax}px; top: ${ay}px; width: ${Math.hypot(bx - ax, by - ay)}px; rotate: ${Math.atan2(by - ay, bx - ax)}rad`;
    tip.innerHTML = found.text; // escaped in Python, as for Plotly
    plot.append(mark, tip);
    tip.style.left = `${Math.max(0, x + 14 + tip.offsetWidth > box.width ? x - 14 - tip.offsetWidth : x + 14)}px`;
    tip.style.top = `${Math.max(0, Math.min(y + 14, box.height - tip.offsetHeight))}px`;
    return found;
  };
  let resting = null;
  plot.addEventListener("mousemove", (event) => look((resting = event)));
  plot.addEventListener("mouseleave", () => ((resting = null), leave()));
  plot.on("plotly_afterplot", () => (resting ? look(resting) : leave()));
  // Plotly passes a click on only if it was no drag, and a tap may arrive twice.
  let clickedAt = 0;
  plot.addEventListener("click", (event) => {
    const found = event.timeStamp - clickedAt > 300 && look(event);
    if (!found) return;
    clickedAt = event.timeStamp;
    plot.report?.(found.data);
  });
}

