// Each chart's element is kept for the life of the tab, so its zoom outlives reruns and changes of page.
const shared = (window.robcovCharts ??= { plots: new Map(), loading: null });

const CONFIG = {
  displaylogo: false,
  showTips: false,
  doubleClick: "reset",
  modeBarButtons: [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]],
};

function loadPlotly(address) {
  return (shared.loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address, onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  }));
}

function draw(Plotly, plot) {
  const width = plot.parentElement?.clientWidth;
  if (!width || (plot.drawn === plot.spec && plot.drawnWidth === width)) return;
  [plot.drawn, plot.drawnWidth] = [plot.spec, width];
  const { data, layout } = JSON.parse(plot.spec);
  if (layout.meta?.aspect) {
    const { l, r, t, b } = layout.margin;
    const inner = Math.min((width - l - r) / layout.meta.aspect, layout.height - t - b);
    layout.height = Math.round(inner + t + b);
    plot.style.setProperty("--label-size", `${Math.min(13, Math.max(9, inner / 37))}px`);
  }
  layout.width = width;
  layout.font = { family: getComputedStyle(plot).fontFamily, ...layout.font };
  plot.style.height = `${layout.height}px`;
  Plotly.react(plot, data, layout, CONFIG).then(() => plot.dispatchEvent(new Event("drawn", { bubbles: true })));
}

function create(Plotly) {
  const plot = Object.assign(document.createElement("div"), { className: "robcov-chart", role: "figure" });
  plot.resizes = new ResizeObserver(() => requestAnimationFrame(() => draw(Plotly, plot)));
  const listen = () => {
    const dataOf = (event) => event.points[0]?.customdata;
    plot.on("plotly_click", (event) => dataOf(event) !== undefined && plot.report?.(dataOf(event)));
    plot.on("plotly_hover", (event) => plot.classList.toggle("pointing", !!plot.report && dataOf(event) !== undefined));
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
    if (plot.parentElement !== parentElement) {
      parentElement.append(plot);
      plot.resizes.disconnect();
      plot.resizes.observe(parentElement);
    }
    plot.ariaLabel = data.alt;
    plot.report = data.clickable ? (point) => setTriggerValue("click", { point }) : null;
    plot.spec = data.figure;
    draw(Plotly, plot);
  });
}
