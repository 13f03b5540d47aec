// An old and a new declaration side by side, with the difference marked.
/* global element, counted, giveFocus */
/* exported drawSides */

const LONGEST_SINGLE_LINE = 56;
const MOST_COMPARISONS = 250000;

// Splits two lists into runs, {same, before, after}, by their longest common subsequence.
function align(before, after) {
  if (before.length * after.length > MOST_COMPARISONS) return [{same: false, before, after}];
  const common = Array.from({length: before.length + 1}, () => new Uint16Array(after.length + 1));
  for (let i = before.length; i--;)
    for (let j = after.length; j--;)
      common[i][j] = before[i] === after[j] ?
        common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
  const runs = [];
  for (let i = 0, j = 0; i < before.length || j < after.length;) {
    const same = before[i] === after[j];
    if (!runs.length || runs[runs.length - 1].same !== same)
      runs.push({same, before: [], after: []});
    const run = runs[runs.length - 1];
    const takesOld = j === after.length ||
      (i < before.length && common[i + 1][j] >= common[i][j + 1]);
    if (same || takesOld) run.before.push(before[i++]);
    if (same || !takesOld) run.after.push(after[j++]);
  }
  return runs;
}

// One line for each parameter. The commas go, so that the last one compares like the others.
function linesOf(declaration) {
  const lines = [""];
  let depth = 0;
  for (const character of declaration.replace(/->/g, "→")) {
    if (")]}>".includes(character) && depth) depth--;
    if (character === ")" && !depth) lines.push("");
    if (character === "," && depth === 1 && lines.length > 1) lines.push(" ");
    else lines[lines.length - 1] += character === "→" ? "->" : character;
    if (character === "(" && !depth) lines.push("  ");
    if ("([{<".includes(character)) depth++;
  }
  return lines.filter((line) => line.trim());
}

const tokensOf = (line) => line.match(/\w+|\s+|[^]/gu) || [];

function drawCell(side, ...content) {
  return element(`code.side.${content[0] ? side : "void"}`, content);
}

function drawChangedLine(before, after) {
  if (!before || !after) return [drawCell("old", before), drawCell("new", after)];
  const runs = align(tokensOf(before), tokensOf(after));
  const marked = (side, tag) => runs.map((run) => {
    const text = run[side].join("");
    return run.same || !text ? text : element(tag, text);
  });
  return [drawCell("old", marked("before", "del")), drawCell("new", marked("after", "ins"))];
}

const drawSameLine = (line) => [drawCell("same", line), drawCell("same.twin", line)];

function drawSameLines(lines) {
  if (lines.length <= 5) return lines.map(drawSameLine);
  const hidden = lines.slice(2, -1);
  const unfold = () => {
    const cells = hidden.flatMap(drawSameLine);
    button.replaceWith(...cells);
    giveFocus(cells[0]);
  };
  const button = element("button.elided", {onclick: unfold}, counted(hidden.length, "equal line"));
  return [lines.slice(0, 2).map(drawSameLine), button, lines.slice(-1).map(drawSameLine)];
}

function drawRun({same, before, after}) {
  if (same) return drawSameLines(before);
  return Array.from({length: Math.max(before.length, after.length)},
    (_, i) => drawChangedLine(before[i], after[i]));
}

// Either side may be null, and then the remarks take its room.
function drawSides(before, after, remarks) {
  const aside = element("div.remarks", remarks);
  if (!before && !after) return aside;
  if (!after) return element("div.sides", drawCell("old", before), aside);
  if (!before) return element("div.sides", aside, drawCell("new", after));
  const isLong = Math.max(before.length, after.length) > LONGEST_SINGLE_LINE;
  const [old, current] = [before, after].map((text) => isLong ? linesOf(text) : [text]);
  return element("div.sides.both", align(old, current).map(drawRun), aside);
}
