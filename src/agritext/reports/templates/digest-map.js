// The map. Returns a function that highlights the given papers.

function startMap(frame, papers, themes, onChoose) {
  const MARGIN = 18;
  const REACH = 12;
  const canvas = frame.querySelector("canvas");
  const tip = frame.querySelector("#tip");
  const placed = papers.filter((paper) => paper.place);
  const radius = Math.max(1.4, Math.min(7, 90 / Math.sqrt(placed.length)));
  let highlighted = new Set(placed);
  let width, height;

  const at = ([x, y]) => [MARGIN + x * (width - 2 * MARGIN), MARGIN + y * (height - 2 * MARGIN)];
  const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

  function draw() {
    ({ clientWidth: width, clientHeight: height } = frame);
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    for (const paper of placed) {
      pen.globalAlpha = highlighted.has(paper) ? 0.8 : 0.1;
      pen.fillStyle = themes.get(paper.themes[0]).colour;
      pen.beginPath();
      pen.arc(...at(paper.place), radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  // Larger themes come first, and a label that would cover one of theirs moves or is left out.
  function label() {
    const holder = frame.querySelector("#labels");
    const taken = [];
    holder.replaceChildren();
    for (const theme of themes.values()) {
      const own = placed.filter((paper) => paper.themes[0] === theme.id);
      const [x, y] = at([0, 1].map((axis) => median(own.map((paper) => paper.place[axis]))));
      const button = holder.appendChild(themeButton(theme, ""));
      const { offsetWidth: w, offsetHeight: h } = button;
      const left = Math.max(0, Math.min(width - w, x - w / 2));
      const isFree = (top) =>
        top >= 0 &&
        top + h <= height &&
        taken.every((box) => left > box.right || left + w < box.left || top > box.bottom || top + h < box.top);
      const above = own.length < 20 ? -h - radius : -h / 2; // a few dots must not be hidden
      const top = [above, -h, 0, radius, -1.5 * h].map((shift) => y + shift).find(isFree);
      if (top === undefined) {
        button.remove();
      } else {
        taken.push({ left, top, right: left + w, bottom: top + h });
        Object.assign(button.style, { left: left + "px", top: top + "px" });
      }
    }
  }

  function paperUnder(pointer) {
    let [nearest, least] = [null, REACH];
    for (const paper of placed) {
      const [x, y] = at(paper.place);
      const distance = Math.hypot(x - pointer.offsetX, y - pointer.offsetY);
      if (distance < least) [nearest, least] = [paper, distance];
    }
    return nearest;
  }

  canvas.onmousemove = (event) => {
    const paper = paperUnder(event);
    tip.hidden = !paper;
    tip.textContent = paper?.title ?? "";
    canvas.style.cursor = paper ? "pointer" : "";
  };
  canvas.onmouseleave = () => (tip.hidden = true);
  canvas.onclick = (event) => {
    const paper = paperUnder(event);
    if (paper) onChoose(paper);
  };
  new ResizeObserver(() => {
    draw();
    label();
  }).observe(frame);

  return (shown) => {
    highlighted = new Set(shown);
    draw();
  };
}
