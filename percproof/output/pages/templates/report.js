"use strict";
// Explanations are popovers, which the browser opens and closes by itself. This adds the filter, and a few comforts.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function applyFilter() {
  const chosen = all('.filter [aria-pressed="true"]').map((button) => button.value);
  const isWanted = (mark) => chosen.some((verdict) => mark.classList.contains(verdict));
  const show = (element, wanted) => element.classList.toggle("filtered-out", chosen.length > 0 && !wanted);
  for (const mark of all(".mark")) show(mark, isWanted(mark));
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

// A link into the notes must not land under an explanation, or on a step that the filter hides.
for (const link of all('a[href^="#step-"]')) {
  link.addEventListener("click", () => {
    for (const open of all(":popover-open")) open.hidePopover();
    if (!document.querySelector(link.hash).closest(".filtered-out")) return;
    for (const button of all(".filter button")) button.setAttribute("aria-pressed", false);
    applyFilter();
  });
}

// One explanation takes the place of another, where the browser would stack them.
for (const link of all(".explanation .link")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    link.closest(".explanation").hidePopover();
    link.popoverTargetElement.showPopover();
  });
}

for (const explanation of all(".explanation")) {
  explanation.addEventListener("toggle", (event) => {
    document.getElementById(explanation.id.replace("why-", "")).classList.toggle("open", event.newState === "open");
  });
}

for (const row of all(".diagram li")) {
  const light = () => {
    for (const edge of all(`.edge[data-ends~="${row.dataset.step}"]`, row.closest(".diagram"))) {
      edge.classList.toggle("lit", row.matches(":hover, :focus-within"));
      if (edge.matches(".lit")) edge.parentNode.querySelector("g").before(edge);
    }
  };
  for (const name of ["pointerenter", "pointerleave", "focusin", "focusout"]) row.addEventListener(name, light);
}
