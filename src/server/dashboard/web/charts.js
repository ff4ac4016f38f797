// Draws the charts that a page describes.
import { chosenGoal } from "./slider.js";

/**
 * @typedef {{label: string, tone: string, values: unknown[]}} Series
 * @typedef {{kind: "bar" | "line" | "curve", x: string, y: string, labels: string[] | null, series: Series[]}} Plot
 */

/** @type {any} */
const Chart = Reflect.get(window, "Chart");

/** @param {string} name */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * @param {Plot} plot
 * @param {Series} series
 * @param {number} index
 */
function dataset(plot, series, index) {
  const goals = plot.kind === "curve" && index === 0;
  /** @param {{dataIndex: number}} point */
  const radius = (point) => (point.dataIndex === chosenGoal() ? 9 : 3);
  return {
    label: series.label,
    data: series.values,
    borderColor: colour(series.tone),
    backgroundColor: colour(series.tone),
    borderWidth: plot.kind === "bar" ? 0 : 2,
    pointRadius: goals ? radius : Number(plot.kind === "line") * 2,
    pointHitRadius: 6,
    maxBarThickness: 36,
    minBarLength: series.values.includes(null) ? 3 : 0,
    showLine: !goals,
    spanGaps: false,
    clip: 10,
  };
}

/** @param {HTMLCanvasElement} canvas */
function draw(canvas) {
  /** @type {Plot} */
  const plot = JSON.parse(canvas.dataset.chart || "");
  const curve = plot.kind === "curve";
  /** @param {string} text */
  const axis = (text) => ({
    title: { display: true, text },
    stacked: plot.kind === "bar",
    grid: { color: colour("line") },
    ...(curve ? { min: 0, max: 100 } : {}),
  });
  Chart.defaults.color = colour("soft");
  Chart.defaults.font.family = "system-ui, sans-serif";
  return new Chart(canvas, {
    type: curve ? "scatter" : plot.kind,
    data: { labels: plot.labels || [], datasets: plot.series.map((series, index) => dataset(plot, series, index)) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: curve ? "nearest" : "index", intersect: false },
      scales: {
        x: { ...axis(plot.x), grid: { display: curve, color: colour("line") }, ticks: { maxRotation: 0, autoSkipPadding: 24 } },
        y: { ...axis(plot.y), beginAtZero: true },
      },
      plugins: { legend: { display: plot.series.length > 1, align: "end", labels: { boxWidth: 12 } } },
    },
  });
}

export function drawCharts() {
  for (const chart of Object.values(Chart.instances)) chart.destroy();
  for (const canvas of document.querySelectorAll("canvas")) draw(canvas);
}

export function updateCharts() {
  for (const chart of Object.values(Chart.instances)) chart.update();
}
