// Findings, as reports and timelines both show them.
/* global element, textsOf, groupBy, counted, foldable, paged, drawSides */
/* exported readChange, spellKinds, drawFindings */

const NAMES_IN_A_LINE = 4;
const NAMES_PER_PAGE = 200;

function readChange(data, row) {
  const [id, kind, explanation, severity, breaks, name, member, before, after, place, details, note,
    hint, accepted] = textsOf(data, row.slice(0, -1));
  const affects = textsOf(data, row[row.length - 1]);
  return {id, kind, explanation, severity, breaks, name, member, before, after, place, details,
    note, hint, accepted, affects};
}

const distinct = (changes, key) =>
  [...new Set(changes.flatMap((change) => change[key]))].filter(Boolean);

// "8 × field-removed, field-added"
function spellKinds(changes) {
  return [...groupBy(changes, (change) => change.kind)]
    .map(([kind, {length}]) => length > 1 ? `${length} × ${kind}` : kind).join(", ");
}

function drawNames(names) {
  if (names.length <= NAMES_IN_A_LINE) return element("code", names.join(", "));
  const summary = [element("code", names.slice(0, NAMES_IN_A_LINE - 1).join(", ")),
    ` and ${counted(names.length - NAMES_IN_A_LINE + 1, "other")}`];
  return foldable(".more", summary, () => paged(names.slice(NAMES_IN_A_LINE - 1), NAMES_PER_PAGE,
    (page) => element("code", page.join(", "))));
}

const REMARKS = {accepted: "Accepted", details: "Effect", note: "Note", hint: "Hint"};

// What these changes say under `key`, each clause once. A reason is the user's, and stays whole.
const clausesOf = (changes, key) => [...new Set(
  distinct(changes, key).flatMap((text) => key === "accepted" ? text : text.split("; ")))];

// What holds for every row is said once, below them.
function drawSharedRemarks(rows) {
  const isShared = (key) => (clause) => rows.every((row) => clausesOf(row, key).includes(clause));
  const shared = Object.keys(REMARKS).map((key) =>
    [key, clausesOf(rows[0], key).filter(isShared(key))]);
  const affects = distinct(rows.flat(), "affects");
  const facts = [
    shared.map(([key, clauses]) => clauses.length &&
      [element("dt", REMARKS[key]), element(`dd.${key}`, clauses.join("; "))]),
    affects.length && [element("dt", "Affects"), element("dd", drawNames(affects))],
  ];
  return {said: new Set(shared.flatMap(([, clauses]) => clauses)), facts};
}

function drawOwnRemarks(row, said) {
  return Object.keys(REMARKS).flatMap((key) => {
    const text = clausesOf(row, key).filter((clause) => !said.has(clause)).join("; ");
    return text ? element(`span.remark.${key}`, key === "accepted" && "Accepted: ", text) : [];
  });
}

function drawLabel(change, linkTo) {
  const {id, kind, explanation, severity, member, before, after} = change;
  const href = linkTo(change);
  const isInSight = before === member ||
    (!(before && after) && (before || after || "").includes(member));
  return element(`${href ? "a" : "span"}.finding.${severity}`,
    {href, "data-id": id, "title": `${severity}: ${explanation}`},
    element("span", kind), member && !isInSight && [" ", element("code", member)]);
}

// The changes to one name. Those that share a declaration make one row.
function drawFindings(changes, linkTo) {
  const rows = [...groupBy(changes, ({before, after}) => `${before}\n${after}`).values()];
  const {said, facts} = drawSharedRemarks(rows);
  const drawRow = (row) => element("div.row",
    element("div.labels", row.map((change) => drawLabel(change, linkTo))),
    drawSides(row[0].before, row[0].after, drawOwnRemarks(row, said)));
  return element("div.findings", rows.map(drawRow), element("dl.facts", facts));
}
