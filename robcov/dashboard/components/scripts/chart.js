// Each chart's element is kept for the life of the tab, so its zoom outlives reruns and changes of page.
const shared = (window.robcovCharts ??= { plots: new Map() });

const NARROW = 850;
const PAGE_ICON = { width: 16, height: 16, path: "M3 1h7l3 3v11H3zM5 7v1h6V7zM5 10v1h6v-1z" };

// A file lacks the page's font, and words that were measured in it would be cut off.
const portable = ({ data, layout }) => ({ data, layout: { ...layout, font: { ...layout.font, family: "Arial, sans-serif" } } });
const sizeOf = ({ layout: { width, height } }) => ({ width, height });

function configuration(Plotly, plot, layout) {
  const home = { name: "Show everything", icon: Plotly.Icons.home, click: () => zoomOut(Plotly, plot) };
  const saver = (format, icon) => ({
    name: `Save as ${format.toUpperCase()}`,
    icon: Plotly.Icons[icon],
    click: () => Plotly.downloadImage(portable(plot), { format, ...sizeOf(plot), filename: plot.key, scale: format === "png" ? 3 : 1, setBackground: "opaque" }),
  });
  const zooming = layout.xaxis?.fixedrange ? [] : ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", home];
  const printer = { name: "Print, or save as PDF", icon: PAGE_ICON, click: () => printChart(Plotly, plot) };
  const saving = [saver("svg", "disk"), saver("png", "camera"), printer];
  return { displaylogo: false, showTips: false, doubleClick: false, modeBarButtons: [[...zooming, ...saving]] };
}

// The browser makes the PDF, from a page that holds the chart alone. Its lines and words stay editable.
async function printChart(Plotly, plot) {
  const { width, height } = sizeOf(plot);
  const address = await Plotly.toImage(portable(plot), { format: "svg", width, height });
  const sheet = Object.assign(document.createElement("div"), { id: "robcov-sheet" });
  sheet.innerHTML = `<img><style>
    @page { size: ${width}px ${height}px; margin: 0; }
    @media screen { #robcov-sheet { display: none; } }
    @media print { body > :not(#robcov-sheet) { display: none !important; } #robcov-sheet img { display: block; } }
  </style>`;
  await Object.assign(sheet.firstChild, { src: address }).decode();
  document.body.append(sheet);
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  print();
}

function zoomOut(Plotly, plot) {
  plot.zoomed = plot.drawn = null;
  draw(Plotly, plot);
}

// Plotly's own uirevision loses the zoom of axes that are tied to each other.
function keepZoom(plot, layout) {
  if (plot.zoomed && plot.zoomed === layout.meta?.frame && !hidesNewFocus(plot.layout, layout.meta.focus)) {
    for (const name of Object.keys(layout).filter((name) => /^[xy]axis/.test(name))) {
      layout[name].range = [...plot.layout[name].range];
    }
    layout.dragmode = plot.layout.dragmode;
  } else plot.zoomed = null;
}

function hidesNewFocus({ meta, xaxis, yaxis }, focus = []) {
  const outside = (value, [from, to]) => (value - from) * (value - to) > 0;
  return `${focus}` !== `${meta.focus}` && focus.some(([x, y]) => outside(x, xaxis.range) || outside(y, yaxis.range));
}

function draw(Plotly, plot) {
  const width = plot.parentElement?.clientWidth;
  if (!width || (plot.drawn === plot.spec && plot.drawnWidth === width)) return;
  [plot.drawn, plot.drawnWidth] = [plot.spec, width];
  const { data, layout } = JSON.parse(plot.spec);
  if (width < NARROW) Object.assign(layout, layout.meta?.narrow);
  if (layout.meta?.aspect) fit(plot, data, layout, width);
  if (layout.meta?.lines) layout.hovermode = false; // picking.js answers the pointer
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode ??= false; // a finger scrolls the page
  keepZoom(plot, layout);
  layout.width = width;
  layout.modebar = { orientation: "v" };
  plot.configuration ??= configuration(Plotly, plot, layout);
  plot.style.setProperty("--top", `${layout.margin?.t ?? 0}px`);
  layout.font = { family: getComputedStyle(plot).fontFamily, ...layout.font };
  plot.style.height = `${layout.height}px`;
  Plotly.react(plot, data, layout, plot.configuration).then(() => plot.dispatchEvent(new Event("drawn", { bubbles: true })));
}

function create(Plotly, key) {
  const plot = Object.assign(document.createElement("div"), { key, className: "robcov-chart", role: "figure" });
  plot.resizes = new ResizeObserver(() => requestAnimationFrame(() => draw(Plotly, plot)));
  const listen = () => {
    const dataOf = (event) => event.points[0]?.customdata;
    plot.on("plotly_click", (event) => dataOf(event) !== undefined && plot.report?.(dataOf(event)));
    plot.on("plotly_hover", (event) => plot.classList.toggle("pointing", !!plot.report && dataOf(event) !== undefined));
    plot.on("plotly_afterplot", () => thinLabels(plot));
    thinLabels(plot);
    plot.on("plotly_relayout", () => (plot.zoomed = plot.layout.meta?.frame));
    plot.on("plotly_doubleclick", () => setTimeout(() => zoomOut(Plotly, plot)));
    plot.on("plotly_unhover", () => plot.classList.remove("pointing"));
    answerPointer(plot);
  };
  plot.addEventListener("drawn", listen, { once: true });
  return plot;
}

export default function ({ data, parentElement, setTriggerValue }) {
  window.robcovPlotly.then((Plotly) => {
    if (!shared.plots.has(data.name)) shared.plots.set(data.name, create(Plotly, data.name));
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
    if (plot.drawnWidth) draw(Plotly, plot);
    else setTimeout(() => draw(Plotly, plot)); // a page's first chart does not wait for the others
    if (isNew) plot.closest(".st-key-close-up")?.querySelector("h4")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
}
