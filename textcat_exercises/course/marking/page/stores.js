// Where marks are kept: with `textcat mark`, or in this browser until a packet saves them as a file.

const SYNC_EVERY_MS = 2000;
const newId = () => [...crypto.getRandomValues(new Uint8Array(10))].map((n) => n.toString(16).padStart(2, "0")).join("");
const isEntry = (record) => "answer" in record;
const sorted = (records) => ({ entries: records.filter(isEntry).sort(byTime), items: records.filter((one) => !isEntry(one)) });

// The browser's storage, which may be switched off or full. Each record has a key of its own, so
// that two tabs never overwrite each other.
const drawer = {
  isSound: true,
  use(action, otherwise) {
    try {
      return action();
    } catch {
      this.isSound = false;
      return otherwise;
    }
  },
  get: (key) => drawer.use(() => JSON.parse(localStorage.getItem(`textcat ${key}`)), null),
  set: (key, value) => drawer.use(() => localStorage.setItem(`textcat ${key}`, JSON.stringify(value))),
  remove: (key) => drawer.use(() => localStorage.removeItem(`textcat ${key}`)),
  all(start) {
    const keys = this.use(() => Object.keys(localStorage), []).filter((key) => key.startsWith(`textcat ${start}`));
    return keys.map((key) => this.get(key.slice("textcat ".length)));
  },
};

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

class PacketStore {
  taken = [];

  constructor(packet) {
    this.packet = packet;
    // A later packet for the same marker finds the work of this one.
    this.shelf = JSON.stringify([packet.folder, packet.marker]);
    this.own = new Map();
  }

  start() {
    takeIn(this.packet);
    this.fetchOwn();
    addEventListener("storage", () => (this.fetchOwn(), paint()));
    receive(this.packet);
  }

  fetchOwn() {
    const records = drawer.all(`${this.shelf} record`);
    for (const record of records) this.own.set(record.id, record);
    const { entries, items } = sorted(records);
    takeIn({ items, entries: entries.filter((entry) => entry.answer in this.packet.views) });
    this.savedAt = drawer.get(`${this.shelf} saved`) ?? this.savedAt ?? 0;
  }

  keep(record) {
    // The file must hold every item that its marks name, even one of an earlier packet.
    for (const one of [record, ...(record.items ?? []).map((id) => log.items.get(id))]) {
      this.own.set(one.id, one);
      drawer.set(`${this.shelf} record ${one.id}`, one);
    }
  }

  get unsaved() {
    const fresh = [...this.own.values()].filter((one) => isEntry(one) && one.time > this.savedAt);
    return new Set(fresh.map((entry) => entry.answer)).size;
  }

  get status() {
    if (!drawer.isSound) return "This browser keeps nothing: save before you close it";
    return this.unsaved ? `${this.packet.marker}: ${this.unsaved} kept here, not yet in a file` : this.packet.marker;
  }

  get isAtRisk() {
    return !drawer.isSound && this.unsaved > 0;
  }

  save() {
    const name = `marks-${this.packet.marker.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
    const records = [...this.own.values()];
    download(name, JSON.stringify({ textcat: "marks", ...sorted(records) }));
    this.savedAt = records.reduce((latest, one) => (isEntry(one) ? Math.max(latest, one.time) : latest), 0);
    drawer.set(`${this.shelf} saved`, this.savedAt);
    return name;
  }

  mayEdit = (item) => item.marker === this.packet.marker;
  document = async (name) => this.packet.documents[name];
  moved() {}

  async view(answer) {
    const { documents, ...parts } = this.packet.views[answer];
    const filled = Object.entries(parts).map(([name, places]) => [name, places.map((n) => this.packet.pieces[n])]);
    return { documents, ...Object.fromEntries(filled) };
  }
}

class ServerStore {
  outbox = new Map();
  taken = [];
  problem = "";
  known = { stamp: "", last: 0 };
  // It outlasts a reload, so that the page does not keep its own answer from itself.
  page = drawer.use(() => (sessionStorage.markingPage ??= newId()), newId());

  async ask(action, fields) {
    const response = await fetch(`mark/${action}`, {
      method: "POST",
      headers: { "X-XSRFToken": document.cookie.match(/(?:^|; )_xsrf=([^;]*)/)?.[1] ?? "" },
      body: JSON.stringify(fields),
    }).catch(() => null);
    if (!response) throw new Error("textcat mark is no longer running. Start it again, and open its address.");
    if (response.status === 403) throw new Error("Open the address that textcat mark printed.");
    const reply = await response.json();
    if (!response.ok) throw new Error(reply.message);
    return reply;
  }

  start() {
    this.sync();
    setInterval(() => this.sync(), SYNC_EVERY_MS);
  }

  // One request at a time. What is added meanwhile goes with the next.
  async sync() {
    this.isWanted = this.isBusy;
    if (this.isBusy) return;
    this.isBusy = true;
    const sent = [...this.outbox.values()];
    sealDraft();
    try {
      const fields = { page: this.page, answer: state.row?.answer ?? "", ...this.known, ...sorted(sent) };
      this.accept(await this.ask("sync", fields), sent);
      this.problem = "";
    } catch (error) {
      this.problem = error.message;
    }
    this.isBusy = false;
    paint();
    if (this.isWanted && !this.problem) this.sync();
  }

  accept(reply, sent) {
    for (const record of sent.filter((one) => this.outbox.get(one.id) === one)) {
      this.outbox.delete(record.id);
      drawer.remove(`${this.folder} unsent ${record.id}`);
    }
    this.hasSaved ||= sent.length > 0;
    this.known = { stamp: reply.stamp, last: reply.last };
    this.taken = reply.taken;
    takeIn(reply);
    if (reply.foreign) say(`Not saved: ${reply.foreign} marks are for answers that this folder lacks.`, true);
    if (!reply.questions) return;
    if (!this.folder) {
      this.folder = reply.folder;
      // Marks that an earlier visit could not deliver.
      const left = drawer.all(`${this.folder} unsent`);
      for (const record of left) this.outbox.set(record.id, record);
      this.isWanted ||= left.length > 0;
    }
    receive(reply);
  }

  keep(record, isDraft = false) {
    this.outbox.set(record.id, record);
    drawer.set(`${this.folder} unsent ${record.id}`, record);
    if (!isDraft) this.sync();
  }

  get status() {
    if (this.problem) return `NOT SAVED. ${this.problem}`;
    return this.outbox.size ? "Saving…" : this.hasSaved ? "Saved" : "";
  }

  get isAtRisk() {
    return this.outbox.size > 0;
  }

  mayEdit = () => true;
  moved = () => this.sync();
  view = (answer, hidesNames) => this.ask("view", { answer, hidesNames });
  document = async (name) => (await this.ask("document", { name })).content;
}

const packet = JSON.parse(document.getElementById("packet").textContent);
const store = packet ? new PacketStore(packet) : new ServerStore();
