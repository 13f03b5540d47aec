// Finds timelines in the site's shards. These are sorted by key, which is a name's words, last
// first; the page knows each shard's first key, so a search loads only the few that can match.
/* global element, pageData, readMatch */
/* exported receiveShard, findMatches */

const MOST_SHARDS_PER_SEARCH = 4;

const shardRequests = new Map();
const shardContents = new Map();

// Mirrors site_search_key.
const wordsOf = (name) => (name.toWellFormed().match(/[\w\u0080-\uffff]+/g) || [])
  .map((word) => encodeURIComponent(word).toLowerCase()).reverse();

// Each shard is a script that calls this.
function receiveShard(number, data) {
  shardContents.set(number, data.matches.map((row) => {
    const match = readMatch(data, row);
    return {...match, words: wordsOf(match.name)};
  }));
}

function loadShard(root, number) {
  if (!shardRequests.has(number)) {
    shardRequests.set(number, new Promise((resolve, reject) => {
      const src = `${root}names/${number}.js`;
      const settle = () => {
        if (shardContents.has(number)) return resolve(shardContents.get(number));
        shardRequests.delete(number);
        reject(new Error(`Could not load ${src}.`));
      };
      document.head.append(element("script", {src, onload: settle, onerror: settle}));
    }));
  }
  return shardRequests.get(number);
}

function shardsWithPrefix(prefix) {
  const {keys} = pageData;
  return [...keys.keys()].filter((number) => keys[number].slice(0, prefix.length) <= prefix &&
    (number + 1 === keys.length || keys[number + 1] >= prefix));
}

// Outer words may be skipped, since a re-export leaves out the modules between.
function fits(words, typed) {
  if (typed.length === 1) return words.length && words[0].startsWith(typed[0]);
  let at = 0;
  return words[0] === typed[0] && typed.every((word) => (at = words.indexOf(word, at) + 1) > 0);
}

async function lookUp(root, history, typed, prefixLength = 2) {
  const shards = shardsWithPrefix(typed.slice(0, prefixLength).join(" "));
  const loaded = await Promise.all(
    shards.slice(0, MOST_SHARDS_PER_SEARCH).map((number) => loadShard(root, number)));
  const matches = loaded.flat().filter((match) =>
    (!history || match.history === history) && fits(match.words, typed));
  const isInexact = (match) => match.words[0] !== typed[0];
  matches.sort((left, right) => isInexact(left) - isInexact(right) ||
    left.words.length - right.words.length);
  return {matches, isPartial: shards.length > loaded.length};
}

// A Python parameter or attribute has no timeline of its own: its events are its holder's.
function narrowToMember(match, member) {
  const isAbout = (change) => (wordsOf(change.member || change.name)[0] || "").startsWith(member) &&
    (change.member || change.name !== match.name);
  const steps = match.steps.map((step) => ({...step, changes: step.changes.filter(isAbout)}))
    .filter((step) => step.changes.length);
  const members = new Set(steps.flatMap((step) => step.changes)
    .map((change) => change.member || change.name.split(".").pop()));
  const kind = `${[...members].join(", ")} of this ${match.kind}`;
  return {...match, steps, periods: null, sequel: null, kind};
}

// `typed` is the member's word, then its holder's.
async function lookUpMember(root, history, [member, ...holder]) {
  const found = await lookUp(root, history, holder);
  const matches = found.matches.filter((match) => match.words[0] === holder[0])
    .map((match) => narrowToMember(match, member)).filter((match) => match.steps.length);
  return {...found, matches};
}

// Resolves to {matches, isPartial, isElsewhere}. `history` narrows the search, unless it is null.
async function findMatches(root, history, text) {
  const typed = wordsOf(text.trim().replace(/^(struct|union|enum)\s+/, ""));
  if (!typed.length) return {matches: []};
  if (typed.length === 1) return lookUp(root, history, typed);
  const asName = () => lookUp(root, history, typed);
  const asMember = () => lookUpMember(root, history, typed);
  const asConstructorParameter = () =>
    lookUpMember(root, history, [typed[0], "__init__", ...typed.slice(1)]);
  // Class(name) is a parameter, even if the class has an attribute of that name.
  const readings = /\(\s*[\w\u0080-\uffff]+\s*\)?\s*$/.test(text) ?
    [asConstructorParameter, asMember, asName] : [asName, asMember];
  for (const read of [...readings, () => lookUp(root, history, typed, 1)]) {
    const found = await read();
    if (found.matches.length) return found;
  }
  // An inherited member is stored with the base class.
  return {...await lookUp(root, history, [typed[0]]), isElsewhere: true};
}
