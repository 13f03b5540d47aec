// What every page uses. Foreign text reaches the document through `element` alone, as text nodes.
/* exported pageData, main, SEVERITIES, textsOf, formatNumber, counted, groupBy, paged, foldable,
   searchBox, readAddress, writeAddress */
"use strict";

const pageData = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");

const SEVERITIES = {
  "abi-break": "ABI breaks",
  "api-break": "API breaks",
  "risk": "Risks",
  "compatible": "Compatible",
};

const textsOf = (data, row) => row.map((number) => data.strings[number]);
const formatNumber = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${formatNumber(number)} ${noun}${number === 1 ? "" : "s"}`;

// element("a.tag.risk", {href, onclick, style}, ...children). Children that are falsy are skipped.
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const hasAttributes = children[0] && children[0].constructor === Object;
  for (const [name, value] of Object.entries(hasAttributes ? children.shift() : {})) {
    if (name === "style") Object.assign(node.style, value);
    else if (name.startsWith("on")) node[name] = value;
    else if (value !== null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// For when the focused button goes or is disabled, which would send the keyboard back to the top.
function giveFocus(node) {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus({preventScroll: true});
}

// Draws `size` items at a time, which bounds the document however long the list is.
function paged(items, size, drawPage, indexToShow = 0) {
  const content = element("div");
  const position = element("span");
  let start = 0;
  const turn = (step) => () => {
    show(start + step);
    if (content.getBoundingClientRect().top < 0) content.scrollIntoView();
    giveFocus(content.querySelector("summary, a") || content);
  };
  const previous = element("button", {onclick: turn(-size)}, "Previous");
  const next = element("button.next", {onclick: turn(size)}, "Next");
  function show(index) {
    start = index - (index % size);
    const end = Math.min(start + size, items.length);
    content.replaceChildren(element("div", drawPage(items.slice(start, end))));
    const [from, to, total] = [start + 1, end, items.length].map(formatNumber);
    position.textContent = `${from} to ${to} of ${total}`;
    previous.disabled = start === 0;
    next.disabled = end === items.length;
  }
  show(Math.max(indexToShow, 0));
  const pager = items.length > size && element("div.pager", previous, position, next);
  return element("div.paged", content, pager);
}

// A <details> whose content is drawn when it first opens.
function foldable(selector, summary, drawContent, isOpen) {
  const node = element(`details${selector}`, element("summary", summary));
  const draw = () => node.open && node.children.length === 1 && node.append(drawContent());
  node.ontoggle = draw;
  node.open = Boolean(isOpen);
  draw();
  return node;
}

function searchBox(label, placeholder, onChange) {
  const input = element("input", {
    "id": "query", "type": "search", "aria-label": label, "aria-keyshortcuts": "/", placeholder,
    "autocomplete": "off", "autocapitalize": "off", "spellcheck": "false", "oninput": onChange,
  });
  input.onkeydown = (event) => {
    if (event.key === "Enter") moveFocus(1);
    else if (event.key === "Escape") input.value = "";
    else return;
    if (event.key === "Escape") onChange();
    event.preventDefault();
  };
  return input;
}

// The state of a page is kept after the "#", so that any view can be shared.
const readAddress = () => new URLSearchParams(location.hash.slice(1));

function writeAddress(state) {
  const address = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  history.replaceState(null, "", `#${address}`);
}

function moveFocus(step) {
  const cards = [...document.querySelectorAll(".card")];
  const current = cards.indexOf(document.activeElement.closest(".card"));
  const card = cards[current < 0 ? 0 : current + step];
  if (card) card.firstChild.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey)
    return;
  const query = document.getElementById("query");
  if (event.key === "/" && query) {
    query.focus();
    query.select();
  } else if (event.key === "j" || event.key === "k") {
    moveFocus(event.key === "j" ? 1 : -1);
  } else {
    return;
  }
  event.preventDefault();
});

function toggleTheme() {
  const style = document.documentElement.style;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark;
  style.colorScheme = isDark ? "light" : "dark";
}

document.querySelector("header").append(
  element("button", {id: "theme", onclick: toggleTheme}, "Light / dark"));
