// Shows the lines that Python listed for one stop of a slider. The page and the offline report share this.

// `place` takes a gene's x and y to pixels. Lines away from the genes in `focus` are dimmed.
function paintStop(context, sweep, panel, stop, place, scale, focus = []) {
  const { rows, columns, looks, first, last, thinning } = sweep.panels[panel];
  const points = sweep.xy.map(place);
  let current = null;
  for (let line = 0; line < rows.length; line++) {
    if (stop < first[line] || stop > last[line]) continue;
    const [opacity, width, colour, dashed] = sweep.looks[looks[line]];
    if (current !== looks[line]) {
      current = looks[line];
      Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: width * thinning[stop] * scale, globalAlpha: opacity });
      context.setLineDash(dashed ? [4, 3] : []);
    }
    if (focus.length) context.globalAlpha = focus.every((gene) => gene === rows[line] || gene === columns[line]) ? 0.9 : 0.1;
    if (sweep.isMatrix) {
      paintCell(context, points[rows[line]], points[columns[line]], (2 + 2 * width) * scale * (points.length < 400 ? 1 : 0.6), dashed);
      continue;
    }
    // One path a line: a path that crosses itself thousands of times is far slower to fill.
    context.beginPath();
    context.moveTo(...points[rows[line]]);
    context.lineTo(...points[columns[line]]);
    context.stroke();
  }
}

// An edge lies above the diagonal, and is hollow if it is negative.
function paintCell(context, [x, y], [otherX, otherY], size, isHollow) {
  context.setLineDash([]);
  context.lineWidth = 1.3;
  context[isHollow ? "strokeRect" : "fillRect"](Math.max(x, otherX) - size / 2, Math.min(y, otherY) - size / 2, size, size);
}

function clearedContext(canvas, width, height) {
  const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

// A play button and a slider over the stops. `show(stop)` follows the hand; `rest(stop)` is called where the
// visitor leaves it, and `rest(null)` when the whole path has been played.
function createPlayer(show, rest) {
  const element = Object.assign(document.createElement("div"), { className: "robcov-player" });
  element.innerHTML = '<button type="button"></button><input type="range" min="0"><output></output>';
  const [button, range, output] = element.children;
  let frame = null;
  const setPlaying = (playing) => {
    cancelAnimationFrame(frame);
    frame = null;
    button.className = playing ? "playing" : "";
    button.ariaLabel = button.title = playing ? "Pause" : "Play the whole path";
  };
  const play = () => {
    const [began, count] = [performance.now(), Number(range.max) + 1];
    const advance = () => {
      const stop = Math.floor(((performance.now() - began) / 6000) * count);
      if (stop >= count) return setPlaying(false), rest(null);
      frame = requestAnimationFrame(advance);
      show(player.backwards ? count - 1 - stop : stop);
    };
    setPlaying(true);
    advance();
  };
  button.onclick = () => (frame === null ? play() : (setPlaying(false), rest(range.valueAsNumber)));
  range.oninput = () => (setPlaying(false), show(range.valueAsNumber));
  range.onchange = () => rest(range.valueAsNumber);
  setPlaying(false);
  const player = {
    element,
    halt: () => setPlaying(false),
    set(sweep, stop, text = sweep.texts[stop]) {
      player.backwards = sweep.backwards;
      Object.assign(range, { max: sweep.stops.length - 1, value: stop, ariaLabel: sweep.name, ariaValueText: text });
      output.textContent = text;
    },
  };
  return player;
}

