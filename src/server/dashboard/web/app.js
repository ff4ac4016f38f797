// Starts the few scripts that the pages have. All else is plain links and forms.
import { drawCharts, updateCharts } from "./charts.js";
import { keepUpToDate } from "./live.js";
import { rememberGoal, showGoal } from "./slider.js";

// On a narrow screen a row is shown as a block without the table's headings, so each cell needs its own.
function labelCells() {
  for (const table of document.querySelectorAll("table.stack")) {
    const headings = [...table.querySelectorAll("th")].map((heading) => heading.textContent || "");
    for (const cell of table.querySelectorAll("td")) cell.dataset.label = headings[cell.cellIndex];
  }
}

function prepare() {
  labelCells();
  showGoal();
  drawCharts();
}

keepUpToDate(prepare);
prepare();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCharts);

document.addEventListener("input", (event) => {
  if (!(event.target instanceof Element && event.target.id === "goal")) return;
  showGoal();
  rememberGoal();
  updateCharts();
});

// After Back, a browser may show what was chosen in a menu beside the figures from before that choice.
addEventListener("pageshow", (event) => {
  if (event.persisted) for (const form of document.forms) form.reset();
});

// The server never sees the anchor of an address, but a browser passes it on through the redirect after signing in.
for (const form of document.querySelectorAll("form[action='/sign-in']")) form.setAttribute("action", `/sign-in${location.hash}`);
