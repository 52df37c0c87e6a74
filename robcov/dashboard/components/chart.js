// Each chart's element is kept for the life of the tab, so its zoom outlives reruns and changes of page.
const shared = (window.robcovCharts ??= { plots: new Map(), loading: null });

const SMALLEST_TYPE = 9;
const NARROW = 850;

function loadPlotly(address) {
  return (shared.loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address, onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  }));
}

function configuration(Plotly, plot) {
  const home = { name: "Show everything", icon: Plotly.Icons.home, click: () => zoomOut(Plotly, plot) };
  const modeBarButtons = [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", home]];
  return { displaylogo: false, showTips: false, doubleClick: false, modeBarButtons };
}

function zoomOut(Plotly, plot) {
  plot.zoomed = plot.drawn = null;
  draw(Plotly, plot);
}

// Plotly's own uirevision loses the zoom of axes that are tied to each other.
function keepZoom(plot, layout) {
  if (plot.zoomed && plot.zoomed === layout.meta?.frame) {
    for (const name of Object.keys(layout).filter((name) => /^[xy]axis/.test(name))) {
      layout[name].range = [...plot.layout[name].range];
    }
    layout.dragmode = plot.layout.dragmode;
  } else plot.zoomed = null;
}

function shrinkMarks(traces, factor) {
  for (const { line, marker } of traces) {
    if (line?.width) line.width *= factor;
    if (marker?.size?.map) marker.size = marker.size.map((size) => size * factor);
  }
}

// Labels were placed for type in proportion to the picture. Where type cannot shrink with it, some must go.
function thinLabels(plot) {
  const traces = [...plot.querySelectorAll(".scatterlayer .trace")].reverse();
  const labels = traces.flatMap((trace) => [...trace.querySelectorAll(".textpoint")]);
  const boxes = labels.map((label) => plot.cramped && label.getBoundingClientRect());
  const kept = [];
  labels.forEach((label, index) => {
    const a = boxes[index];
    const collides = a && kept.some((b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom);
    label.style.visibility = collides ? "hidden" : "";
    if (!collides) kept.push(a);
  });
}

function draw(Plotly, plot) {
  const width = plot.parentElement?.clientWidth;
  if (!width || (plot.drawn === plot.spec && plot.drawnWidth === width)) return;
  [plot.drawn, plot.drawnWidth] = [plot.spec, width];
  const { data, layout } = JSON.parse(plot.spec);
  if (width < NARROW) Object.assign(layout, layout.meta?.narrow);
  if (layout.meta?.aspect) {
    const { l, r, t, b } = layout.margin;
    const inner = Math.min((width - l - r) / layout.meta.aspect, layout.height - t - b);
    layout.height = Math.round(inner + t + b);
    const [bottom, top] = layout.yaxis?.domain ?? [0, 1];
    const panel = inner * (top - bottom);
    plot.style.setProperty("--label-size", `${Math.min(13, Math.max(SMALLEST_TYPE, panel / 37))}px`);
    plot.cramped = panel / 37 < SMALLEST_TYPE;
    shrinkMarks(data, Math.min(1, Math.sqrt(panel / 450)));
  }
  keepZoom(plot, layout);
  layout.width = width;
  layout.font = { family: getComputedStyle(plot).fontFamily, ...layout.font };
  plot.style.height = `${layout.height}px`;
  Plotly.react(plot, data, layout, plot.configuration).then(() => plot.dispatchEvent(new Event("drawn", { bubbles: true })));
}

function create(Plotly) {
  const plot = Object.assign(document.createElement("div"), { className: "robcov-chart", role: "figure" });
  plot.resizes = new ResizeObserver(() => requestAnimationFrame(() => draw(Plotly, plot)));
  plot.configuration = configuration(Plotly, plot);
  const listen = () => {
    const dataOf = (event) => event.points[0]?.customdata;
    plot.on("plotly_click", (event) => dataOf(event) !== undefined && plot.report?.(dataOf(event)));
    plot.on("plotly_hover", (event) => plot.classList.toggle("pointing", !!plot.report && dataOf(event) !== undefined));
    plot.on("plotly_afterplot", () => thinLabels(plot));
    thinLabels(plot);
    plot.on("plotly_relayout", () => (plot.zoomed = plot.layout.meta?.frame));
    plot.on("plotly_doubleclick", () => setTimeout(() => zoomOut(Plotly, plot)));
    plot.on("plotly_unhover", () => plot.classList.remove("pointing"));
  };
  plot.addEventListener("drawn", listen, { once: true });
  return plot;
}

export default function ({ data, parentElement, setTriggerValue }) {
  loadPlotly(data.plotly).then((Plotly) => {
    if (!data.figure) return;
    if (!shared.plots.has(data.name)) shared.plots.set(data.name, create(Plotly));
    const plot = shared.plots.get(data.name);
    const isNew = plot.parentElement !== parentElement;
    if (isNew) {
      parentElement.append(plot);
      plot.resizes.disconnect();
      plot.resizes.observe(parentElement);
    }
    plot.ariaLabel = data.alt;
    plot.report = data.clickable ? (point) => setTriggerValue("click", { point }) : null;
    plot.spec = data.figure;
    draw(Plotly, plot);
    if (isNew && plot.closest(".st-key-close-up")) plot.scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
}
