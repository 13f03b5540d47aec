// The site's front page, and the page of one history.
/* global element, pageData, textsOf, counted, searchBox, readAddress, writeAddress, findMatches,
   drawMatches, drawChart */

const [root, onlyHistory] = textsOf(pageData, pageData.places[0]);
const releases = pageData.releases.map(([texts, counts]) => {
  const [history, folder, version, previous, report] = textsOf(pageData, texts);
  return {history, folder, version, previous, report, counts};
});

const query = searchBox("When did this name change?", "A name, Type.field or function(parameter)",
  () => {
    writeAddress({q: query.value});
    search();
  });
const tally = element("p.tally", {id: "tally", role: "status"});
const results = element("div", {id: "results"});

function reportOf(history, {version, previous}) {
  const release = releases.find((candidate) => candidate.history === history &&
    candidate.version === version && candidate.previous === previous);
  return release ? root + release.report : null;
}

function spellTally({matches, isPartial, isElsewhere}) {
  if (isElsewhere && matches.length)
    return "No change is recorded under that name. These end alike, and one may be inherited.";
  if (isPartial) return `${counted(matches.length, "name")} so far. Type more to reach the rest.`;
  return matches.length ? counted(matches.length, "name") : "No stored name or change matches.";
}

async function search() {
  const text = query.value;
  results.setAttribute("aria-busy", true);
  const found = await findMatches(root, onlyHistory, text).catch((error) => ({matches: [], error}));
  if (text !== query.value) return;
  tally.textContent = found.error ? found.error.message : text.trim() && spellTally(found);
  results.replaceChildren(drawMatches(found.matches, reportOf));
  results.setAttribute("aria-busy", false);
}

function followAddress() {
  query.value = readAddress().get("q") || "";
  search();
}

document.getElementById("search").append(
  element("h2", element("label", {for: "query"}, "When did it change?")), query, tally, results);
for (const card of document.querySelectorAll(".history")) {
  card.append(drawChart(releases.filter(({folder}) => folder === card.dataset.folder), root));
  const chart = card.querySelector(".chart");
  if (chart) chart.scrollLeft = chart.scrollWidth;
}
window.addEventListener("hashchange", followAddress);
followAddress();
