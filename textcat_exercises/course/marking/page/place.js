// Which answer is open. A key changes this at once, so nothing can land on another answer.

const $ = (id) => document.getElementById(id);
const state = { questions: [], question: null, row: null, view: null, changedAt: -Infinity, isOutdated: false };
const visited = [];
const views = new Map();
const MOST_VIEWS = 20;
const CHANGED = "This answer has just changed, since the notebook was graded again. Read it anew.";

const isSameQuestion = (a, b) => a?.lesson === b?.lesson && a?.cell === b?.cell;
const placeNow = () => ({ lesson: state.question.lesson, cell: state.question.cell, student: state.row.student });
const isTyping = () => document.activeElement.matches("#note, #score, #extra");

// The class as it has been graded, at the start and after each grading run.
function receive({ questions, marker }) {
  state.questions = questions;
  $("marker").value ||= (!packet && drawer.get("marker")) || marker;
  views.clear();
  if (!questions.length) return say("No notebook has been graded.");
  if (!state.row) return openFirst();
  const { question, row } = located(placeNow());
  const isSame = row?.answer === state.row.answer && row.evidence === state.row.evidence;
  if (isSame) return open(question, row, false);
  state.isOutdated = true;
  if (isTyping()) say("This answer has just been replaced. Your comment stays with the old one. Press Esc to see the new one.", true);
  else leaveOutdated();
}

function leaveOutdated() {
  const { question, row } = located(placeNow());
  if (row) open(question, row, false);
  else openFirst();
  state.changedAt = performance.now();
  say(row ? CHANGED : "The answer that was open is no longer among the graded ones.", true);
}

function located(place) {
  const question = state.questions.find((one) => isSameQuestion(one, place));
  return { question, row: question?.rows.find((row) => row.student === place.student) };
}

function openFirst() {
  const { question, row } = located(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  if (row) return open(question, row);
  const written = state.questions.find((one) => one.kind === "written");
  openQuestion(state.questions.find((one) => openRows(one).length) ?? written ?? state.questions[0]);
}

function open(question, row, remember = true) {
  const hasMoved = row.answer !== state.row?.answer;
  if (hasMoved) {
    if (state.row && remember) visited.push(placeNow());
    Object.assign(state, { view: null, changedAt: -Infinity });
    endDraft();
    say("");
  }
  if (!isSameQuestion(question, state.question)) edit(null);
  Object.assign(state, { question, row, isOutdated: false });
  noteInAddress();
  if (hasMoved) paintView();
  paint();
  scrollToRow();
  loadView();
  if (hasMoved) store.moved();
}

// A reload then stays on this answer, and the token is gone from the address.
function noteInAddress() {
  try {
    history.replaceState(null, "", `${location.href.split(/[?#]/)[0]}#${new URLSearchParams(placeNow())}`);
  } catch {
    // Some browsers refuse many quick changes of the address.
  }
}

function viewOf({ answer }) {
  if (!views.has(answer)) views.set(answer, store.view(answer, $("hide-names").checked));
  if (views.size > MOST_VIEWS) views.delete(views.keys().next().value);
  return views.get(answer);
}

async function loadView() {
  const { row } = state;
  const view = await viewOf(row).catch((error) => (views.delete(row.answer), { problem: error.message }));
  if (row !== state.row) return;
  if (JSON.stringify(view) !== JSON.stringify(state.view)) {
    state.view = view;
    paintView();
  }
  paint();
  const next = nextOpenRow(state.question, row);
  if (next) viewOf(next).catch(() => views.delete(next.answer));
}

function nextOpenRow(question, after) {
  const start = question.rows.indexOf(after) + 1;
  const following = [...question.rows.slice(start), ...question.rows.slice(0, Math.max(start - 1, 0))];
  return following.find((row) => isOpen(question, row) && !store.taken.includes(row.answer));
}

function openQuestion(question, student = null) {
  const own = question.rows.find((row) => row.student === student);
  open(question, own ?? nextOpenRow(question, null) ?? question.rows[0]);
}

function goToNext() {
  const next = nextOpenRow(state.question, state.row);
  if (next) return open(state.question, next);
  const left = openRows(state.question);
  state.isAtEnd = !left.length;
  if (left.some((row) => row !== state.row)) say("The other unmarked answers are open in another marker's page.");
  else if (left.length) say("This is the last unmarked answer.");
  paint();
}

function questionsAfter() {
  const after = state.questions.findIndex((one) => isSameQuestion(one, state.question)) + 1;
  return [...state.questions.slice(after), ...state.questions.slice(0, after)];
}

function goToNextQuestion() {
  const following = questionsAfter();
  openQuestion(following.find((one) => openRows(one).length) ?? following[0]);
}

function goToNextHeld() {
  const held = state.questions.flatMap((one) => one.rows.filter((row) => isHeld(one, row)).map((row) => [one, row]));
  const next = held[(held.findIndex(([, row]) => row === state.row) + 1) % held.length];
  if (next) open(...next);
}

function goToNeighbour(by) {
  const row = state.question.rows[state.question.rows.indexOf(state.row) + by];
  if (row) open(state.question, row);
}

function goToOtherAnswer(by) {
  const { student } = state.row;
  const own = state.questions.filter((one) => one.rows.some((row) => row.student === student));
  const question = own[own.indexOf(state.question) + by];
  if (question) openQuestion(question, student);
}

function goBack() {
  const { question, row } = located(visited.pop() ?? {});
  if (row) open(question, row, false);
}
