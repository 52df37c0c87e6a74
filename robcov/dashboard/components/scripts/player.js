// The picture follows the sidebar's slider, or the player, ahead of the server. Whenever the value in hand is
// not the one that the figure was drawn for, the lines and counts of that stop are laid over the figure.
const state = (window.robcovPlayer ??= { sweep: null, held: null, shown: null, replaced: new Map() });

const SERVERS_OWN = '.st-key-replication, .st-key-known, .st-key-counts [data-testid="stColumn"]:last-child';

const networkPlot = () => window.robcovCharts?.plots.get("networks");
const sliderText = () =>
  document.querySelector(`.st-key-tuning-${state.sweep.field} [data-testid="stSliderThumbValue"]`)?.textContent;

// Changing a text node in place spares the browser a search for new styles.
function replaceText(element, text) {
  const node = element?.firstChild;
  if (!node || node.data === text) return;
  if (!state.replaced.has(node)) state.replaced.set(node, node.data);
  node.data = text;
}

function setSweeping(plot, isSweeping) {
  for (const element of [plot, ...document.querySelectorAll(SERVERS_OWN)]) element?.toggleAttribute("data-sweeping", isSweeping);
}

function uncover(plot) {
  for (const [node, text] of state.replaced) node.data = text;
  state.replaced.clear();
  state.shown = null;
  setSweeping(plot, false);
}

function cover(plot, sweep, stop) {
  const { _fullLayout: full, layout } = plot;
  state.canvas ??= document.createElement("canvas");
  if (state.canvas.parentElement !== plot) plot.prepend(state.canvas);
  const context = clearedContext(state.canvas, full.width, full.height);
  const headings = plot.querySelectorAll(".annotation-text");
  sweep.panels.forEach(({ counts }, panel) => {
    const [across, up] = ["x", "y"].map((name) => full[`${name}axis${panel ? panel + 1 : ""}`]);
    const place = ([x, y]) => [across._offset + across.l2p(x), up._offset + up.l2p(y)];
    context.save();
    context.beginPath();
    context.rect(across._offset, up._offset, across._length, up._length);
    context.clip();
    paintStop(context, sweep, panel, stop, place, Math.min(1, Math.sqrt(up._length / 450)), layout.meta.sweep.focus);
    context.restore();
    replaceText(headings[panel]?.lastChild, counts[stop]);
  });
  for (const words of plot.querySelectorAll(".annotation-text tspan tspan")) {
    if (words.textContent.trim() === layout.meta.sweep.filter) replaceText(words, "not filtered until you let go");
  }
  const table = document.querySelector(".st-key-counts table");
  const [caption, ...cells] = sweep.tables[stop];
  replaceText(table?.caption, caption);
  table?.querySelectorAll("td").forEach((cell, index) => replaceText(cell, cells[index]));
  state.shown = stop;
  plot.classList.toggle("matrix", sweep.isMatrix);
  setSweeping(plot, true);
}

function follow() {
  const [plot, { sweep, player }] = [networkPlot(), state];
  const drawn = plot?.isConnected && plot.layout?.meta?.sweep;
  const ready = !!(sweep && drawn && drawn.key === sweep.key);
  player.element.classList.toggle("waiting", !ready);
  if (!ready) return (state.held = null), player.halt(), uncover(plot);
  const slider = sliderText();
  if (slider !== state.slider && state.resting) state.held = null;
  state.slider = slider;
  let stop = state.held ?? sweep.labels.indexOf(slider);
  if (stop < 0 && slider && slider !== drawn.label && state.shown !== null) stop = state.shown; // past the range
  if (stop < 0 || sweep.stops[stop] === drawn.value) {
    if (state.resting) state.held = null;
    const nearest = sweep.stops.findLastIndex((each) => each <= drawn.value);
    player.set(sweep, Math.max(nearest, 0), drawn.text);
    uncover(plot);
  } else if (stop !== state.shown) {
    player.set(sweep, stop);
    cover(plot, sweep, stop);
  }
}

function start() {
  const hold = (stop, resting) => (Object.assign(state, { held: stop, resting }), follow());
  state.player = createPlayer(
    (stop) => hold(stop, false),
    (stop) => (stop !== null && state.report(state.sweep.stops[stop]), hold(stop, true)),
  );
  const moved = (changes) => changes.some(({ target }) => !state.player.element.contains(target)) && follow();
  new MutationObserver(moved).observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext"] });
  document.addEventListener("drawn", ({ target }) => target === networkPlot() && (uncover(target), follow()));
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (!state.player) start();
  if (state.player.element.parentElement !== parentElement) parentElement.append(state.player.element);
  state.report = (value) => setTriggerValue("rest", { value });
  // While a longer range is being made, the last one serves.
  if (data.sweep && data.sweep !== state.spec) {
    Object.assign(state, { spec: data.sweep, sweep: JSON.parse(data.sweep), shown: null });
  }
  follow();
}
