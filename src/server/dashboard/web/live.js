// Keeps a page up to date while it shows work in progress. Only what has changed is replaced, so the focus, typed text
// and whatever the visitor has opened stay as they are.

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 10000;

/**
 * @param {Element} shown
 * @param {Element} before
 * @param {Element} after
 */
function updateAttributes(shown, before, after) {
  for (const name of new Set([...before.getAttributeNames(), ...after.getAttributeNames()])) {
    const value = after.getAttribute(name);
    if (value === null) shown.removeAttribute(name);
    else if (value !== before.getAttribute(name)) shown.setAttribute(name, value);
  }
}

/** @param {Element} element */
function kindOf(element) {
  return `${element.tagName}#${element.id}.${element.className}`;
}

/**
 * The element must not be replaced if the visitor is in it, has opened something in it, or has scrolled it.
 * @param {Element} element
 */
function isInUse(element) {
  const parts = [element, ...element.querySelectorAll("details, .scroll, pre")];
  return (
    element.contains(document.activeElement) ||
    parts.some((part) => part.matches("details") || part.scrollTop > 0 || part.scrollLeft > 0)
  );
}

/**
 * Makes `shown` look like `after`. `before` is what the server last sent for it, without the changes of our scripts.
 * @param {Element} shown
 * @param {Element} before
 * @param {Element} after
 */
function update(shown, before, after) {
  updateAttributes(shown, before, after);
  const unused = [...shown.children].map((element, n) => ({ element, sent: before.children[n] }));
  /** @param {(old: {element: Element, sent: Element}) => boolean} fits */
  const take = (fits) => {
    const place = unused.findIndex(fits);
    return place < 0 ? undefined : unused.splice(place, 1)[0];
  };
  const fresh = [...after.childNodes];
  const unchanged = fresh.map((node) => take((old) => node.isEqualNode(old.sent)));
  const wanted = fresh.map((node, n) => {
    const same = unchanged[n];
    if (same) return same.element;
    if (!(node instanceof Element)) return node.cloneNode();
    const old = take(({ element, sent }) => kindOf(sent) === kindOf(node) && isInUse(element));
    if (!old) return node.cloneNode(true);
    update(old.element, old.sent, node);
    return old.element;
  });
  const kept = new Set(wanted);
  for (const node of [...shown.childNodes]) if (!kept.has(node)) node.remove();
  wanted.forEach((node, n) => {
    if (shown.childNodes[n] !== node) shown.insertBefore(node, shown.childNodes[n] || null);
  });
}

/** @param {Document} page */
function showTitleOf(page) {
  document.title = page.title;
}

// Gives null if the server cannot be reached, or is in trouble.
async function fetchPage() {
  try {
    const answer = await fetch(location.href);
    return answer.status < 500 ? new DOMParser().parseFromString(await answer.text(), "text/html") : null;
  } catch {
    return null;
  }
}

/**
 * Call this before any script has changed the page.
 * @param {() => void} changed Is called after each change.
 */
export async function keepUpToDate(changed) {
  const main = /** @type {Element} */ (document.querySelector("main"));
  let sent = /** @type {Element} */ (main.cloneNode(true));
  for (let pause = FIRST_PAUSE_MS; main.hasAttribute("data-live"); pause = Math.min(pause * 1.2, LONGEST_PAUSE_MS)) {
    await new Promise((wake) => setTimeout(wake, pause));
    const page = document.hidden ? null : await fetchPage();
    const fresh = page && page.querySelector("main");
    if (!page || !fresh || fresh.isEqualNode(sent)) continue;
    update(main, sent, fresh);
    showTitleOf(page);
    sent = fresh;
    changed();
  }
}
