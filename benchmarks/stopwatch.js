// Sets window.repainted to the seconds from the next event of this type until the new picture is painted.
// After "pointerup" that is the server's picture; after "pointermove", the one that the browser draws itself.
(type) => {
  const plots = () => [...document.querySelectorAll(".js-plotly-plot")];
  const words = () => plots()[0].querySelector(".infolayer").textContent;
  const [old, oldWords] = [plots().map((plot) => plot.data), words()];
  const isNew = (plot) => !old.includes(plot.data) && plot.querySelector(".scatterlayer .trace");
  const isDrawn = () => (type === "pointermove" ? words() !== oldWords : plots().length === old.length && plots().every(isNew));
  window.repainted = new Promise((resolve) => {
    const start = (event) => {
      // A message posted in an animation frame is delivered once that frame is painted.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve((performance.now() - event.timeStamp) / 1000);
      const look = () => (isDrawn() ? port2.postMessage(null) : requestAnimationFrame(look));
      requestAnimationFrame(look);
    };
    addEventListener(type, start, { once: true, capture: true });
  });
}
