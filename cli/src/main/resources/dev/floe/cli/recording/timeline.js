// Draws the waits and pauses that Timeline.java puts into the page. Recorded text is only ever set as text.
"use strict";

const COLOURS = {
  "late-sender": "#3b82c4",
  "late-receiver": "#2aa198",
  "late-member": "#8463c9",
  "no-progress": "#b58900",
  "awaiting-client": "#9aa3ad",
  "back-pressure": "#d0509b",
  "transfer": "#5a9e3a",
  "gc-pause": "#e07b28",
  "safepoint": "#a8703c",
  "freeze": "#6fc3df",
  "peer-failed": "#8b1e1e",
  "unfinished": "#dc3b35",
};
const AXIS_HEIGHT = 22;
const MAX_HEIGHT = 440;
const SHORTEST_VIEW = 100;
const DRAG_PIXELS = 4;
const UNITS = [[1e9, "s"], [1e6, "ms"], [1e3, "us"], [1, "ns"]];

const element = (id) => document.getElementById(id);

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Gives a time with enough digits to tell it from one that is `step` away. */
function formatTime(nanos, step) {
  if (nanos === 0) return "0";
  const [size, unit] = UNITS.find(([size]) => Math.abs(nanos) >= size) ?? UNITS.at(-1);
  const digits = Math.min(Math.log10(size), Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9)));
  return `${(nanos / size).toFixed(digits)} ${unit}`;
}

/** Spans that overlap, as those of several threads do, go into separate rows. */
function pack(spans) {
  const rows = [];
  for (const span of spans.sort((one, other) => one.start - other.start)) {
    const free = rows.find((row) => row.at(-1).start + row.at(-1).nanos <= span.start);
    if (free) free.push(span);
    else rows.push([span]);
  }
  return rows;
}

function rowsOf(lane) {
  const waits = pack(lane.waits);
  return [
    ...(waits.length ? waits : [[]]).map((spans, index) => ({ spans, label: index ? "" : lane.name, isFirst: !index })),
    ...pack(lane.pauses).map((spans) => ({ spans, label: "JVM paused", isPause: true })),
  ];
}

class Timeline {
  constructor(data) {
    this.rows = data.lanes.flatMap(rowsOf);
    this.waits = data.lanes.flatMap((lane) => lane.waits);
    // The room on the right shows what was unfinished at the very end.
    this.end = Math.max(SHORTEST_VIEW, data.nanos * 1.02);
    this.rowHeight = Math.max(6, Math.min(22, Math.floor(MAX_HEIGHT / this.rows.length)));
    this.canvas = element("timeline-canvas");
    this.scroller = element("timeline-scroller");
    this.pen = this.canvas.getContext("2d");
    this.from = 0;
    this.to = this.end;
    this.drag = null;
    this.height = AXIS_HEIGHT + Math.min(MAX_HEIGHT, this.rowHeight * this.rows.length);
    this.scroller.style.height = this.canvas.style.height = `${this.height}px`;
    this.canvas.parentElement.style.height = `${AXIS_HEIGHT + this.rowHeight * this.rows.length}px`;
    this.listCauses();
    this.listen();
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  listCauses() {
    const causes = new Set(this.rows.flatMap((row) => row.spans.map((span) => span.cause)));
    for (const cause of Object.keys(COLOURS).filter((known) => causes.has(known))) {
      const key = element("timeline-legend").appendChild(document.createElement("span"));
      key.textContent = cause;
      key.style.borderColor = COLOURS[cause];
    }
  }

  listen() {
    const canvas = this.canvas;
    const actions = {
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      "ArrowLeft": () => this.pan(-0.25),
      "ArrowRight": () => this.pan(0.25),
      "0": () => this.show(0, this.end),
    };
    for (const button of document.querySelectorAll("#timeline button")) button.onclick = actions[button.value];
    canvas.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
      event.preventDefault();
      actions[event.key]();
    };
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      this.drag = { from: event.offsetX, to: event.offsetX };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!this.drag) return this.describe(this.spanAt(event));
      this.drag.to = event.offsetX;
      this.draw();
    };
    canvas.onpointerup = (event) => this.release(event);
    canvas.onpointercancel = () => (this.drag = null);
    canvas.ondblclick = (event) => {
      const span = this.spanAt(event);
      if (span) this.show(span.start - span.nanos / 4, span.start + span.nanos * 1.25);
    };
    this.scroller.onscroll = () => this.draw();
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.draw();
  }

  // The plain wheel is left to scroll the page. A pinch comes as the wheel with Ctrl.
  wheel(event) {
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!event.ctrlKey && !event.metaKey && !sideways) return;
    event.preventDefault();
    if (sideways) this.pan((event.deltaX || event.deltaY) / this.plotWidth);
    else this.zoom(Math.exp(Math.max(-1, Math.min(1, event.deltaY / 200))), this.timeAt(event.offsetX));
  }

  release(event) {
    if (!this.drag) return;
    const [left, right] = [this.drag.from, event.offsetX].sort((one, other) => one - other);
    this.drag = null;
    if (right - left >= DRAG_PIXELS) return this.show(this.timeAt(left), this.timeAt(right));
    this.describe(this.spanAt(event));
    this.draw();
  }

  zoom(factor, around = (this.from + this.to) / 2) {
    this.show(around - (around - this.from) * factor, around + (this.to - around) * factor);
  }

  pan(part) {
    const shift = part * (this.to - this.from);
    this.show(this.from + shift, this.to + shift);
  }

  show(from, to) {
    const length = Math.min(this.end, Math.max(SHORTEST_VIEW, to - from));
    this.from = Math.max(0, Math.min(this.end - length, (from + to - length) / 2));
    this.to = this.from + length;
    this.draw();
  }

  xOf(time) {
    return this.left + ((time - this.from) * this.plotWidth) / (this.to - this.from);
  }

  timeAt(x) {
    return this.from + Math.max(0, Math.min(1, (x - this.left) / this.plotWidth)) * (this.to - this.from);
  }

  /** The span under the pointer, or else the longest within two pixels. An unfinished one is drawn on top. */
  spanAt({ offsetX: x, offsetY: y }) {
    if (y < AXIS_HEIGHT || x < this.left) return undefined;
    const spans = this.rows[Math.floor((y - AXIS_HEIGHT + this.scroller.scrollTop) / this.rowHeight)]?.spans ?? [];
    const near = (pixels) =>
      spans.filter((span) => this.xOf(span.start) <= x + pixels && this.xOf(span.start) + this.widthOf(span) >= x - pixels);
    const under = near(0).findLast((span) => this.widthOf(span) >= 2);
    return under ?? near(2).sort((one, other) => other.nanos - one.nanos)[0];
  }

  /** What is unfinished may have no known length, and must still show. */
  widthOf(span) {
    return Math.max(span.cause === "unfinished" ? 5 : 0, (span.nanos * this.plotWidth) / (this.to - this.from));
  }

  // The words stay when the pointer leaves, so that they can be copied.
  describe(span) {
    if (span) element("timeline-detail").textContent = span.lines.join("\n");
  }

  draw() {
    const { canvas, pen } = this;
    const width = canvas.clientWidth;
    canvas.width = width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";
    this.ink = getComputedStyle(canvas).color;
    const longest = this.rows.reduce((most, row) => (row.label.length > most.length ? row.label : most), "");
    this.left = Math.round(Math.min(width / 3, pen.measureText(longest).width + 16));
    this.plotWidth = Math.max(1, width - this.left);
    this.drawRows(width);
    this.drawAxis(width);
    if (this.drag) this.fill(this.ink, 0.15, this.drag.from, 0, this.drag.to - this.drag.from, this.height);
    const inView = this.waits.filter((wait) => wait.start <= this.to && wait.start + wait.nanos >= this.from);
    const time = (nanos) => formatTime(nanos, (this.to - this.from) / 50);
    element("timeline-status").textContent =
      `${time(this.from)} to ${time(this.to)}: ${inView.length} of ${this.waits.length} waits`;
  }

  fill(colour, opacity, x, y, width, height) {
    this.pen.fillStyle = colour;
    this.pen.globalAlpha = opacity;
    this.pen.fillRect(x, y, width, height);
  }

  write(text, align, opacity, x, y, maxWidth) {
    Object.assign(this.pen, { fillStyle: this.ink, globalAlpha: opacity, textAlign: align });
    this.pen.fillText(text, x, y, maxWidth);
  }

  drawRows(width) {
    let labelled = -Infinity;
    this.rows.forEach((row, index) => {
      const y = AXIS_HEIGHT + index * this.rowHeight - this.scroller.scrollTop;
      if (y + this.rowHeight < AXIS_HEIGHT || y > this.height) return;
      if (row.isFirst && this.rowHeight >= 12) this.fill(this.ink, 0.12, 0, y, width, 1);
      if (row.label && y - labelled >= 12 && (row.isFirst || this.rowHeight >= 12)) {
        this.write(row.label, "right", row.isPause ? 0.6 : 1, this.left - 8, y + this.rowHeight / 2, this.left - 10);
        labelled = y;
      }
      const margin = this.rowHeight >= 12 ? 3 : 1;
      this.drawSpans(row.spans, y + margin, this.rowHeight - 2 * margin + 1, width);
    });
  }

  // Spans below a pixel share one column, which is darker the more of it they fill.
  drawSpans(spans, y, height, width) {
    const columns = new Map();
    for (const span of spans) {
      const left = Math.max(this.left, this.xOf(span.start));
      const right = Math.min(width, this.xOf(span.start) + this.widthOf(span));
      if (right < left) continue;
      if (right - left >= 1) {
        const gap = right - left > 4 ? 1 : 0;
        this.fill(COLOURS[span.cause], 1, left, y, right - left - gap, height);
        continue;
      }
      const column = columns.get(Math.floor(left)) ?? { filled: 0, longest: span };
      column.filled += right - left;
      if (span.nanos > column.longest.nanos) column.longest = span;
      columns.set(Math.floor(left), column);
    }
    for (const [x, { filled, longest }] of columns)
      this.fill(COLOURS[longest.cause], Math.min(1, 0.25 + 0.75 * filled), x, y, 1, height);
  }

  drawAxis(width) {
    this.pen.clearRect(0, 0, width, AXIS_HEIGHT);
    const least = Math.max(1, ((this.to - this.from) * 100) / this.plotWidth);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= least);
    for (let time = Math.ceil(this.from / step) * step; time <= this.to; time += step) {
      this.fill(this.ink, 0.15, Math.round(this.xOf(time)), 4, 1, this.height);
      const label = formatTime(time, step);
      const x = this.xOf(time) + 4;
      if (x + this.pen.measureText(label).width <= width) this.write(label, "left", 0.7, x, AXIS_HEIGHT / 2);
    }
  }
}

unpack(element("timeline").dataset.spans).then((data) => new Timeline(data));
