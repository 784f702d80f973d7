// A gene set's leading diseases as a dot plot: further right is less likely to be chance, and larger has more overlap.
import { figure, shape } from "./dom.js";

const DISEASES = 12;
const [WIDTH, LEFT, RIGHT, TOP, ROW] = [820, 350, 70, 12, 22];
const LONGEST_NAME = 50;
const SIGNIFICANT = 0.05;

function ticks(least, most) {
  const unit = 10 ** Math.floor(Math.log10((most - least) / 4));
  const step = [1, 2, 5, 10].map((factor) => factor * unit).find((one) => (most - least) / one <= 7);
  return Array.from({ length: 8 }, (_, at) => Number(((Math.ceil(least / step) + at) * step).toPrecision(6))).filter((tick) => tick <= most);
}

export function plot(ranking, onExplain) {
  const rows = ranking.slice(0, DISEASES);
  const isTested = rows[0].fdr != null;
  const strength = (rate) => -Math.log10(Math.max(rate, 1e-300));
  const value = (row) => (isTested ? strength(row.fdr) : row.score);
  const least = Math.min(0, ...rows.map(value));
  const most = Math.max(...rows.map(value), isTested ? 2 : 0) || -least / 20 || 1;
  const x = (one) => LEFT + ((one - least) / (most - least)) * (WIDTH - LEFT - RIGHT);
  const bottom = TOP + ROW * rows.length;
  const text = (content, attributes) => shape("text", { fill: "#26323c", ...attributes }, content);
  const largest = Math.max(1, ...rows.map((row) => row.overlap ?? 0));

  function dot(row, at) {
    const [y, radius] = [TOP + ROW * (at + 0.5), 3.5 + 5.5 * Math.sqrt((row.overlap ?? 0) / largest)];
    const name = row.name.length > LONGEST_NAME ? `${row.name.slice(0, LONGEST_NAME - 13).replace(/\S*$/, "")}…${row.name.slice(-12).replace(/^\S* /, " ")}` : row.name;
    return shape(
      "g", { class: "dot", onclick: () => onExplain(row) },
      shape("title", {}, `${row.name}: ${isTested ? `FDR ${figure(row.fdr)}` : `score ${figure(row.score)}`}`),
      text(name, { x: LEFT - 14, y: y + 4, "text-anchor": "end" }),
      shape("line", { x1: x(0), x2: x(value(row)), y1: y, y2: y, stroke: "#c5d0d8" }),
      shape("circle", { cx: x(value(row)), cy: y, r: radius, fill: isTested && row.fdr > SIGNIFICANT ? "#aab6c0" : "#0b6e75" }),
      "overlap" in row && text(`${row.overlap}/${row.size}`, { x: x(value(row)) + radius + 5, y: y + 4, "font-size": 10.5, fill: "#566471" }),
    );
  }

  const height = bottom + 44;
  const caption = isTested ? `−log₁₀ FDR; the dashed line is ${SIGNIFICANT}` : "Score";
  return shape(
    "svg", { viewBox: `0 0 ${WIDTH} ${height}`, width: WIDTH, height, "font-family": "system-ui, sans-serif", "font-size": 12, role: "img", "aria-label": `The leading diseases by ${caption}` },
    shape("rect", { width: "100%", height: "100%", fill: "#fff" }),
    ticks(least, most).map((tick) => [
      shape("line", { x1: x(tick), x2: x(tick), y1: TOP, y2: bottom + 4, stroke: "#edf1f4" }),
      text(tick, { x: x(tick), y: bottom + 17, "text-anchor": "middle" }),
    ]),
    isTested && shape("line", { x1: x(strength(SIGNIFICANT)), x2: x(strength(SIGNIFICANT)), y1: TOP, y2: bottom + 4, stroke: "#a4500f", "stroke-dasharray": "4 3" }),
    rows.map(dot),
    text(caption + ("overlap" in rows[0] ? "; labels are shared genes / all" : ""), { x: (LEFT + WIDTH - RIGHT) / 2, y: bottom + 36, "text-anchor": "middle", fill: "#566471" }),
  );
}
