// One column for each release: breaks and risks above the line, compatible changes below it.
/* global element, SEVERITIES, formatNumber */
/* exported drawChart */

const HARMFUL = ["risk", "api-break", "abi-break"];
const CHART_HEIGHT = 170;

const sumOf = (release, severities) =>
  severities.reduce((sum, severity) => sum + release.counts[severity], 0);

function drawChart(releases, root) {
  const compared = releases.filter((release) => release.report);
  if (!compared.length) return element("p.why", "A chart needs two releases to compare.");
  const mostOf = (severities) => Math.max(...compared.map((release) => sumOf(release, severities)));
  const scale = CHART_HEIGHT / (mostOf(HARMFUL) + mostOf(["compatible"]) || 1);
  const drawStack = (side, release, severities) => element(`span.stack.${side}`,
    {style: {minHeight: `calc(${mostOf(severities) * scale}px + 1.9em)`}},
    element("small", formatNumber(sumOf(release, severities))),
    severities.filter((severity) => release.counts[severity]).map((severity) =>
      element(`i.${severity}`, {style: {height: `${release.counts[severity] * scale}px`}})));
  const drawColumn = (release) => {
    const counts = Object.entries(SEVERITIES).map(([severity, label]) =>
      `${label}: ${formatNumber(release.counts[severity])}`);
    const title = `${release.previous} → ${release.version}. ${counts.join(", ")}`;
    return element("a.column", {"href": root + release.report, title, "aria-label": title},
      drawStack("above", release, HARMFUL), drawStack("below", release, ["compatible"]),
      element("span.version", release.version));
  };
  return element("figure", element("div.chart", compared.map(drawColumn)),
    element("figcaption.legend", Object.entries(SEVERITIES).map(([severity, label]) =>
      element("span", element(`i.${severity}`), label))));
}
