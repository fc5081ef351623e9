import { isTentative, onUndo, push } from "../../common/undo.ts";
import type { Holding } from "./holdings.ts";
import { PhraseTable } from "./phrase-table.ts";
import type { Words } from "./words.ts";

/** A few words from a longer text, known by a number. */
export type Sample = number;

/** A leaf of an event's payload, in which samples were found. */
export type Place = Pick<Holding, "event" | "how" | "path" | "key" | "text">;

export const PASSAGE_WORDS = 8;
/** Where each character is a word, eight of them are only a stock phrase. */
const PASSAGE_CHARACTERS = 16;
const PASSAGE_SAMPLES = 48;
const MIN_STRIDE = 3;

// What is kept of each sample: 1 + the number of the place that first held it, and where in that place's text; the
// index of the last event that held it; and how many have.
const FIRST_PLACE = 0;
const START = 1;
const END = 2;
const LAST_HOLDER = 3;
const HOLDERS = 4;
const CELLS = 5;

/** Who first held the samples of longer texts. A run has ten samples for each text, so they are numbers in one array. */
export class Passages {
  private readonly table = new PhraseTable(PASSAGE_WORDS);
  private readonly places: Place[] = [];
  private cells = new Int32Array(0);

  /** Starts to watch for evenly spread samples of a text. */
  watch(words: Words, onNew: (sample: Sample, from: number, to: number) => void): Sample[] {
    const stride = Math.max(MIN_STRIDE, Math.ceil(words.count / PASSAGE_SAMPLES));
    const samples: Sample[] = [];
    for (let from = 0; from + PASSAGE_WORDS <= words.count; from += stride) {
      let to = from + PASSAGE_WORDS;
      while (to <= words.count && words.end(to - 1) - words.start(from) < PASSAGE_CHARACTERS) to++;
      if (to > words.count) break;
      const next = this.table.size;
      const sample = this.table.add(words, from, to);
      const isNew = sample === next;
      if (isNew) onNew(sample, from, to);
      if (isNew || !samples.includes(sample)) samples.push(sample);
    }
    return samples;
  }

  find(words: Words, found: (sample: Sample, start: number, end: number) => void): void {
    this.table.find(words, found);
  }

  note(sample: Sample, place: Place, start: number, end: number): void {
    if (this.cells.length < this.table.size * CELLS) this.grow();
    const { cells, places } = this;
    const at = sample * CELLS;
    if (isTentative()) {
      const before = cells.slice(at, at + CELLS);
      onUndo(() => this.cells.set(before, at));
    }
    if (cells[at + FIRST_PLACE] === 0) {
      if (places[places.length - 1] !== place) push(places, place);
      cells[at + FIRST_PLACE] = places.length;
      cells[at + START] = start;
      cells[at + END] = end;
    } else if (cells[at + LAST_HOLDER] === place.event.index) return;
    cells[at + LAST_HOLDER] = place.event.index;
    cells[at + HOLDERS]++;
  }

  holdersOf(sample: Sample): number {
    return this.cells[sample * CELLS + HOLDERS] ?? 0;
  }

  /** For a sample that has holders. */
  firstPlaceOf(sample: Sample): Place {
    return this.places[this.cells[sample * CELLS + FIRST_PLACE] - 1];
  }

  /** For a sample that has holders. */
  firstHoldingOf(sample: Sample): Holding {
    const { event, how, path, key, text } = this.firstPlaceOf(sample);
    const at = sample * CELLS;
    return { event, how, path, key, text, start: this.cells[at + START], end: this.cells[at + END] };
  }

  private grow(): void {
    const old = this.cells;
    this.cells = new Int32Array(Math.max(this.table.size * CELLS, 2 * old.length));
    this.cells.set(old);
  }
}
