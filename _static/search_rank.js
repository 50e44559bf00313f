// Ranks the sections that _ext/search_index.py lists, by BM25. No word of a query is
// required. benchmarks/search.py measures the effect of any change to these numbers.
const SEARCH_WEIGHTS = {
  heading: 4, // a word counts this many times in a heading,
  title: 1, // in the title of the section's page or group,
  unquoted: 0.5, // and in code or a folded answer
  saturation: 1.2, // BM25's k1
  length: 0.3, // BM25's b
  pair: 0.4, // two words side by side, against one word
  term: 1.5, // a word that is a glossary term, against an everyday one
  otherName: 0.7, // the book's name for what was typed
  alike: 0.5, // an everyday word that means much the same
  namePart: 0.3, // the roc of roc_auc_score
  taught: 0.4, // the glossary sends the reader to this section
  page: 0.3, // the share of its page's next sections that the best one gains
  reference: 0.8, // a reference page, against a chapter
  exercise: 0.7, // a section that asks, against one that explains
  asked: 1, // a short answer gains up to this, as its question has more of the query
  linked: 0.3, // and up to this, as a section that it links to scores
  close: 0.5, // it follows the best result if it has this share of its score
};

const SEARCH_FILLERS = `about actually am an any between can could did do does doesn don explain
  from get getting has have how i isn its just me my need ok please python really s should so
  something still t tell than them use using versus vs want we were what when where which who why
  would you your`.split(/\s+/);

// Needs Stemmer and stopwords from Sphinx's language_data.js.
function bookSearch(index, weights = SEARCH_WEIGHTS) {
  const fillers = new Set([...stopwords, ...SEARCH_FILLERS]);
  const stemmer = new Stemmer();
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const remembered = (work, known = new Map()) => (key) =>
    known.get(key) ?? known.set(key, work(key)).get(key);

  // A/B is one word, and so is 0.5.
  const words = (text) =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/\ba\/([ab])\b/g, "a$1")
      .match(/\d+\.\d+|[\p{L}\p{N}_]+/gu) ?? [];
  const american = (word) =>
    word
      .replace(/(?<=...[iy])s(?=(e|ed|es|ers?|ing|ations?)$)/, "z")
      .replace(/(?<=...)our/, "or")
      .replace(/(?<=..)tre(?=s?$)/, "ter")
      .replace(/(?<=..)ence(?=s?$)/, "ense");

  const stems = new Map();
  const stem = remembered((word) => stemmer.stemWord(american(word)), stems);
  const keywords = (text) => words(text).filter((word) => !fillers.has(word)).map(stem);
  // Joined with no space, so that "dataset" finds "data set", and the reverse.
  const pairs = (keys) => keys.slice(1).map((key, i) => keys[i] + key);
  const nameKey = (someWords) => someWords.map(stem).join("");

  const sections = index.pages.flatMap((page) => {
    const [opening] = page;
    const hasAnswers = page.some((entry) => entry.answered_at);
    const isChapter = /\/\d\d_/.test(opening.address);
    // Of "1. Overfitting and baselines: is my model any good?", the two nouns.
    const topic = opening.heading.replace(/^\d+\. |:.*/g, "");
    const topics = topic.split(/, | and /).map((part) => keywords(part).join(""));
    let title = isChapter ? topic : "";
    return page.flatMap((entry) => {
      // A bare heading between the answers is the title of those that follow.
      if (hasAnswers && !entry.prose.length) {
        title = entry.heading;
        return [];
      }
      let length = 0;
      const fields = [
        [entry.heading, weights.heading],
        [title, weights.title],
        [entry.prose.join(" "), 1],
        [entry.unquoted, weights.unquoted],
      ].map(([text, weight]) => {
        const keys = keywords(text);
        length += keys.length * Math.min(weight, 1);
        return { weight, listed: `<${[...keys, ...pairs(keys)].join("><")}>` };
      });
      const ownTopics = entry === opening ? topics : [];
      return { ...entry, opening, topics: ownTopics, isChapter, fields, length };
    });
  });
  const byAddress = new Map(sections.map((section) => [section.address, section]));
  const linkedFrom = ({ answered_at = [] }) =>
    [...new Set(answered_at)].flatMap((address) => byAddress.get(address) ?? []);
  const meanLength = sum(sections.map(({ length }) => length)) / sections.length;
  const bookWords = [...stems.keys()].sort((a, b) => a.length - b.length);

  const termsByName = new Map();
  for (const term of index.terms)
    for (const key of new Set(term.names.map((name) => nameKey(words(name)))))
      termsByName.set(key, [...(termsByName.get(key) ?? []), term]);

  const alike = new Map();
  for (const group of index.alike.map(keywords))
    for (const key of group) alike.set(key, [...(alike.get(key) ?? []), ...group]);

  const standIns = (key) => [
    [key, 1],
    ...(alike.get(key) ?? []).map((other) => [other, weights.alike]),
  ];

  // The sections that hold a key, with its weighted count. Counting on demand starts faster.
  const counts = remembered((key) => {
    const inField = ({ listed, weight }) => weight * (listed.split(`<${key}>`).length - 1);
    return sections
      .map((section) => [section, sum(section.fields.map(inField))])
      .filter(([, count]) => count);
  });

  function rarity(key) {
    const holders = counts(key).length;
    return Math.log(1 + (sections.length - holders + 0.5) / (holders + 0.5));
  }

  // The glossary's terms that the words name. The longest name wins.
  function* termsIn(typed) {
    for (let start = 0; start < typed.length; start++)
      for (let end = Math.min(start + 6, typed.length); end > start; end--) {
        const name = typed.slice(start, end);
        const terms = termsByName.get(nameKey(name));
        if (!terms || name.every((word) => fillers.has(word))) continue;
        for (const term of terms) yield { term, name };
        start = end - 1;
        break;
      }
  }

  // With one letter missing, added, wrong, or swapped with the next.
  function isOneSlipFrom(word, other) {
    let at = 0;
    while (at < word.length && word[at] === other[at]) at++;
    const [mine, its] = [word.slice(at), other.slice(at)];
    const mended = [its[0] + mine, mine.slice(1), its[0] + mine.slice(1)];
    return at > 0 && [...mended, mine[1] + mine[0] + mine.slice(2)].includes(its);
  }

  // A word that the book lacks may be half typed, misspelt, or a name with underscores.
  function nearest(word) {
    const key = stem(word);
    if (counts(key).length || termsByName.has(key) || alike.has(key)) return [word];
    const whole = word.length > 2 && bookWords.find((other) => other.startsWith(word));
    if (whole) return [whole];
    // A short word is one slip from too many others.
    const meant = word.length > 5 ? bookWords.filter((other) => isOneSlipFrom(word, other)) : [];
    meant.sort((a, b) => rarity(stem(a)) - rarity(stem(b)));
    return meant.length ? [meant[0]] : word.split("_").filter(Boolean);
  }

  function understand(query) {
    const typed = words(query).flatMap((word) => (fillers.has(word) ? word : nearest(word)));
    const keys = keywords(typed.join(" "));
    const named = [...termsIn(typed)];
    const wanted = new Map();
    const want = (someKeys, weight) => {
      const raise = (key, to) => wanted.set(key, Math.max(wanted.get(key) ?? 0, to));
      for (const key of someKeys) raise(key, weight);
      for (const key of pairs(someKeys)) raise(key, weight * weights.pair);
    };
    want(keys, 1);
    for (const word of typed) want(keywords(word.replaceAll("_", " ")), weights.namePart);
    for (const { term, name } of named) {
      if (name.length === 1) want(keywords(name[0]), weights.term);
      const own = keywords(term.names[0]);
      want(own, weights.otherName / own.length);
    }
    const known = (word) =>
      fillers.has(word) ||
      alike.has(stem(word)) ||
      counts(stem(word)).length ||
      named.some(({ name }) => name.includes(word));
    return { typed, keys, named, wanted, unknown: typed.filter((word) => !known(word)) };
  }

  // From 0 to 1: how much of the query is in the heading, times how much of that is in the query.
  function shared(keys, named, { heading }) {
    const inHeading = keywords(heading);
    const inBoth = new Set();
    const match = (mine, its) => {
      if (its.length && its.every((key) => inHeading.includes(key)))
        for (const key of [...mine, ...its]) inBoth.add(key);
    };
    for (const key of keys) for (const [other] of standIns(key)) match([key], [other]);
    for (const { term, name } of named)
      for (const other of term.names) match(keywords(name.join(" ")), keywords(other));
    const share = (some) =>
      sum(some.filter((key) => inBoth.has(key)).map(rarity)) / sum(some.map(rarity)) || 0;
    return share(keys) * share(inHeading);
  }

  function score({ typed, keys, named, wanted }) {
    const scores = new Map();
    const add = (section, amount) => scores.set(section, (scores.get(section) ?? 0) + amount);
    for (const [key, weight] of wanted) {
      // A section is paid once for a word: for itself, or for its best stand-in.
      const gains = new Map();
      for (const [other, share] of standIns(key)) {
        const worth = weight * share * Math.min(rarity(key), rarity(other));
        for (const [section, count] of counts(other)) {
          const size = 1 - weights.length + (weights.length * section.length) / meanLength;
          const gain = (worth * count) / (count + weights.saturation * size);
          gains.set(section, Math.max(gains.get(section) ?? 0, gain));
        }
      }
      for (const [section, gain] of gains) add(section, gain);
    }
    for (const { term, name } of named)
      for (const section of sections)
        if (term.taught_at.includes(section.address))
          add(section, weights.taught * rarity(keywords(name.join(" ")).join("")));
    // A few words alone name a topic, which its chapter teaches best.
    for (const [section, amount] of scores)
      if (section.answered_at && typed.length > 3) {
        const gain = weights.asked * shared(keys, named, section);
        scores.set(section, amount * (weights.reference + gain));
      } else if (!section.isChapter) scores.set(section, amount * weights.reference);
      else if (/#(check-yourself|try-it)$/.test(section.address))
        scores.set(section, amount * weights.exercise);
    for (const [section, amount] of scores) {
      const linked = linkedFrom(section).map((other) => scores.get(other) ?? 0);
      add(section, weights.linked * Math.min(amount, Math.max(0, ...linked)));
    }

    // A query that is no more than a heading, a chapter's topic or a term goes to it.
    const best = Math.max(0, ...scores.values());
    const meant = named.filter(({ name }) => keywords(name.join(" ")).length === keys.length);
    const ownNames = meant.map(({ term }) => keywords(term.names[0]).join(""));
    for (const section of scores.keys()) {
      const { topics, address, heading } = section;
      if (topics.includes(keys.join("")) || ownNames.includes(topics[0])) add(section, 4 * best);
      else if (meant.some(({ term }) => term.taught_at.includes(address))) add(section, 2 * best);
      else if (typed.length > 2 && nameKey(words(heading)) === nameKey(typed)) add(section, best);
    }
    return scores;
  }

  // The sentence with most of the query, and those after it while there is room.
  function excerpt(section, wanted) {
    const inHeading = keywords(section.heading);
    const isEntry = !section.isChapter && section.prose.length === 1;
    let best = { worth: -1, text: "" };
    // A myth, quoted without its correction, could be taken for advice.
    for (const paragraph of section.prose.filter((text) => !text.startsWith("Myth."))) {
      const sentences = paragraph.split(/(?<=\D[.?!]|\d\d[.?!]) (?=[^a-z])/);
      sentences.forEach((sentence, i) => {
        // A label or a table's row is quoted only for what the heading does not say.
        const isWhole = /[.?!]$/.test(sentence);
        const keys = keywords(sentence).filter((key) => isWhole || !inHeading.includes(key));
        let worth = isWhole ? 0.01 : 0;
        for (const key of new Set([...keys, ...pairs(keys)]))
          if (wanted.has(key)) worth += wanted.get(key) * rarity(key);
        // A short paragraph reads best from its start, and so does an answer or a definition.
        const from = paragraph.length <= 320 || isEntry ? 0 : i;
        if (worth > best.worth) best = { worth, text: sentences.slice(from).join(" ") };
      });
    }
    if (best.text.length <= 320 || section.answered_at) return best.text;
    return best.text.slice(0, 280).replace(/\W* \S*$/, " …");
  }

  // Returns the results and the words that the book lacks. A page is one result, and so is a
  // short answer. The best comes first, then the closest answers, and then the other pages.
  return function search(query) {
    const asked = understand(query.slice(0, 300));
    const pages = new Map();
    for (const [section, amount] of [...score(asked)].sort((a, b) => b[1] - a[1])) {
      const page = section.answered_at ? section : section.opening;
      pages.set(page, [...(pages.get(page) ?? []), { section, amount }]);
    }
    const results = [...pages.values()].map(([first, ...rest]) => {
      const next = rest.slice(0, 2);
      const support = sum(next.map(({ amount }) => amount / 2));
      return {
        section: first.section,
        others: next
          .map(({ section }) => section)
          .filter(({ opening, address }) => address !== opening.address)
          .concat(linkedFrom(first.section)),
        amount: first.amount + (first.section.isChapter ? weights.page * support : 0),
      };
    });
    const [best, ...rest] = results.sort((a, b) => b.amount - a.amount);
    const answers = rest.filter(({ section }) => section.answered_at).slice(0, 3);
    const room = best?.section.answered_at ? 2 : 3; // so that a chapter stays in view
    const close = answers.slice(0, room).filter((one) => one.amount >= weights.close * best.amount);
    const later = rest.filter((result) =>
      answers.includes(result) ? !close.includes(result) : !result.section.answered_at,
    );
    return {
      results: (best ? [best, ...close, ...later] : [])
        .slice(0, 10)
        .map((result) => ({ ...result, excerpt: excerpt(result.section, asked.wanted) })),
      unknown: [...new Set(asked.unknown)],
      isWanted: (word) => keywords(word).some((key) => asked.wanted.has(key)),
    };
  };
}
