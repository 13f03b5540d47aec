// The answer of `sigtrail when`.
/* global pageData, main, readMatch, drawMatches */

main.append(drawMatches(pageData.matches.map((row) => readMatch(pageData, row)), () => null));
