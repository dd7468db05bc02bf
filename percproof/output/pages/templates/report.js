"use strict";
// Explanations are popovers, which open without this script. It gives each an address, and adds the filter.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const isNarrow = matchMedia("(max-width: 48rem)"); // there an explanation lies over the notes, and not beside them

function applyFilter() {
  const chosen = all('.filter [aria-pressed="true"]').map((button) => button.value);
  const isWanted = (mark) => chosen.some((verdict) => mark.classList.contains(verdict));
  const show = (element, wanted) => element.classList.toggle("filtered-out", chosen.length > 0 && !wanted);
  for (const mark of all(".mark")) show(mark, isWanted(mark));
  for (const reason of all(".reason")) show(reason, chosen.includes(reason.dataset.standing));
  const note = document.querySelector(".filter-note");
  note.hidden = chosen.length === 0;
  note.querySelector("b").textContent = chosen.join(", ");
  for (const aside of all(".passage aside, .passage figure")) show(aside, false);
  // From the end, so that a heading is kept when something under it is.
  let sectionIsWanted = false;
  let cellIsWanted = false;
  for (const part of all(".passage, .cell").reverse()) {
    const wanted = all(".mark", part).some(isWanted);
    sectionIsWanted ||= wanted;
    cellIsWanted ||= wanted;
    if (part.matches(".cell")) {
      show(part, cellIsWanted);
      cellIsWanted = false;
    } else if (part.matches(".heading")) {
      show(part, sectionIsWanted);
      sectionIsWanted = false;
    } else show(part, wanted);
  }
}

for (const button of all(".filter button")) {
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") === "false");
    applyFilter();
    document.getElementById("notes").scrollIntoView();
  });
}

function reveal(element) {
  if (element.closest(".filtered-out")) {
    for (const button of all(".filter button")) button.setAttribute("aria-pressed", false);
    applyFilter();
  }
  element.scrollIntoView();
}

const addressed = () => document.getElementById(location.hash.slice(1));
const stepOf = (explanation) => document.getElementById(explanation.id.replace("why-", ""));
let shown = null;
let opener = null;

function showExplanation(explanation) {
  if (explanation === shown) return;
  // The text is set anew beside an explanation, and what the reader looks at should stay where it is.
  const landmark = opener?.getBoundingClientRect().top > 0 && opener.getBoundingClientRect().top < innerHeight ? opener : null;
  const top = landmark?.getBoundingClientRect().top;
  shown?.hidePopover();
  if (shown) stepOf(shown).classList.remove("open");
  shown = explanation;
  if (shown) stepOf(shown).classList.add("open");
  coverNotes();
  if (shown) shown.showPopover({ source: opener ?? undefined });
  else opener?.focus({ preventScroll: true });
  if (landmark) scrollBy(0, landmark.getBoundingClientRect().top - top);
}

function coverNotes() {
  for (const part of all("body > header, main")) part.inert = shown !== null && isNarrow.matches;
}

function close() {
  history.replaceState("spare", "", location.href.split("#")[0]);
  showExplanation(null);
}

// Back closes an explanation, or returns to the one that led to it.
function open(button) {
  const isInside = button.closest(".explanation");
  const replaces = history.state === "spare" || (history.state === "explanation" && !isInside);
  history[replaces ? "replaceState" : "pushState"]("explanation", "", `#${button.popoverTargetElement.id}`);
  if (!isInside) opener = button;
  showExplanation(button.popoverTargetElement);
}

function followAddress(event) {
  const target = addressed();
  const isExplanation = target?.matches(".explanation");
  const isOurs = event.type === "popstate" && history.state === "explanation";
  if (target && !isOurs) opener = isExplanation ? stepOf(target) : null;
  showExplanation(isExplanation ? target : null);
  if (isExplanation ? !isOurs : target?.closest(".filtered-out")) reveal(isExplanation ? stepOf(target) : target);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[popovertarget]");
  const link = event.target.closest('a[href^="#"]');
  if (button) {
    event.preventDefault();
    if (button.popoverTargetElement === shown) close();
    else open(button);
  } else if (link) {
    // Before the browser scrolls: the place must not be hidden, or move afterwards.
    showExplanation(null);
    reveal(document.getElementById(link.hash.slice(1)));
  } else if (shown && isNarrow.matches && !shown.contains(event.target)) close();
});
document.addEventListener("keydown", (event) => event.key === "Escape" && shown && close());
isNarrow.addEventListener("change", coverNotes);
for (const name of ["load", "popstate"]) addEventListener(name, followAddress);

// What is cut off says so, and can be scrolled from the keyboard. Its width lets it be shrunk for print.
const SCROLLERS = ".display, .statement, .text, .text pre, .text table, dd";

function cue(elements) {
  const measured = elements.map((one) => [one, one.scrollWidth - one.clientWidth, one.scrollLeft]);
  for (const [one, hidden, left] of measured) {
    const isCut = hidden > 4 && getComputedStyle(one).overflowX === "auto";
    if (isCut) {
      one.dataset.cut = left < 4 ? "right" : left > hidden - 4 ? "left" : "both";
      one.tabIndex = 0;
      one.style.setProperty("--ems", one.scrollWidth / parseFloat(getComputedStyle(one).fontSize));
    } else if (one.dataset.cut) for (const name of ["data-cut", "tabindex"]) one.removeAttribute(name);
  }
}

const sizes = new ResizeObserver((entries) => requestAnimationFrame(() => cue(entries.map((entry) => entry.target))));
document.fonts.ready.then(() => all(SCROLLERS).forEach((element) => sizes.observe(element)));
document.addEventListener("scroll", (event) => event.target.dataset?.cut && cue([event.target]), true);

for (const row of all(".diagram li")) {
  const light = () => {
    for (const edge of all(`.edge[data-ends~="${row.dataset.step}"]`, row.closest(".diagram"))) {
      edge.classList.toggle("lit", row.matches(":hover, :focus-within"));
    }
  };
  for (const name of ["pointerenter", "pointerleave", "focusin", "focusout"]) row.addEventListener(name, light);
}
