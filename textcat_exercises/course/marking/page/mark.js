// The marking page. Only what the server has rendered goes in as HTML; all else is text.

const ITEM_KEYS = [..."123456789"];
const COMMENT_KEYS = [..."qwertyuiop"];
const LOOK_EVERY_MS = 5000;
const TYPING_PAUSE_MS = 400;
const TWINS_SHOWN = 4;

const $ = (id) => document.getElementById(id);
// It outlasts a reload, so that the page does not keep its own answer from itself.
const page = (sessionStorage.markingPage ??= Math.random().toString(36).slice(2));
const state = { questions: [], place: {}, rows: [], rubric: [], answer: null, mark: null };
// For each box, when it was last typed in, or 0 once that is saved.
const unsaved = { note: 0, score: 0 };
const visited = [];
let editing = null;

// Talking to the server

class Refusal extends Error {
  constructor(message, isOutdated = false) {
    super(message);
    this.isOutdated = isOutdated;
  }
}

async function ask(action, fields = {}) {
  const response = await fetch(`mark/${action}`, {
    method: "POST",
    headers: { "X-XSRFToken": document.cookie.match(/(?:^|; )_xsrf=([^;]*)/)?.[1] ?? "" },
    body: JSON.stringify({ page, ...state.place, student: state.answer?.student, ...fields }),
  }).catch(() => null);
  if (!response) throw new Refusal("Nothing can be saved: textcat mark is no longer running.");
  if (response.status === 403) {
    throw new Refusal("Nothing can be saved: open the address that textcat mark printed.");
  }
  const reply = await response.json();
  if (!response.ok) throw new Refusal(reply.message, response.status === 409);
  return reply;
}

// Keys take effect in the order they were pressed. A refusal drops those that wait behind it, so
// that the marker stays with the answer that was not saved.
const waiting = [];

async function inTurn(step) {
  if (waiting.push(step) > 1) return;
  document.body.ariaBusy = "true";
  while (waiting.length) {
    try {
      await waiting[0]();
      waiting.shift();
    } catch (error) {
      say(error.message, true);
      if (error.isOutdated) await catchUp().catch(() => {});
      $("status").textContent = "";
      waiting.length = 0;
    }
  }
  document.body.ariaBusy = "false";
}

async function catchUp() {
  const [student, noteBefore] = [state.answer?.student, state.mark?.note];
  const reply = await ask("open");
  // A comment that is still in its box must not pass to another student.
  if (unsaved.note && reply.answer?.student !== student) {
    $("message").append(` Your comment was: ${$("note").value}`);
    unsaved.note = 0;
  }
  unsaved.score = 0;
  show(reply);
  if (unsaved.note && state.mark.note && state.mark.note !== noteBefore) {
    $("note").value = `${state.mark.note}\n\n${$("note").value.replace(noteBefore, "").trim()}`;
  }
}

async function change(...what) {
  if (!state.answer) return;
  if (state.answer.problem) throw new Refusal("Not saved: this answer could not be shown.", true);
  $("status").textContent = "Saving…";
  Object.assign(state, await ask("mark", { version: state.mark.version, change: what }));
  $("status").textContent = "Saved";
  say("");
  paintMarks();
}

// The text is taken now: by its turn, the box may hold what is meant for the next answer.
function saveBox(name) {
  const [text, typing] = [$(name).value, unsaved[name]];
  if (!typing) return;
  inTurn(async () => {
    await change(name, text);
    if (unsaved[name] === typing) unsaved[name] = 0;
    paintMarks();
  });
}

// A key replaces a typed mark that was refused. An item is looked up in its turn, since it may
// have been added a moment ago.
function mark(changeInTurn) {
  if (!waiting.length) {
    unsaved.score = 0;
    saveBox("note");
  }
  inTurn(() => change(...changeInTurn()));
}

// No answer is left while a box holds something that was refused.
function go(step) {
  if (!waiting.length) ["note", "score"].forEach(saveBox);
  inTurn(step);
}

async function open(fields, remember = true) {
  const from = state.answer && { ...state.place, student: state.answer.student };
  const reply = await ask("open", fields);
  if (fields.lesson) state.place = { lesson: fields.lesson, question: fields.question };
  const isElsewhere = !from || !isPresent(from);
  const hasMoved = isElsewhere || from.student !== reply.answer?.student;
  if (from && hasMoved && remember) visited.push(from);
  show(reply);
  if (isElsewhere) {
    edit(null);
    paintQuestions();
  }
  say(fields.next && !hasMoved ? endOfQuestion() : "");
}

function endOfQuestion() {
  const others = state.rows.filter((row) => isUnmarked(row) && row.student !== state.answer?.student);
  if (others.length) return "The other unmarked answers are open in another marker's page.";
  if (state.rows.some(isUnmarked)) return "This is the last unmarked answer.";
  return state.questions.some((question) => question.unmarked)
    ? "Every answer to this question is marked. Press n for the next question."
    : "Every answer is marked. Run textcat grade again to put the marks into the grades and the feedback.";
}

const openQuestion = ({ lesson, question }, student = null) => open({ lesson, question, student });

async function loadQuestions() {
  const { questions, held } = await ask("questions");
  state.questions = questions;
  Object.assign($("held"), { textContent: `Held grades: ${held}`, className: held ? "waiting" : "" });
  return questions;
}

async function nextQuestion() {
  await loadQuestions();
  const after = state.questions.findIndex(isPresent) + 1;
  const following = [...state.questions.slice(after), ...state.questions.slice(0, after)];
  await openQuestion(following.find((one) => one.unmarked && !isPresent(one)) ?? following[0]);
}

async function neighbour(by) {
  const row = state.rows[placeOf(state.answer?.student) + by];
  if (row) await open({ student: row.student });
}

function changeRubric(...what) {
  go(async () => {
    await ask("rubric", { change: what }).catch((error) => {
      if (error.isOutdated) edit(null);
      throw error;
    });
    edit(null);
    await open({});
    $("status").textContent = "Saved";
  });
  document.activeElement.blur();
}

// The open mark is left as it was seen: a save that would overwrite another's is then refused.
async function look() {
  if (waiting.length || !state.question) return;
  const before = state.rows;
  const reply = await ask("look").catch(() => null);
  if (!reply || waiting.length || state.rows !== before) return;
  Object.assign(state, reply);
  paintMarks();
}

// Showing

const isUnmarked = (row) => row.score === null && !row.blank;
const isPresent = (one) => one.lesson === state.place.lesson && one.question === state.place.question;
const placeOf = (student) => state.rows.findIndex((row) => row.student === student);
const nameOf = ({ student, name }) => ($("hide-names").checked ? `Answer ${placeOf(student) + 1}` : name);
const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);
const scored = () => state.rubric.filter((item) => item.points !== null);
const comments = () => state.rubric.filter((item) => item.points === null);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// What is unchanged stays in place, or a click that has begun on it would be lost.
function fill(id, children) {
  const present = [...$(id).children];
  children.forEach((child, place) => {
    if (!present[place]) $(id).append(child);
    else if (!present[place].isEqualNode(child)) present[place].replaceWith(child);
  });
  present.slice(children.length).forEach((child) => child.remove());
}

function linkTo({ student }, properties, ...children) {
  const onclick = () => go(() => open({ student }));
  return element("button", { value: student, onclick, ...properties }, ...children);
}

function say(text, isRefusal = false) {
  Object.assign($("message"), { textContent: text, hidden: !text, className: isRefusal ? "refusal" : "" });
}

function show(reply) {
  Object.assign(state, reply);
  const { question, answer } = state;
  const address = new URLSearchParams({ ...state.place, student: answer?.student ?? "" });
  history.replaceState(null, "", `mark#${address}`);
  document.title = `Marking: ${question.title}`;
  $("title").textContent = question.title;
  $("maximum").textContent = `of ${question.points}`;
  $("question-text").innerHTML = question.html;
  $("model").innerHTML = question.model;
  if (answer?.html) $("answer").innerHTML = answer.html;
  else $("answer").textContent = answer ? answer.problem : "No graded notebook has this question.";
  for (const id of ["outputs", "earlier"]) {
    $(id).replaceChildren(...(answer?.[id] ?? []).map((innerHTML) => element("div", { innerHTML })));
  }
  if (!answer?.outputs.length) $("outputs").textContent = "None were saved with the notebook.";
  $("earlier-box").hidden = !answer?.earlier.length;
  $("answer-box").scrollTop = $("outputs-box").scrollTop = 0;
  paintMarks();
  const row = $("rows").querySelector("[aria-current=true]");
  if (row) $("rows").scrollTop = row.offsetTop - $("rows").offsetTop - $("rows").clientHeight / 3;
}

function paintMarks() {
  const unmarked = state.rows.filter(isUnmarked).length;
  Object.assign($("progress"), { max: state.rows.length || 1, value: state.rows.length - unmarked });
  $("count").textContent = `${state.rows.length - unmarked} of ${state.rows.length} marked`;
  const present = state.questions.find(isPresent);
  if (present && present.unmarked !== unmarked) {
    present.unmarked = unmarked;
    paintQuestions();
  }
  paintRows();
  paintRubric();
  paintRemarks();
  $("name").textContent = state.answer ? nameOf(state.answer) : "";
  paintBox("score", String(state.mark?.score ?? ""));
  paintBox("note", state.mark?.note ?? "");
  $("score-remark").textContent = state.mark ? scoreRemark(state.mark) : "";
}

// A box that is being typed in keeps its cursor, and the blank lines that saving drops.
function paintBox(name, text) {
  if (unsaved[name] || $(name).value.trim() === text.trim()) return;
  $(name).value = text;
  if (name === "score" && document.activeElement === $(name)) $(name).select();
}

function scoreRemark({ score, items, blank, extra }) {
  const chosen = scored().filter((item) => items.includes(item.number));
  const rest = Number((score - chosen.reduce((sum, item) => sum + item.points, 0)).toFixed(4));
  const remarks = [
    blank && score === null && "Not answered, so it has 0 already.",
    chosen.length && rest && `The items, adjusted by ${signed(rest)}.`,
    extra && `Extra credit from the formgrader: ${signed(extra)}.`,
  ];
  return remarks.filter(Boolean).join(" ");
}

function paintQuestions() {
  const options = state.questions.map((one) => {
    const left = one.unmarked ? `${one.unmarked} left` : "done";
    return element("option", { selected: isPresent(one) }, `${one.lesson}: ${one.title} (${left})`);
  });
  $("questions").replaceChildren(...options);
}

function paintRows() {
  const rows = state.rows.map((row) => {
    const ariaCurrent = String(row.student === state.answer?.student);
    return linkTo(
      row,
      { className: isUnmarked(row) ? "" : "marked", ariaCurrent, tabIndex: -1 },
      element("span", {}, nameOf(row)),
      element("span", { title: "Nearly the same as another answer" }, row.twins ? "≈" : ""),
      element("b", {}, String(row.score ?? (row.blank ? "blank" : ""))),
    );
  });
  fill("rows", rows);
}

function paintRubric() {
  const line = (keys) => (item, place) => {
    const ariaPressed = String(Boolean(state.mark?.items.includes(item.number)));
    const apply = element(
      "button",
      { className: "apply", value: item.number, ariaPressed, onclick: () => mark(() => ["toggle", item.number]) },
      element("kbd", {}, keys[place] ?? ""),
      element("b", {}, item.points === null ? "" : signed(item.points)),
      element("span", { className: "text" }, item.text),
    );
    const title = `Answers that have it: ${item.uses}`;
    const editor = element("button", { className: "edit", title, onclick: () => edit(item) }, `Edit\n${item.uses}×`);
    return element("div", { className: "item" }, apply, editor);
  };
  fill("items", [...scored().map(line(ITEM_KEYS)), ...comments().map(line(COMMENT_KEYS))]);
}

function paintRemarks() {
  const { twins = [], setAside = [], notes = [], prose = [], documents = {} } = state.answer ?? {};
  const remark = (...children) => element("div", { className: "remark" }, ...children);
  const alike = state.rows.filter((row) => twins.includes(row.student));
  const shown = alike.sort((a, b) => isUnmarked(a) - isUnmarked(b)).slice(0, TWINS_SHOWN);
  const links = shown.map((row) => linkTo(row, {}, `${nameOf(row)}: ${row.score ?? "unmarked"}`));
  const more = alike.length > TWINS_SHOWN ? ` and ${alike.length - TWINS_SHOWN} more` : "";
  fill("remarks", [
    ...prose.map((innerHTML) =>
      remark(element("b", {}, "Elsewhere in the notebook:"), element("blockquote", { innerHTML })),
    ),
    ...Object.entries(documents).map(([stored, name]) => {
      const href = `held/document/${stored}/${encodeURIComponent(name)}`;
      return remark("Handed in too: ", element("a", { href }, $("hide-names").checked ? "a file" : name));
    }),
    ...setAside.map((earlier) =>
      remark(
        element("b", {}, `Set aside, since the answer or its points changed: ${earlier.mark}.`),
        ` ${earlier.comment} The answer was:`,
        element("blockquote", { innerHTML: earlier.html }),
      ),
    ),
    ...(links.length ? [remark("Nearly the same words as ", ...links, more)] : []),
    ...notes.map((note) => remark(`Note: ${note}.`)),
  ]);
}

function edit(item) {
  editing = item && [item.number, item.text, item.points];
  $("item-text").value = item?.text ?? "";
  $("item-points").value = item?.points ?? "";
  $("item-save").textContent = item ? "Change everywhere" : "Add";
  $("item-remove").hidden = $("item-cancel").hidden = !item;
  if (item) $("item-text").focus();
}

// Keys and clicks

const COMMANDS = {
  Enter: () => go(() => open({ next: true })),
  ArrowRight: () => go(() => neighbour(1)),
  ArrowLeft: () => go(() => neighbour(-1)),
  Escape: () => document.querySelector(".enlarged")?.classList.remove("enlarged"),
  b: () => go(() => visited.length && open(visited.pop(), false)),
  n: () => go(nextQuestion),
  f: () => mark(() => ["full"]),
  0: () => mark(() => ["nothing"]),
  x: () => mark(() => ["score", ""]),
  m: () => ($("score").focus(), $("score").select()),
  c: () => $("note").focus(),
  a: () => $("item-text").focus(),
  h: () => $("hide-names").click(),
};

function commandFor(key) {
  if (![...ITEM_KEYS, ...COMMENT_KEYS].includes(key)) return COMMANDS[key];
  return () =>
    mark(() => {
      const item = scored()[ITEM_KEYS.indexOf(key)] ?? comments()[COMMENT_KEYS.indexOf(key)];
      if (!item) throw new Refusal(`Not saved: no item or comment has the key ${key}.`);
      return ["toggle", item.number];
    });
}

function keyInBox(event) {
  const { target, key } = event;
  const isDone = key === "Enter" && !event.shiftKey && !target.form;
  if (key !== "Escape" && !isDone) return;
  event.preventDefault();
  if (target.form) edit(null);
  if (target === $("score") && !isDone) {
    unsaved.score = 0;
    paintMarks();
  }
  target.blur();
  if (target === $("score") && isDone) COMMANDS.Enter();
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.isComposing) return;
  if (target.matches("textarea, input:not([type=checkbox])")) return keyInBox(event);
  const isForControl = key.length > 1 && target.matches(key === "Enter" ? "button, a, summary, select" : "select");
  const command = commandFor(key.length === 1 ? key.toLowerCase() : key);
  if (!command || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat || (key.startsWith("Arrow") && !waiting.length)) command();
});

document.addEventListener("click", (event) => {
  if (event.target.matches("main img")) event.target.classList.toggle("enlarged");
  // After a click with the mouse, Enter still means the next answer.
  if (event.detail) event.target.closest("button, summary, a")?.blur();
});

let typingPause;
for (const name of ["note", "score"]) {
  $(name).oninput = () => {
    unsaved[name] = performance.now();
    $("status").textContent = "";
    clearTimeout(typingPause);
    if (name === "note") typingPause = setTimeout(() => saveBox(name), TYPING_PAUSE_MS);
  };
  $(name).onblur = () => {
    clearTimeout(typingPause);
    saveBox(name);
  };
}
$("next").onclick = COMMANDS.Enter;
$("full").onclick = COMMANDS.f;
$("nothing").onclick = COMMANDS[0];
$("unmark").onclick = COMMANDS.x;
$("item-cancel").onclick = () => edit(null);
$("item-remove").onclick = () => changeRubric("remove", editing);
$("item-form").onsubmit = (event) => {
  event.preventDefault();
  changeRubric(...(editing ? ["edit", editing] : ["add"]), $("item-text").value, $("item-points").value);
};
$("questions").onchange = ({ target }) => {
  const chosen = state.questions[target.selectedIndex];
  target.blur();
  paintQuestions();
  go(() => openQuestion(chosen));
};
$("hide-names").checked = localStorage.hideNames === "true";
$("hide-names").onchange = ({ target }) => {
  localStorage.hideNames = target.checked;
  paintMarks();
};
window.addEventListener("beforeunload", (event) => {
  if (unsaved.note || unsaved.score || $("status").textContent === "Saving…") event.preventDefault();
});

inTurn(async () => {
  const wanted = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const questions = await loadQuestions();
  const named = questions.find((one) => one.lesson === wanted.lesson && one.question === wanted.question);
  await openQuestion(named ?? questions.find((one) => one.unmarked) ?? questions[0], named && wanted.student);
  $("status").textContent = "";
});
setInterval(look, LOOK_EVERY_MS);
