// The words in the main area that overlap others, or are cut off at the side.
() => {
  const main = document.querySelector('[data-testid="stMain"]');
  const ancestors = (element) => (element === main.parentElement ? [] : [element, ...ancestors(element.parentElement)]);
  const isSeen = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    !element.closest('.st-key-progress, .katex-mathml, [data-testid="stDataFrame"], pre, details:not([open]) > :not(summary)') &&
    !ancestors(element).some((each) => each.clientWidth === 1 && each.clientHeight === 1); // for screen readers

  // A line of type has room above and below its letters, which may overlap.
  const corners = ({ x, y, width, height }, matrix = new DOMMatrix()) =>
    [[0, 0.25], [1, 0.25], [1, 0.8], [0, 0.8]].map(([a, b]) => new DOMPoint(x + a * width, y + b * height).matrixTransform(matrix));

  const words = [];
  for (const element of main.querySelectorAll("svg text")) {
    if (element.textContent.trim() && isSeen(element)) {
      words.push({ element, text: element.textContent, corners: corners(element.getBBox(), element.getScreenCTM()) });
    }
  }
  const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement: element, data: text } = walker.currentNode;
    if (!text.trim() || element.closest("svg, style") || !isSeen(element)) continue;
    const range = new Range();
    range.selectNode(walker.currentNode);
    const lists = ancestors(element).filter((each) => each !== main && getComputedStyle(each).overflowY === "auto");
    const isScrolledTo = (box) => lists.map((each) => each.getBoundingClientRect()).every(({ top, bottom }) => box.top >= top - 4 && box.bottom <= bottom + 4);
    for (const box of [...range.getClientRects()].filter(isScrolledTo)) words.push({ element, text, corners: corners(box) });
  }

  const isCutOff = ({ element, corners }) =>
    ancestors(element).some((each) => {
      const { overflowX, overflowY } = getComputedStyle(each);
      const { left, right, top, bottom } = each.getBoundingClientRect();
      const across = overflowX !== "visible" && corners.some(({ x }) => x < left - 2 || x > right + 2);
      return across || (each.matches("svg") && overflowY !== "visible" && corners.some(({ y }) => y < top - 2 || y > bottom + 2));
    });

  // Two rectangles, which may be rotated, are apart if a side of either separates them.
  const isApart = (a, b) =>
    [0, 1].some((side) => {
      const [x, y] = [a[side + 1].x - a[side].x, a[side + 1].y - a[side].y];
      const [own, other] = [a, b].map((points) => points.map((point) => (point.x * x + point.y * y) / Math.hypot(x, y)));
      return !(Math.min(Math.max(...own), Math.max(...other)) - Math.max(Math.min(...own), Math.min(...other)) > 1);
    });

  const quoted = ({ text }) => `“${text.trim().slice(0, 40)}”`;
  const faults = words.filter(isCutOff).map((word) => `${quoted(word)} is cut off`);
  words.forEach((a, index) => {
    for (const b of words.slice(0, index)) {
      const overlap = !isApart(a.corners, b.corners) && !isApart(b.corners, a.corners);
      if (overlap && !a.element.closest(".katex")?.contains(b.element)) faults.push(`${quoted(a)} overlaps ${quoted(b)}`);
    }
  });
  return [...new Set(faults)];
}
