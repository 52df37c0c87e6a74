// One entry of the history for each action of the visitor. Streamlit adds one whenever the address changes:
// for a new page it drops the query and we put it back, which would leave an entry that opens the demo.
if (!window.robcovHistory) {
  window.robcovHistory = true;
  let acted = false;
  for (const kind of ["pointerup", "keydown", "click", "drop"]) {
    const note = (event) => (acted = event.target.closest?.("a")?.pathname !== location.pathname);
    addEventListener(kind, note, true);
  }
  addEventListener("popstate", () => (acted = false));

  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const next = new URL(address, location.href);
    const isOtherPage = next.pathname !== location.pathname;
    const isLesson = (next.pathname + location.pathname).includes("/learn-");
    if (isOtherPage && !isLesson && !next.search) next.search = location.search;
    if (acted || isOtherPage) push(state, title, next);
    else history.replaceState(state, title, next);
    acted = false;
  };
}
