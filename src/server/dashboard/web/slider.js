// Works the slider of the Simulate page. The table holds every goal's figures, and the slider picks a row.

// The number of the chosen row, or -1 on a page without a slider.
export function chosenGoal() {
  const slider = document.querySelector("input#goal");
  return slider instanceof HTMLInputElement ? slider.valueAsNumber : -1;
}

function chosenCells() {
  return [...document.querySelectorAll("#goals tbody tr")[chosenGoal()].children].map((cell) => cell.textContent || "");
}

export function showGoal() {
  const slider = document.querySelector("input#goal");
  if (!slider) return;
  const cells = chosenCells();
  document.querySelectorAll("#goals tbody tr").forEach((row, n) => row.setAttribute("aria-current", String(n === chosenGoal())));
  document.querySelectorAll("#misses ul").forEach((list, n) => list.toggleAttribute("hidden", n !== chosenGoal()));
  for (const place of document.querySelectorAll("[data-shows]")) {
    place.textContent = cells[Number(place.getAttribute("data-shows"))];
  }
  slider.setAttribute("aria-valuetext", `${cells[0]} confidence`);
}

// Puts the goal into the address, so that Back and a reload find the slider where it was.
export function rememberGoal() {
  const address = new URL(location.href);
  address.searchParams.set("goal", String(parseFloat(chosenCells()[0])));
  history.replaceState(null, "", address.href);
}
