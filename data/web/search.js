// Finds timelines in the site's shards. These are sorted by key, which is a name's words, last
// first; the page knows each shard's first key, so a search loads only the few that can match.
/* global element, pageData, readMatch */
/* exported receiveShard, findMatches */

const MOST_SHARDS_PER_SEARCH = 4;

const shardRequests = new Map();
const shardContents = new Map();

// Mirrors site_search_key.
const wordsOf = (name) => (name.match(/\w+/g) || []).map((word) => word.toLowerCase()).reverse();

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
  return {...match, steps, periods: null, sequel: null, kind: `“${member}” of this ${match.kind}`};
}

// Resolves to {matches, isPartial}. `history` narrows the search to one, unless it is null.
async function findMatches(root, history, text) {
  const typed = wordsOf(text.replace(/^\s*(struct|union|enum)\s+/, ""));
  if (!typed.length) return {matches: []};
  const whole = await lookUp(root, history, typed);
  if (whole.matches.length || typed.length === 1) return whole;
  const holders = await lookUp(root, history, typed.slice(1));
  const matches = holders.matches.filter((match) => match.words[0] === typed[1])
    .map((match) => narrowToMember(match, typed[0])).filter((match) => match.steps.length);
  return matches.length ? {...holders, matches} : lookUp(root, history, typed, 1);
}
