// Draws the charts that a page describes, and works the slider. All else is plain links and forms.
"use strict";

/**
 * @typedef {{label: string, tone: string, values: unknown[]}} Series
 * @typedef {{kind: "bar" | "line" | "curve", x: string, y: string, labels: string[] | null, series: Series[]}} Plot
 */

/** @type {any} */
const Chart = Reflect.get(window, "Chart");
const slider = /** @type {HTMLInputElement | null} */ (document.querySelector("input#goal"));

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
  const radius = (point) => (slider && point.dataIndex === slider.valueAsNumber ? 9 : 3);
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
    spanGaps: true,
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
  const old = Chart.getChart(canvas);
  if (old) old.destroy();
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

function drawAll() {
  return [...document.querySelectorAll("canvas")].map(draw);
}

let charts = drawAll();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => (charts = drawAll()));

// The table holds every goal's figures, and the slider picks a row.
/** @param {HTMLInputElement} input */
function showGoal(input) {
  const rows = [...document.querySelectorAll("#goals tbody tr")];
  const cells = rows[input.valueAsNumber].children;
  for (const row of rows) row.removeAttribute("aria-current");
  rows[input.valueAsNumber].setAttribute("aria-current", "true");
  for (const place of document.querySelectorAll("[data-shows]")) {
    place.textContent = cells[Number(place.getAttribute("data-shows"))].textContent;
  }
  input.setAttribute("aria-valuetext", `${cells[0].textContent} confidence`);
  for (const chart of charts) chart.update();
}

if (slider) {
  slider.addEventListener("input", () => showGoal(slider));
  showGoal(slider);
}
