// Fit a picture to the width of its window, and keep its words apart.
const SMALLEST_TYPE = 11;
const NARROWEST_PANEL = 290;
const PANEL_GAP = 18;

function fit(plot, traces, layout, width) {
  const { panels, aspect } = layout.meta;
  const { l, r, t, b } = layout.margin;
  const across = width - l - r;
  const rows = Math.ceil((panels ?? 1) / Math.max(1, Math.floor((across + PANEL_GAP) / (NARROWEST_PANEL + PANEL_GAP))));
  const columns = Math.ceil((panels ?? 1) / rows);
  const cell = { width: (across - PANEL_GAP * (columns - 1)) / columns };
  cell.height = Math.min(cell.width / aspect, layout.height - t - b);
  const step = cell.height + t + b + 8;
  const down = cell.height + step * (rows - 1);
  layout.height = Math.round(down + t + b);
  for (let index = 0; index < (panels ?? 0); index++) {
    const row = Math.floor(index / columns);
    const missing = Math.max(0, (row + 1) * columns - panels);
    const left = ((index % columns) + missing / 2) * (cell.width + PANEL_GAP);
    const top = 1 - (row * step) / down;
    const number = index ? index + 1 : "";
    layout[`xaxis${number}`].domain = [left / across, Math.min(1, (left + cell.width) / across)];
    layout[`yaxis${number}`].domain = [Math.max(0, top - cell.height / down), top];
    Object.assign(layout.annotations[index], { x: (left + cell.width / 2) / across, y: top });
  }
  if (panels) fitHeadings(layout.annotations.slice(0, panels), cell.width);
  if (rows > 1 && layout.coloraxis) Object.assign(layout.coloraxis.colorbar, { len: cell.height / down, y: 1, yanchor: "top" });
  plot.style.setProperty("--label-size", `${Math.min(14, Math.max(SMALLEST_TYPE, cell.height / 27))}px`);
  shrinkMarks(traces, Math.min(1, Math.sqrt(cell.height / 450)));
}

function fitHeadings(headings, width) {
  const lines = headings.flatMap(({ text }) => text.split("<br>"));
  const letters = Math.max(...lines.map((line) => line.replace(/<.*?>/g, "").length));
  for (const { font } of headings) font.size = Math.min(font.size, width / (0.48 * letters));
}

function shrinkMarks(traces, factor) {
  for (const { line, marker } of traces) {
    if (line?.width) line.width *= factor;
    if (marker?.size?.map) marker.size = marker.size.map((size) => size * factor);
  }
}

// Labels were placed for type in proportion to the picture. Where type cannot shrink with it, some must go.
function thinLabels(plot) {
  if (!plot.layout.meta?.aspect) return;
  const traces = [...plot.querySelectorAll(".scatterlayer .trace")].reverse();
  const labels = traces.flatMap((trace) => [...trace.querySelectorAll(".textpoint")]);
  const boxes = labels.map((label) => label.getBoundingClientRect());
  const whole = plot.getBoundingClientRect();
  const kept = [];
  labels.forEach((label, index) => {
    const a = boxes[index];
    const collides = kept.some((b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom);
    const hidden = collides || a.left < whole.left - 1 || a.right > whole.right + 1;
    label.style.visibility = hidden ? "hidden" : "";
    if (!hidden) kept.push(a);
  });
}

