// The log as this page knows it, and the mark that follows from it. `ledger/marks.py` has the same
// rules, and describes an entry and an item.

const log = { entries: new Map(), items: new Map(), marks: new Map() };
const NOTHING = { items: [], adjustment: null, extra: 0, comment: "", evidence: "" };

const rounded = (points) => Number(points.toFixed(4));
const isScored = (id) => log.items.get(id).points !== null;
const entriesOf = (answer) => [...(log.entries.get(answer)?.values() ?? [])];
const byTime = (a, b) => a.time - b.time || (a.id < b.id ? -1 : 1);

function takeIn({ entries = [], items = [] }) {
  for (const item of items) {
    const known = log.items.get(item.id);
    if (known && known.time >= item.time) continue;
    log.items.set(item.id, item);
    log.marks.clear();
  }
  for (const entry of entries) {
    if (!log.entries.has(entry.answer)) log.entries.set(entry.answer, new Map());
    log.entries.get(entry.answer).set(entry.id, entry);
    log.marks.delete(entry.answer);
  }
}

function pointsIn({ adjustment, items }) {
  if (adjustment === null) return null;
  return rounded(items.reduce((sum, id) => sum + (log.items.get(id).points ?? 0), adjustment));
}

function markOf(question, { answer }) {
  if (!log.marks.has(answer)) log.marks.set(answer, merged(entriesOf(answer), question.points));
  return log.marks.get(answer);
}

function merged(entries, maximum) {
  const replaced = new Set(entries.flatMap((entry) => entry.replaces));
  const latest = entries.filter((entry) => !replaced.has(entry.id)).sort(byTime);
  const opinions = latest.filter((entry) => entry.adjustment !== null || entry.extra);
  const differ = new Set(opinions.map((entry) => `${pointsIn(entry)} ${entry.extra}`)).size > 1;
  const isDisputed = differ || opinions.some((entry) => pointsIn(entry) < 0 || pointsIn(entry) > maximum);
  const base = isDisputed ? NOTHING : (opinions[0] ?? latest.find((entry) => entry.evidence) ?? NOTHING);
  const reused = latest.flatMap((entry) => entry.items).filter((id) => !isScored(id));
  const comments = latest.map((entry) => entry.comment.trim()).filter(Boolean);
  return {
    replaces: latest.map((entry) => entry.id),
    items: [...base.items.filter(isScored), ...new Set(reused)],
    adjustment: base.adjustment,
    extra: base.extra,
    comment: [...new Set(comments)].join("\n\n"),
    evidence: base.evidence,
    given: pointsIn(base),
    dispute: isDisputed ? opinions : null,
  };
}

function isHeld(question, row) {
  const { given, evidence, dispute } = markOf(question, row);
  const isOverridden = given !== null && (question.kind === "exercise" || !evidence);
  return Boolean(dispute) || (row.inDoubt && !isOverridden && evidence !== row.evidence);
}

const scoreOf = (question, row) => markOf(question, row).given ?? row.automatic;
const isOpen = (question, row) => scoreOf(question, row) === null || isHeld(question, row);
const openRows = (question) => question.rows.filter((row) => isOpen(question, row));

function rubricOf({ lesson, cell, points }) {
  const fits = (item) => item.lesson === lesson && item.cell === cell && (item.points === null || item.maximum === points);
  const items = [...log.items.values()].filter(fits).sort((a, b) => a.place - b.place);
  // A marker elsewhere may have given an item while it was being removed here.
  const own = markOf(state.question, state.row).items;
  const shown = items.filter((item) => !item.is_removed || own.includes(item.id));
  return { scored: shown.filter((item) => item.points !== null), comments: shown.filter((item) => item.points === null) };
}
