// Keys and clicks.

const SCROLL_STEP = 60;

// Returns whether it was carried out.
function act(action) {
  if (!state.row) return false;
  try {
    action();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(error.message, true);
    return false;
  } finally {
    paint();
  }
}

function typeIn(id) {
  $(id).focus();
  if (id !== "note") $(id).select();
}

// The answer first, and below its end the outputs.
function scrollText(by) {
  const boxes = by > 0 ? ["answer-box", "outputs-box"] : ["outputs-box", "answer-box"];
  const moves = (box) => box.scrollTop !== (box.scrollBy(0, by), box.scrollTop);
  [...boxes.map($), document.scrollingElement].some(moves);
}

const page = () => 0.8 * $("answer-box").clientHeight;
const SCROLLING = {
  ArrowDown: () => scrollText(SCROLL_STEP),
  ArrowUp: () => scrollText(-SCROLL_STEP),
  PageDown: () => scrollText(page()),
  PageUp: () => scrollText(-page()),
  " ": () => scrollText(page()),
};
const COMMANDS = {
  ...SCROLLING,
  Enter: goToNext,
  ArrowRight: () => goToNeighbour(1),
  ArrowLeft: () => goToNeighbour(-1),
  "]": () => goToOtherAnswer(1),
  "[": () => goToOtherAnswer(-1),
  Escape: () => document.querySelector(".enlarged")?.classList.remove("enlarged"),
  b: goBack,
  n: goToNextQuestion,
  f: giveFullMarks,
  0: () => givePoints([], 0),
  k: confirmAsItIs,
  x: unmark,
  z: undo,
  m: () => typeIn("score"),
  "+": () => typeIn("extra"),
  c: () => typeIn("note"),
  a: () => typeIn("item-text"),
  "/": () => typeIn("find"),
  h: () => $("hide-names").click(),
};

function commandFor(key) {
  if (![...ITEM_KEYS, ...COMMENT_KEYS].includes(key)) return COMMANDS[key];
  return () => {
    const { scored, comments } = rubricOf(state.question);
    const item = scored[ITEM_KEYS.indexOf(key)] ?? comments[COMMENT_KEYS.indexOf(key)];
    if (!item) throw new Refusal(`Not saved: no item or comment has the key ${key}.`);
    toggle(item);
  };
}

// A box with a number that was refused keeps it, and the page stays on that answer.
function saveNumber(box) {
  if (!box.isEdited) return true;
  box.isEdited = !act(() => (box.id === "score" ? typeScore : typeExtra)(box.value));
  return !box.isEdited;
}

// Enter never leaves a box for words, or the words that follow would run as commands.
function keyInBox(event) {
  const { target, key } = event;
  if (key === "Escape") {
    target.isEdited = false;
    if (target.form) edit(null);
    if (target === $("find")) target.value = "";
    target.blur();
  } else if (key !== "Enter" || target.form) {
    return;
  } else if (target === $("find")) {
    const found = $("rows").querySelector("button:not([hidden])");
    target.value = "";
    target.blur();
    found?.click();
  } else if (target === $("note") ? event.ctrlKey || event.metaKey : target === $("marker") || saveNumber(target)) {
    const staysHere = state.isOutdated || target.matches("#extra, #marker");
    target.blur();
    if (!staysHere) act(goToNext);
  } else {
    return;
  }
  event.preventDefault();
  paint();
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.isComposing) return;
  if (target.matches("textarea, input:not([type=checkbox])")) return keyInBox(event);
  // On many keyboards, [ and ] take AltGr or Option.
  if ((event.ctrlKey || event.metaKey || event.altKey) && (event.metaKey || !"[]".includes(key))) return;
  // Whoever types a capital letter has begun a sentence.
  if (event.shiftKey && /^\p{Lu}$/u.test(key)) return $("note").focus();
  const isForControl =
    (key.length > 1 && target.matches("select")) ||
    (["Enter", " "].includes(key) && target.matches("button, a, summary, input")) ||
    (key in SCROLLING && target.matches("section"));
  const command = commandFor(key.length === 1 ? key.toLowerCase() : key);
  if (!command || isForControl) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow") || key in SCROLLING) act(command);
});

document.addEventListener("click", (event) => {
  if (event.target.matches("main img")) event.target.classList.toggle("enlarged");
  // After a click with the mouse, Enter still means the next answer.
  if (event.detail) event.target.closest("button, summary, a, [type=checkbox]")?.blur();
});

for (const box of [$("score"), $("extra"), $("note")]) {
  box.oninput = () => (box === $("note") ? act(() => typeComment(box.value)) : (box.isEdited = true));
  box.onblur = () => {
    // The window has lost the focus, and the box will get it back.
    if (document.activeElement === box) return sealDraft();
    saveNumber(box);
    box.isEdited = false;
    endDraft();
    store.moved();
    if (state.isOutdated) leaveOutdated();
    paint();
  };
}
for (const [id, key] of Object.entries({ next: "Enter", confirm: "k", full: "f", nothing: "0", unmark: "x", undo: "z" })) {
  $(id).onclick = () => act(COMMANDS[key]);
}
$("held").onclick = () => act(goToNextHeld);
$("find").oninput = paint;
$("marker").oninput = () => drawer.set("marker", $("marker").value);
$("item-cancel").onclick = () => edit(null);
$("item-remove").onclick = () => act(removeItem);
$("item-form").onsubmit = (event) => {
  event.preventDefault();
  const isByKey = document.activeElement.matches("input");
  if (act(() => saveItem($("item-text").value, $("item-points").value)) && isByKey) {
    $("item-text").focus();
    say("Saved. Add another, or press Esc to go on marking.");
  }
};
$("questions").onchange = ({ target }) => {
  const chosen = state.questions[target.selectedIndex];
  target.blur();
  act(() => openQuestion(chosen, openRows(chosen).length ? null : state.row.student));
};
$("hide-names").checked = drawer.get("hides names") ?? false;
$("hide-names").onchange = ({ target }) => {
  drawer.set("hides names", target.checked);
  views.clear();
  act(loadView);
};

function saveMarks() {
  const left = state.questions.flatMap(openRows).length;
  say(`Send ${store.save()} back, from your downloads. ${left ? `Answers still to mark: ${left}.` : "Every answer is marked."}`, left > 0);
}

if (packet) $("save").onclick = () => act(saveMarks);
addEventListener("beforeunload", (event) => store.isAtRisk && event.preventDefault());

store.start();
