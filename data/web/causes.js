// The card of one cause: the changes to one name, or like changes to many.
/* global element, pageData, textsOf, groupBy, formatNumber, foldable, paged, readChange,
   spellKinds, drawFindings, readLayout, drawLayout */
/* exported readCause, spellCause, linkToFinding, drawCause */

const CHANGES_PER_PAGE = 25;
const NAMES_IN_PREVIEW = 8;

const layoutRows = new Map(pageData.layouts.map(([[name], row]) => [pageData.strings[name], row]));

function readCause([head, isGroup, rows]) {
  const [severity, standing, place] = textsOf(pageData, head);
  const changes = rows.map((row) => readChange(pageData, row));
  return {severity, standing, place, isGroup, changes};
}

const linkToFinding = (change) => `#finding=${change.id}`;

function spellCause({isGroup, place, changes}) {
  const [{name, kind}] = changes;
  if (!isGroup) return name;
  return `${formatNumber(changes.length)} × ${kind}${place ? `: ${place}` : ""}`;
}

function drawName(changes, isMapOpen) {
  const row = layoutRows.get(changes[0].name);
  const drawMaps = () => drawLayout(readLayout(pageData, row));
  const findings = drawFindings(changes, linkToFinding);
  if (!row) return findings;
  return isMapOpen ? [drawMaps(), findings] : [findings, foldable(".more", "Byte map", drawMaps)];
}

function drawMembersOfGroup(changes) {
  return [...groupBy(changes, (change) => change.name)].map(([name, alike]) =>
    element("div.member", element("h3", element("code", name), element("small", alike[0].place)),
      drawName(alike, false)));
}

function drawSummary(cause) {
  const {severity, standing, isGroup, changes} = cause;
  const [first] = changes;
  const names = [...new Set(changes.slice(0, NAMES_IN_PREVIEW).map((change) => change.name))];
  const breaksBoth = changes.some((change) => change.breaks === "binary and source");
  return [
    element(`span.tag.${severity}`, severity),
    standing && element(`span.tag.${standing}`, standing),
    element("code.name", spellCause(cause)),
    !isGroup && element("span.kinds", spellKinds(changes)),
    breaksBoth && element("small", "binary and source"),
    !isGroup && element("small.place", first.place),
    first.accepted && element("span.preview", `Accepted: ${first.accepted}`),
    isGroup && element("code.preview", names.join(", "), changes.length > names.length && ", …"),
  ];
}

// By the commonest kind among the worst changes.
function explain(changes) {
  const worst = changes.filter(({severity}) => severity === changes[0].severity);
  const kinds = [...groupBy(worst, (change) => change.kind).values()];
  const [[{kind, explanation}]] = kinds.sort((left, right) => right.length - left.length);
  return changes.every((change) => change.kind === kind) ? explanation : `${kind}: ${explanation}`;
}

// `target` is a change that must be in sight, if this cause has it.
function drawCause(cause, isOpen, target) {
  const {isGroup, changes} = cause;
  const index = changes.indexOf(target);
  const drawPage = (page) => isGroup ? drawMembersOfGroup(page) : drawName(page, true);
  const drawContent = () => element("div.content",
    element("p.why", explain(changes)), paged(changes, CHANGES_PER_PAGE, drawPage, index));
  return foldable(".card", drawSummary(cause), drawContent, isOpen || index >= 0);
}
