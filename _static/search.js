// Fills the page that _ext/search_page.py makes. Everything is added as text, never as HTML.
document.addEventListener("DOMContentLoaded", () => {
  const list = document.querySelector("ol#search-results");
  if (!list) return;
  const box = document.querySelector("article input[name=q]");
  const status = document.querySelector("#search-status");
  const search = bookSearch(BOOK_INDEX);

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const link = ({ address, heading }) => element("a", { href: address }, heading);

  function item({ section, others, excerpt }, isWanted) {
    const marked = excerpt.split(/(`[^`]+`|[\p{L}\p{N}_]+)/u).map((piece) => {
      if (/^`.+`$/.test(piece)) return element("code", {}, piece.slice(1, -1));
      return isWanted(piece) ? element("mark", {}, piece) : piece;
    });
    const parts = [element("h2", {}, link(section))];
    if (section.address !== section.opening.address)
      parts.push(element("p", { className: "search-page" }, section.opening.heading));
    if (excerpt) parts.push(element("p", { className: "search-excerpt" }, ...marked));
    // An answer's links lead to other pages, where "Recipe" alone would say nothing.
    const more = others.map((other) => {
      const chapter = other.opening !== section.opening && other.opening.heading.match(/^\d+/);
      const heading = other.heading + (chapter ? ` (chapter ${chapter})` : "");
      return element("li", {}, link({ ...other, heading }));
    });
    if (more.length) parts.push(element("ul", {}, ...more));
    return element("li", {}, ...parts);
  }

  function show() {
    const query = box.value.trim();
    const { results, unknown, isWanted } = search(query);
    list.replaceChildren(...results.map((result) => item(result, isWanted)));
    const found = results.length === 1 ? "One result" : `The best ${results.length} results`;
    const ignored = unknown.length ? ` No match for: ${unknown.join(", ")}.` : "";
    if (!query) status.textContent = "";
    else if (results.length) status.textContent = `${found} for “${query}”.${ignored}`;
    else status.textContent = `Nothing was found for “${query}”.`;
  }

  let pause;
  function update() {
    clearTimeout(pause);
    // So that Back, from a result, comes to these results.
    history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`);
    show();
  }

  box.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(update, 200);
  });
  box.form.addEventListener("submit", (event) => {
    event.preventDefault();
    update();
    list.querySelector("a")?.focus(); // which also puts a phone's keyboard away
  });
  box.value ||= new URLSearchParams(location.search).get("q") ?? "";
  show();
  if (!box.value) box.focus();
});
