// What a marker can do. Each change is a new entry of the log, or a new version of an item.

// A key that was pressed this soon after the answer changed was meant for the old one.
const READING_MS = 2000;
// As in points.py: "1,500" means 1.5 to some and 1500 to others.
const NUMBER = /^[-+]?([0-9]{1,6}[.,]?|[0-9]{0,6}(\.[0-9]{1,4}|,[0-9]{1,2}))$/;
const SETTLE_FIRST = "Not saved. First take one of the marks that disagree, or give your own.";

class Refusal extends Error {}

const undoable = [];
// The comment that is being typed: the mark that it began from, and its entry so far.
let draft = null;
let editing = null;
let lastTime = 0;

const now = () => (lastTime = Math.max(Date.now() / 1000, lastTime + 0.001));
const markNow = () => markOf(state.question, state.row);
const markerName = () => $("marker").value.trim() || "unnamed";

function readPoints(text) {
  const plain = text.trim().replace("−", "-");
  if (!NUMBER.test(plain)) throw new Refusal(`“${text.slice(0, 20)}” is not a number of points. Write it like 1.5 or 1,5.`);
  return Number(plain.replace(",", ".")) || 0;
}

function entryFor(row, { replaces, items, adjustment, extra, comment, evidence }, id = newId()) {
  return { id, answer: row.answer, marker: markerName(), time: now(), replaces, items, adjustment, extra, comment, evidence };
}

function add(entry, isDraft = false) {
  takeIn({ entries: [entry] });
  store.keep(entry, isDraft);
}

function change(fields) {
  const { question, row, view } = state;
  if (view?.problem) throw new Refusal("Not saved: this answer could not be shown.");
  if (performance.now() - state.changedAt < READING_MS) throw new Refusal(`Not saved. ${CHANGED}`);
  const before = markNow();
  if (before.dispute && !("adjustment" in fields)) throw new Refusal(SETTLE_FIRST);
  const entry = entryFor(row, { ...before, ...fields });
  const points = pointsIn(entry);
  if (points < 0 || points > question.points) {
    throw new Refusal(`Not saved: a mark must be from 0 to ${question.points}, not ${points}.`);
  }
  undoable.push({ place: placeNow(), answer: row.answer, before });
  add(entry);
  if (!state.isOutdated) say("");
}

// Points are a person's word on the answer as it is shown, and so settle any doubt about it.
function givePoints(scored, adjustment) {
  if (state.question.kind === "file") throw new Refusal("A file gets no points. Press k to confirm it.");
  const items = [...scored, ...markNow().items.filter((id) => !isScored(id))];
  change({ items, adjustment, evidence: adjustment === null ? "" : state.row.evidence });
}

const scoredNow = () => markNow().items.filter(isScored);
const sumOf = (items) => pointsIn({ items, adjustment: 0 });

function toggle(item) {
  const { items, adjustment } = markNow();
  const toggled = items.includes(item.id) ? items.filter((id) => id !== item.id) : [...items, item.id];
  if (item.points === null) return change({ items: toggled });
  const scored = toggled.filter(isScored);
  // A deduction comes off the mark as it stands, or off full marks.
  if (item.points < 0) givePoints(scored, adjustment ?? state.question.points);
  else givePoints(scored, scored.length ? 0 : null);
}

function giveFullMarks() {
  const earned = rubricOf(state.question).scored.filter((item) => item.points > 0).map((item) => item.id);
  const starts = earned.map((_, place) => earned.slice(0, place + 1));
  const items = starts.find((some) => sumOf(some) === state.question.points) ?? [];
  givePoints(items, rounded(state.question.points - sumOf(items)));
}

function typeScore(text) {
  if (!text.trim()) return givePoints([], null);
  givePoints(scoredNow(), rounded(readPoints(text) - sumOf(scoredNow())));
}

function typeExtra(text) {
  const [extra, most] = [text.trim() ? readPoints(text) : 0, state.question.mostExtra];
  if (extra < 0 || extra > most) throw new Refusal(`Not saved: extra credit must be from 0 to ${most}, not ${extra}.`);
  change({ extra });
}

function unmark() {
  change({ items: markNow().items.filter((id) => !isScored(id)), adjustment: null, evidence: "" });
  say("Unmarked. Press z to undo.");
}

// Points that are only confirmed stay automatic, and so follow a better regrade.
function confirmAsItIs() {
  const { question, row } = state;
  if (!row.inDoubt) throw new Refusal("There is no doubt about this answer to settle.");
  if (question.kind === "written") givePoints(scoredNow(), markNow().adjustment ?? 0);
  else change({ evidence: row.evidence });
}

function adopt({ items, adjustment, extra, comment, evidence }) {
  change({ items, adjustment, extra, comment, evidence });
}

function undo() {
  const { place, answer, before } = undoable.pop() ?? {};
  const { question, row } = located(place ?? {});
  if (!row || row.answer !== answer) throw new Refusal("There is nothing to undo.");
  const { replaces } = markOf(question, row);
  // A disagreement comes back as it was, with each opinion under its own marker's name.
  for (const earlier of before.dispute ?? [before]) {
    add({ ...entryFor(row, { ...earlier, replaces }), marker: earlier.marker ?? markerName() });
  }
  open(question, row);
  say("Undone.");
}

// Every letter is kept at once. Until the entry has left this page, the next letter rewrites it.
function typeComment(comment) {
  if (!draft) {
    if (markNow().dispute) {
      $("note").value = markNow().comment;
      throw new Refusal(SETTLE_FIRST);
    }
    draft = { mark: markNow(), id: null, isSealed: false };
    undoable.push({ place: placeNow(), answer: state.row.answer, before: draft.mark });
  }
  if (draft.isSealed) draft = { mark: { ...draft.mark, replaces: [draft.id] }, id: null, isSealed: false };
  draft.id ??= newId();
  add(entryFor(state.row, { ...draft.mark, comment }, draft.id), true);
}

function sealDraft() {
  if (draft) draft.isSealed = true;
}

function endDraft() {
  draft = null;
}

// The rubric

const marksWith = ({ id }) => state.question.rows.map((row) => markOf(state.question, row)).filter((mark) => mark.items.includes(id));

function saveItem(typedText, typedPoints) {
  const { lesson, cell, points: maximum } = state.question;
  const [text, points] = [typedText.trim().replace(/\s+/g, " "), typedPoints.trim() ? readPoints(typedPoints) : null];
  const others = Object.values(rubricOf(state.question)).flat().filter((item) => item.id !== editing?.id);
  if (!text) throw new Refusal("An item needs a text.");
  if (others.some((item) => item.text === text)) throw new Refusal("The rubric has this text already.");
  if (Math.abs(points) > maximum) throw new Refusal(`An item cannot outweigh the question's ${maximum} points.`);
  if (editing) checkEdit(points);
  addItem({ id: newId(), lesson, cell, maximum, place: now(), is_removed: false, ...editing, text, points });
}

function checkEdit(points) {
  if ((points === null) !== (editing.points === null)) throw new Refusal("An item keeps having points, and a comment none. Add a new one.");
  const shifted = marksWith(editing).map((mark) => rounded(mark.given + points - log.items.get(editing.id).points));
  const outside = shifted.filter((score) => score < 0 || score > state.question.points).length;
  if (!outside) return;
  throw new Refusal(
    `Not changed: it would take marks outside 0 to ${state.question.points} (${outside} of them). ` +
      "To move points between items, lower one before you raise the other.",
  );
}

function removeItem() {
  const uses = marksWith(editing).length;
  if (uses && editing.points !== null) throw new Refusal(`Not removed: marks still use this item (${uses}).`);
  addItem({ ...editing, is_removed: true });
}

function addItem(fields) {
  const item = { ...fields, marker: markerName(), time: Math.max(now(), (log.items.get(fields.id)?.time ?? 0) + 0.001) };
  takeIn({ items: [item] });
  store.keep(item);
  edit(null);
  say("");
}
