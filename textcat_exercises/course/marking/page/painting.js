// Showing the state. Only what the package has rendered goes in as HTML; all else is text.

const ITEM_KEYS = [..."123456789"];
const COMMENT_KEYS = [..."qwertyuiop"];
const TWINS_SHOWN = 4;
// In the history, one marker's quick changes count as one.
const ONE_SITTING_SECONDS = 20;

const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);
const hidesNames = () => packet?.hidesNames || $("hide-names").checked;
const nameOf = (row) => (hidesNames() ? `Student ${row.student.slice(0, 5)}` : row.name);
const fullNameOf = (row) => (hidesNames() || row.id === row.name ? nameOf(row) : `${row.name} (${row.id})`);
// The list may be long, so a row's button is made anew only if it has changed.
let shownRows = { key: null, buttons: [] };
let message = { text: "", isRefusal: false };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (action, properties, ...children) => element("button", { type: "button", onclick: () => act(action), ...properties }, ...children);
const remark = (...children) => element("div", { className: "remark" }, ...children);

// What is unchanged stays in place, or a click that has begun on it would be lost.
function fill(id, children) {
  const present = [...$(id).children];
  children.forEach((child, place) => {
    if (!present[place]) $(id).append(child);
    else if (!present[place].isEqualNode(child)) present[place].replaceWith(child);
  });
  present.slice(children.length).forEach((child) => child.remove());
}

function say(text, isRefusal = false) {
  message = { text, isRefusal };
  state.isAtEnd = false;
  paintMessage();
}

function paintMessage() {
  const { text, isRefusal } = store.problem ? { text: store.status, isRefusal: true } : state.isAtEnd ? { text: atTheEnd() } : message;
  if ($("message").textContent !== text) $("message").textContent = text;
  Object.assign($("message"), { hidden: !text, className: isRefusal ? "refusal" : "" });
}

// It is worked out at each showing, since a grading run may bring new answers meanwhile.
function atTheEnd() {
  if (openRows(state.question).length) return "There is a new answer to mark. Press Enter.";
  if (state.questions.some((one) => openRows(one).length)) return "Every answer to this question is marked. Press n for the next question.";
  return `Every answer is marked. ${packet ? "Press “Save marks”, and send that file back." : "End textcat mark with Ctrl+C."}`;
}

function paint() {
  document.body.ariaBusy = String(!state.view || Boolean(store.outbox?.size));
  $("status").textContent = store.problem ? "" : store.status;
  paintMessage();
  if (!state.row) return;
  paintHeader();
  paintRows();
  paintMark();
  paintRubric();
  paintRemarks();
  paintHistory();
}

function paintHeader() {
  const { question, questions } = state;
  const done = question.rows.length - openRows(question).length;
  Object.assign($("progress"), { max: question.rows.length, value: done });
  $("count").textContent = `${done} of ${question.rows.length} marked`;
  const options = questions.map((one) => {
    const left = openRows(one).length;
    const standing = left ? `${left} left` : one.kind === "exercise" ? "automatic" : "done";
    return element("option", {}, `${one.lesson}: ${one.title} (${standing})`);
  });
  fill("questions", options);
  if (document.activeElement !== $("questions")) $("questions").selectedIndex = questions.findIndex((one) => isSameQuestion(one, question));
  const held = questions.reduce((count, one) => count + one.rows.filter((row) => isHeld(one, row)).length, 0);
  Object.assign($("held"), { hidden: !held, textContent: `Held: ${held}` });
}

function scoreLabel(question, row) {
  if (isHeld(question, row)) return "held";
  if (question.kind === "file") return "✓";
  const isBlank = question.kind === "written" && row.automatic === 0;
  return String(markOf(question, row).given ?? (isBlank ? "blank" : (row.automatic ?? "")));
}

function paintRows() {
  const { question } = state;
  const wanted = $("find").value.trim().toLowerCase();
  if (shownRows.key !== question) {
    shownRows = { key: question, buttons: question.rows.map((row) => button(() => open(question, row), { tabIndex: -1 })) };
    $("rows").replaceChildren(...shownRows.buttons);
  }
  const filter = `${hidesNames()} ${wanted}`;
  question.rows.forEach((row, place) => {
    const [made, mark, isCurrent] = [shownRows.buttons[place], markOf(question, row), row === state.row];
    if (made.mark === mark && made.isCurrent === isCurrent && made.filter === filter) return;
    Object.assign(made, { mark, isCurrent, filter, ariaCurrent: String(isCurrent) });
    made.className = isOpen(question, row) ? "" : "marked";
    made.hidden = !fullNameOf(row).toLowerCase().includes(wanted);
    const parts = [nameOf(row), hidesNames() ? "" : (row.tag ?? ""), row.twins?.length ? "≈" : "", scoreLabel(question, row)];
    const shown = parts.map((text, n) => element(n === 3 ? "b" : "span", {}, text));
    if (made.textContent !== parts.join("")) made.replaceChildren(...shown);
  });
}

function scrollToRow() {
  $("rows").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

function paintMark() {
  const { question, row } = state;
  const mark = markNow();
  document.body.className = question.kind;
  $("name").textContent = fullNameOf(row);
  $("maximum").textContent = `of ${question.points}`;
  $("score").placeholder = row.automatic ?? "";
  for (const [id, text] of [["score", mark.given ?? ""], ["extra", mark.extra || ""], ["note", mark.comment]]) {
    if (document.activeElement !== $(id)) $(id).value = text;
  }
  $("confirm").hidden = !row.inDoubt || !isHeld(question, row) || Boolean(mark.dispute);
  $("confirm-text").textContent = question.kind === "file" ? "Confirm this file" : `Confirm ${scoreOf(question, row)} of ${question.points}`;
  $("score-remark").textContent = scoreRemark(mark);
  const choices = (mark.dispute ?? []).map((entry) => button(() => adopt(entry), { value: entry.id }, described(entry)));
  fill("dispute", choices.length ? [remark(element("b", {}, "These marks cannot both stand. Take one, or give your own."), ...choices)] : []);
}

function scoreRemark({ given, adjustment, items, evidence }) {
  const { question, row } = state;
  if (row.inDoubt && evidence && evidence !== row.evidence && isHeld(question, row)) return "What this rests on has changed since it was settled.";
  if (given !== null && question.kind === "exercise") return `This overrides the automatic ${row.automatic}.`;
  if (row.inDoubt && !isHeld(question, row)) return "The doubt is settled.";
  if (given === null && row.automatic === 0 && question.kind === "written" && !row.inDoubt) return "Not answered, so it has 0 already.";
  return items.some(isScored) && adjustment ? `The items, adjusted by ${signed(adjustment)}.` : "";
}

function described(entry) {
  const points = pointsIn(entry) ?? (entry.evidence ? "confirmed" : "no mark");
  const words = [...entry.items.map((id) => log.items.get(id).text), entry.comment].filter(Boolean);
  return `${entry.marker}: ${points}${entry.extra ? ` and ${entry.extra} extra` : ""}${words.length ? ` (${words.join("; ")})` : ""}`;
}

function paintRubric() {
  const line = (keys) => (item, place) => {
    const apply = button(
      () => toggle(log.items.get(item.id)),
      { className: "apply", value: item.id, ariaPressed: String(markNow().items.includes(item.id)) },
      element("kbd", {}, keys[place] ?? ""),
      element("b", {}, item.points === null ? "" : signed(item.points)),
      element("span", { className: "text" }, item.text),
    );
    const uses = marksWith(item).length;
    const properties = { className: "edit", title: `Answers that have it: ${uses}`, disabled: !store.mayEdit(item) };
    const editor = button(() => edit(log.items.get(item.id)), properties, `${store.mayEdit(item) ? "Edit\n" : ""}${uses}×`);
    return element("div", { className: "item" }, apply, editor);
  };
  const { scored, comments } = rubricOf(state.question);
  fill("items", [...scored.map(line(ITEM_KEYS)), ...comments.map(line(COMMENT_KEYS))]);
}

function paintRemarks() {
  const { question, row, view } = state;
  const alike = question.rows.filter((one) => row.twins?.includes(one.answer));
  const shown = alike.sort((a, b) => isOpen(question, a) - isOpen(question, b)).slice(0, TWINS_SHOWN);
  const links = shown.map(({ student, ...one }) =>
    button(() => openQuestion(state.question, student), { value: student }, `${nameOf({ student, ...one })}: ${scoreOf(question, one) ?? "unmarked"}`),
  );
  fill("remarks", [
    ...(view?.remarks ?? []).map((innerHTML) => element("div", { className: "remark", innerHTML })),
    ...(view?.documents ?? []).map(([stored, name]) => remark("Handed in too: ", button(() => fetchDocument(stored, name), { value: stored }, name))),
    ...(links.length ? [remark("Nearly the same words as ", ...links, alike.length > TWINS_SHOWN ? " and more" : "")] : []),
  ]);
}

// A student's file is only ever downloaded. Shown from here, it would share this page's rights.
async function fetchDocument(stored, name) {
  const content = await store.document(stored).catch(() => null);
  if (content) download(name, Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0)));
  else say("This file is too large, damaged or out of reach. Open it in the LMS's download.", true);
}

function paintHistory() {
  const entries = entriesOf(state.row.answer).sort(byTime);
  const isPassing = (entry) =>
    entries.some((later) => later.replaces.includes(entry.id) && later.marker === entry.marker && later.time - entry.time < ONE_SITTING_SECONDS);
  const when = (time) => (time ? new Date(time * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "");
  const lines = entries.filter((entry) => !isPassing(entry)).reverse();
  $("history-box").hidden = !lines.length;
  fill("history", lines.map((entry) => element("p", { className: "typed" }, element("span", { className: "quiet" }, `${when(entry.time)} `), described(entry))));
}

function paintView() {
  const { question, view } = state;
  const put = (id) => $(id).replaceChildren(...(view?.[id] ?? []).map((innerHTML) => element("div", { innerHTML })));
  document.title = `Marking: ${question.title}`;
  $("title").textContent = question.title;
  $("question-text").innerHTML = question.html;
  $("model").innerHTML = question.model ?? "";
  ["answer", "task", "outputs", "earlier"].forEach(put);
  if (!view?.answer) $("answer").textContent = view?.problem ?? "Loading…";
  $("outputs-title").hidden = !view?.outputs?.length;
  $("earlier-box").hidden = !view?.earlier?.length;
  $("earlier-title").textContent = question.kind === "written" ? "Earlier in the lesson" : "All their cells";
  $("answer-box").scrollTop = $("outputs-box").scrollTop = 0;
}

function edit(item) {
  editing = item;
  $("item-text").value = item?.text ?? "";
  $("item-points").value = item?.points ?? "";
  $("item-save").textContent = item ? "Change everywhere" : "Add";
  $("item-remove").hidden = $("item-cancel").hidden = !item;
  if (item) $("item-text").focus();
}
