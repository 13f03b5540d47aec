// The history of one name: where it is present, and each step that changed it.
/* global element, textsOf, groupBy, counted, foldable, paged, readChange, drawFindings */
/* exported readMatch, drawMatches */

const MATCHES_PER_PAGE = 20;
const EVENTS_PER_PAGE = 25;

function readMatch(data, [head, periods, steps, sequel]) {
  const [name, kind, history] = textsOf(data, head);
  return {
    name,
    kind,
    history,
    periods: periods.map((row) => textsOf(data, row)),
    steps: steps.map(([texts, rows]) => {
      const [previous, version, date, doubts] = textsOf(data, texts);
      return {previous, version, date, doubts, changes: rows.map((row) => readChange(data, row))};
    }),
    sequel: sequel && readMatch(data, sequel),
  };
}

function drawPresence(periods) {
  return element("ol.presence", periods.map(([presence, first, last]) =>
    element(`li.${presence}`, element("b", presence), " ",
      first === last ? first : `${first} to ${last}`)));
}

function drawStep(match, step, reportOf) {
  const report = reportOf(match.history, step);
  const linkTo = (change) => report && change.id ? `${report}#finding=${change.id}` : null;
  const drawPage = (page) => [...groupBy(page, (change) => change.name)].map(([name, changes]) =>
    [name !== match.name && element("p.subject", element("code", name)),
      drawFindings(changes, linkTo)]);
  return element(`li.${step.changes[0].severity}`,
    element("h3", step.version, element("small", `from ${step.previous}`),
      element("small", step.date), report && element("a", {href: report}, "Release report")),
    step.doubts && element("p.why", step.doubts), paged(step.changes, EVENTS_PER_PAGE, drawPage));
}

function drawTimeline(match, reportOf) {
  return [
    match.periods && drawPresence(match.periods),
    element("ol.timeline", match.steps.map((step) => drawStep(match, step, reportOf))),
    !match.steps.length && element("p.why", "No change is recorded."),
    match.sequel && [element("h3", "The history goes on as ", element("code", match.sequel.name)),
      drawTimeline(match.sequel, reportOf)],
  ];
}

function spellVersions(steps) {
  if (steps.length > 3) return `changed in ${counted(steps.length, "release")}`;
  return steps.length ? `changed in ${steps.map((step) => step.version).join(", ")}` : "no change";
}

// `reportOf(history, step)` gives the address of a step's report, or null.
function drawMatches(matches, reportOf) {
  const drawMatch = (match) => foldable(".card",
    [element("code.name", match.name), element("span.kinds", `${match.kind} in ${match.history}`),
      element("small.place", spellVersions(match.steps))],
    () => element("div.content", drawTimeline(match, reportOf)), match === matches[0]);
  return paged(matches, MATCHES_PER_PAGE, (page) => page.map(drawMatch));
}
