// The report of a diff or a check: search, filters, and the list of causes that pass them.
/* global element, pageData, main, SEVERITIES, groupBy, counted, formatNumber, paged, searchBox,
   readAddress, writeAddress, textsOf, readCause, spellCause, linkToFinding, drawCause */

const CAUSES_PER_PAGE = 40;
const MOST_OPEN_GROUPS = 3;
const WIDEST_CAUSES = 6;
const FEWEST_CAUSES_TO_RANK = 12;
const SEARCHED = ["member", "kind", "before", "after", "place", "hint", "accepted", "id"];
const SECTIONS = {...SEVERITIES, accepted: "Accepted", private: "Private"};

const causes = pageData.causes.map(readCause);
const findings = causes.flatMap((cause) => cause.changes);
for (const cause of causes) {
  for (const change of cause.changes) change.section = cause.standing || change.severity;
}

// The page of a stack has the causes of one package after those of another.
const packages = (pageData.packages || []).map(([row, count]) => {
  const [key, name, title] = textsOf(pageData, row);
  return {key, name, title, count};
});
packages.flatMap((owner) => Array(owner.count).fill(owner))
  .forEach((owner, index) => causes[index].owner = owner);
const owners = element("select",
  {"id": "package", "aria-label": "Package", "onchange": filterChanged},
  element("option", {value: ""}, "All packages"),
  packages.map(({key, name}) => element("option", {value: key}, name)));

const query = searchBox("Search the changes", "Search names, declarations, files",
  filterChanged);
const kinds = element("select", {"id": "kind", "aria-label": "Kind", "onchange": filterChanged},
  element("option", {value: ""}, "All kinds"),
  [...groupBy(findings, (change) => change.kind)]
    .sort(([, left], [, right]) => right.length - left.length)
    .map(([kind, {length}]) =>
      element("option", {value: kind}, `${kind} (${formatNumber(length)})`)));
const bySection = groupBy(findings, (change) => change.section);
const chips = Object.keys(SECTIONS).filter((section) => bySection.has(section)).map(drawChip);
const tally = element("p.tally", {id: "tally", role: "status"});
const list = element("section", {"id": "causes", "aria-label": "Causes"});

const isPressed = (chip) => chip.getAttribute("aria-pressed") === "true";
const chosenSections = () => chips.filter(isPressed).map((chip) => chip.value);

function drawChip(section) {
  const toggle = () => {
    chip.setAttribute("aria-pressed", !isPressed(chip));
    filterChanged();
  };
  const chip = element(`button.chip.${section}`, {value: section, onclick: toggle},
    SECTIONS[section]);
  return chip;
}

// Members are also found as users spell them: "type.field" and "function(parameter)".
function searchTextOf(change) {
  const {name, member, affects} = change;
  if (!change.searchText) {
    const spellings = member ? [`${name}.${member}`, `${name}::${member}`,
      `${name.replace(/\.__init__$/, "")}(${member})`] : [name];
    const texts = [...spellings, ...SEARCHED.map((key) => change[key]), ...affects];
    change.searchText = texts.join("\n").toLowerCase();
  }
  return change.searchText;
}

function passingCauses() {
  const words = query.value.toLowerCase().split(/\s+/).filter(Boolean);
  const sections = chosenSections();
  const kind = kinds.value;
  const passes = (change) => (!kind || change.kind === kind) &&
    (!sections.length || sections.includes(change.section)) &&
    words.every((word) => searchTextOf(change).includes(word));
  const passing = causes.filter(({owner}) => !owners.value || owner.key === owners.value)
    .map((cause) => ({...cause, changes: cause.changes.filter(passes)}))
    .filter((cause) => cause.changes.length);
  // What has the words in its name comes before what only mentions them.
  const isNamed = (cause) => cause.changes.some(({name, member}) =>
    words.every((word) => `${name}.${member || ""}`.toLowerCase().includes(word)));
  return [...passing.filter(isNamed), ...passing.filter((cause) => !isNamed(cause))];
}

function showCauses(target) {
  const passing = passingCauses();
  const count = passing.reduce((sum, cause) => sum + cause.changes.length, 0);
  const whole = count < findings.length ? `${formatNumber(count)} of ` : "";
  tally.textContent = count ?
    `${whole}${counted(findings.length, "change")}, in ${counted(passing.length, "cause")}` :
    "No change matches.";
  const isOpen = (cause) => passing.length <= MOST_OPEN_GROUPS || cause.changes.length === 1 ||
    !cause.isGroup;
  const drawOwner = ({owner}, previous) => owner && (!previous || previous.owner !== owner) &&
    element("h3.owner", owner.title);
  list.replaceChildren(paged(passing, CAUSES_PER_PAGE,
    (page) => page.map((cause, index) =>
      [drawOwner(cause, page[index - 1]), drawCause(cause, isOpen(cause), target)]),
    passing.findIndex((cause) => cause.changes.includes(target))));
}

function filterChanged() {
  writeAddress({q: query.value, kind: kinds.value, show: chosenSections().join(","),
    package: owners.value});
  showCauses();
  if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
}

function followAddress() {
  const address = readAddress();
  const sections = (address.get("show") || "").split(",");
  query.value = address.get("q") || "";
  kinds.value = address.get("kind") || "";
  kinds.selectedIndex = Math.max(kinds.selectedIndex, 0);
  owners.value = address.get("package") || "";
  owners.selectedIndex = Math.max(owners.selectedIndex, 0);
  for (const chip of chips) chip.setAttribute("aria-pressed", sections.includes(chip.value));
  const id = address.get("finding");
  const target = findings.find((change) => change.id === id);
  showCauses(target);
  if (id && !target) tally.prepend("The linked finding is not in this report. ");
  if (owners.value) list.scrollIntoView();
  if (!target) return;
  const label = list.querySelector(`[data-id="${target.id}"]`);
  label.closest(".row").classList.add("target");
  label.scrollIntoView({block: "center"});
  label.focus({preventScroll: true});
}

// Groups come last among their severity, so those that reach furthest get a place up here.
function drawWidest() {
  const widest = causes.filter(({severity, standing, changes}) =>
    !standing && severity.endsWith("break") && changes.length > 2)
    .sort((left, right) => right.changes.length - left.changes.length).slice(0, WIDEST_CAUSES);
  const drawEntry = (cause) => element("li", element(`a.${cause.severity}`,
    {href: linkToFinding(cause.changes[0])},
    element("i", {style: {width: `${(100 * cause.changes.length) / widest[0].changes.length}%`}}),
    element("code", spellCause(cause), !cause.isGroup && `: ${cause.changes.length} changes`)));
  return causes.length >= FEWEST_CAUSES_TO_RANK && widest.length > 1 &&
    element("section.widest", element("h2", "Widest breaks"), element("ol", widest.map(drawEntry)));
}

if (causes.length) {
  const evidence = document.getElementById("evidence");
  if (evidence) {
    const overview = element("div.overview", drawWidest());
    evidence.replaceWith(overview);
    overview.prepend(evidence);
  }
  const filters = [packages.length && owners, kinds, element("div.chips", chips)];
  main.append(element("div.toolbar", {role: "search"}, query, filters), tally, list,
    element("p.tally", "Keys: / searches, j and k step through the causes, Enter folds one."));
  window.addEventListener("hashchange", followAddress);
  // A link to the address that is shown already gives no hashchange.
  main.addEventListener("click", ({target}) => {
    const link = target.closest("a[href^='#']");
    if (link && link.hash === location.hash) followAddress();
  });
  followAddress();
}
