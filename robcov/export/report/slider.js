const figure = document.getElementById("sweep");
const sweep = JSON.parse(figure.querySelector("script").textContent);
const saved = Math.max(0, sweep.stops.findLastIndex((stop) => stop <= Number(figure.dataset.value)));
let shown = saved;

function show(stop) {
  player.set(sweep, (shown = stop));
  figure.querySelectorAll("canvas").forEach((canvas, panel) => {
    const height = canvas.clientHeight;
    const place = ([x, y]) => [x * height, (1 - y) * height];
    const context = clearedContext(canvas, canvas.clientWidth, height);
    paintStop(context, sweep, panel, stop, place, Math.min(1, Math.sqrt(height / 450)));
    figure.querySelectorAll(".counts")[panel].textContent = sweep.panels[panel].counts[stop];
  });
}

const player = createPlayer(show, (stop) => show(stop ?? saved));
figure.prepend(player.element);
figure.hidden = false;
new ResizeObserver(() => show(shown)).observe(figure);
