// Navigation only: every card is already in the page.
(() => {
  const replay = document.getElementById("replay");
  if (!replay) return;
  const all = (selector, root = replay) => [...root.querySelectorAll(selector)];
  const cards = all(".card");
  const stops = all("[data-at]");
  const status = replay.querySelector("output");
  const button = (name) => replay.querySelector(`[data-do=${name}]`);
  const place = (stop) => stop.dataset.at.split(" ").map(Number);
  let current = stops[0];
  let timer = 0;

  // A summary stands outside the details that it opens.
  const outer = (node) =>
    (node.matches("summary") ? node.parentElement : node).parentElement.closest("details");
  const isShown = (stop) => {
    for (let box = outer(stop); box; box = outer(box)) if (!box.open) return false;
    return true;
  };

  function mark(listing, isCurrent) {
    const lines = all("[data-n]", listing);
    lines.forEach((line) => line.classList.toggle("now", isCurrent(Number(line.dataset.n))));
    const first = listing.querySelector(".now");
    if (first) listing.scrollTop = first.offsetTop - listing.clientHeight / 3;
  }

  function show(stop, moved = true) {
    current.removeAttribute("aria-current");
    current = stop;
    stop.setAttribute("aria-current", "step");
    for (let box = outer(stop); box; box = outer(box)) box.open = true;
    const card = stop.closest(".card");
    cards.forEach((each) => each.classList.toggle("current", each === card));
    const [first, last, file, from, to] = place(stop);
    all(".scripts [id^=file-]").forEach((listing) =>
      mark(listing, (line) => listing.id === `file-${file}` && line >= from && line < to));
    const linked = (stop.dataset.numpy || "").split(" ").map(Number);
    all("#numpy").forEach((listing) => mark(listing, (line) => linked.includes(line)));
    const steps = first < last ? `steps ${first}–${last}` : `step ${last}`;
    status.textContent =
      `Card ${cards.indexOf(card) + 1} of ${cards.length} · ${steps} of ${status.dataset.steps}`;
    status.append(Object.assign(document.createElement("span"), {
      className: "unseen",
      textContent: `: ${stop.querySelector("h3, code").textContent}`,
    }));
    if (!moved) return;
    stop.scrollIntoView({ block: "nearest" });
    const address = stop.id || (stop.matches("header") ? card.id : `pass-${first}`);
    // A notebook's frame has no address of its own to change.
    if (location.protocol !== "about:") history.replaceState(null, "", `#${address}`);
  }

  function move(by) {
    const shown = stops.filter((stop) => stop === current || isShown(stop));
    const next = shown[shown.indexOf(current) + by];
    if (next) show(next);
    return Boolean(next);
  }

  function follow(hash) {
    const [, kind, digits] = hash.match(/^#(card|step|pass)-(\d+)$/) || [];
    const number = Number(digits);
    if (!kind) return false;
    const holders = stops.filter((stop) => place(stop)[0] <= number && number <= place(stop)[1]);
    const pass = holders.find((stop) => "pass" in stop.dataset && place(stop)[0] === number);
    const stop = kind === "card" ? cards[number - 1]?.querySelector("[data-at]")
      : (kind === "pass" && pass) || holders.at(-1);
    if (!stop) return false;
    if (stop.matches("summary")) stop.parentElement.open = true;
    show(stop);
    return true;
  }

  function toggle(name, on) {
    button(name).setAttribute("aria-pressed", on);
  }

  const actions = {
    first: () => show(stops[0]),
    last: () => show(cards.at(-1).querySelector("[data-at]")),
    next: () => move(1),
    back: () => move(-1),
    open() {
      const box = current.matches("summary") ? current.parentElement
        : current.matches("header") && current.parentElement.querySelector(".opener");
      if (box) box.open = !box.open;
    },
    play() {
      timer = timer ? clearInterval(timer) : setInterval(() => move(1) || actions.play(), 1100);
      toggle("play", Boolean(timer));
    },
    all() {
      toggle("all", !replay.classList.toggle("one"));
    },
  };
  const keys = {
    ArrowRight: "next", l: "next", j: "next", ArrowLeft: "back", h: "back", k: "back",
    Home: "first", g: "first", End: "last", G: "last", o: "open", p: "play",
  };

  replay.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    const stop = event.target.closest("[data-at]");
    if (link && follow(link.hash)) event.preventDefault();
    else if (stop) show(stop);
    actions[event.target.dataset.do]?.();
  });
  addEventListener("keydown", (event) => {
    const scrolls = event.target.scrollWidth > event.target.clientWidth + 1;
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey || scrolls) return;
    event.preventDefault();
    actions[keys[event.key]]();
  });
  addEventListener("hashchange", () => follow(location.hash));

  all("[hidden]").forEach((part) => (part.hidden = false));
  replay.classList.add("one");
  if (!follow(location.hash)) show(current, false);
})();
