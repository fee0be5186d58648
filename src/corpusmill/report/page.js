"use strict";
// The page is complete without this script. It only hides, highlights and scrolls, and never writes markup.

const FIRST_SHOWN = 6;
const MORE_SHOWN = 30;

// Full-width letters match ordinary ones, and the length stays the same, so that a match can be highlighted.
const folded = (text) =>
  text.replace(/[A-Z\u00c0-\u052f\uff01-\uff5e]/g, (letter) => {
    const plain = letter.normalize("NFKC").toLowerCase();
    return plain.length === 1 ? plain : letter;
  });

function highlight(items, terms) {
  const ranges = [];
  for (const item of terms.length ? items : []) {
    const walker = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const text = folded(node.data);
      for (const term of terms) {
        for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + term.length)) {
          ranges.push(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + term.length }));
        }
      }
    }
  }
  const found = CSS.highlights && new Highlight();
  ranges.forEach((range) => found?.add(range));
  CSS.highlights?.set("found", found);
}

function setUpSearch(box) {
  const [input, count, more] = ["input", "output", "button.more"].map((part) => box.querySelector(part));
  const items = [...box.querySelectorAll("li.example")];
  const texts = new Map(items.map((item) => [item, folded(item.textContent)]));
  const reasons = [...document.querySelectorAll("button[data-reason]")];
  let reason = null;
  let limit = FIRST_SHOWN;

  function update(newLimit = FIRST_SHOWN) {
    limit = newLimit;
    const terms = folded(input.value).split(/\s+/).filter(Boolean);
    const matches = items.filter(
      (item) => (!reason || item.dataset.reason === reason) && terms.every((term) => texts.get(item).includes(term)),
    );
    const shown = matches.slice(0, limit);
    items.forEach((item) => (item.hidden = !shown.includes(item)));
    reasons.forEach((button) => button.setAttribute("aria-pressed", button.dataset.reason === reason));
    count.textContent = count.dataset.template.replace("#", matches.length);
    more.hidden = shown.length === matches.length;
    highlight(shown, terms);
    return shown;
  }

  input.addEventListener("input", () => update());
  more.addEventListener("click", () => {
    const firstNew = limit;
    update(limit + MORE_SHOWN)[firstNew].focus();
  });
  for (const button of reasons) {
    button.addEventListener("click", () => {
      reason = reason === button.dataset.reason ? null : button.dataset.reason;
      update();
      input.scrollIntoView({ block: "nearest" });
    });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== input && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      input.focus();
    } else if (event.key === "Escape") {
      input.value = "";
      reason = null;
      update();
    }
  });
  box.querySelector(".search").hidden = false;
  update();
}

function markPlace() {
  const links = [...document.querySelectorAll("nav a")];
  const passed = links.filter((link) => document.querySelector(link.hash).getBoundingClientRect().top < 120);
  links.forEach((link) => link.setAttribute("aria-current", link === passed.at(-1)));
}

document.querySelectorAll("#examples").forEach(setUpSearch);
addEventListener("scroll", markPlace, { passive: true });
markPlace();
