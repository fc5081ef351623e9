import type { Quantity } from "./quantities.ts";

const UNITS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const VALUES = new Map<string, number>([
  ...UNITS.map((word, at) => [word, at] as const),
  ...TENS.map((word, at) => [word, 20 + 10 * at] as const),
  ["hundred", 100],
  ["thousand", 1000],
  ["million", 1_000_000],
]);
const WORD = `(?:${[...VALUES.keys()].join("|")})\\b`;
const SPELLED = new RegExp(`\\b${WORD}(?:(?:[ -]|(?<=hundred|thousand) and )${WORD}){0,10}`, "gi");

/** Numbers in English words, as people write amounts: "two hundred and fifty". */
export function spelledNumbersIn(text: string): Quantity[] {
  return Array.from(text.matchAll(SPELLED), (match) => {
    let [total, group] = [0, 0];
    for (const word of match[0].toLowerCase().split(/[ -]/)) {
      const value = VALUES.get(word) ?? 0;
      if (value < 100) group += value;
      else if (value === 100) group = (group || 1) * 100;
      else [total, group] = [total + (group || 1) * value, 0];
    }
    return { type: "number", canonical: `${total + group}`, start: match.index, end: match.index + match[0].length };
  });
}

const COUNTS = new Map(
  `half an,half a,halbe,halben,media,demi,une demi,meia:0.5 a,an,ein,eine,einen,einem,einer,un,una,une,um,uma,een,一:1
  zwei,dos,deux,dois,duas,due,twee,два,две,二,两:2 drei,tres,trois,três,tre,drie,три,三:3
  vier,cuatro,quatre,quatro,quattro,четыре,四:4 fünf,cinco,cinq,cinque,vijf,пять,五:5
  sechs,seis,sei,zes,шесть,六:6 sieben,siete,sete,sette,zeven,семь,七:7 acht,ocho,huit,oito,otto,восемь,八:8
  neun,nueve,neuf,nove,negen,девять,九:9 zehn,diez,dix,dez,dieci,tien,десять,十:10 vierzehn,catorce,quatorze:14
  quince,quinze,quindici:15 dreißig,treinta,trente,trinta,trenta:30`
    .split(/(?<=\d)\s{1,9}/)
    .flatMap((entry) => {
      const [words, number] = entry.split(":");
      return words.split(",").map((word) => [word, number] as const);
    }),
);
const COUNT = new RegExp(
  `(?<![\\p{sc=Latin}\\p{sc=Cyrillic}])(?:${[...COUNTS.keys()].join("|")})(?=[ -]|\\p{sc=Han})`,
  "giu",
);

/** With the small counts of other languages, and the articles. They are numbers only where a unit follows. */
export function countsInWords(text: string): Quantity[] {
  const counts = Array.from(text.matchAll(COUNT), ({ 0: word, index: start }): Quantity => {
    return { type: "number", canonical: COUNTS.get(word.toLowerCase()) ?? "0", start, end: start + word.length };
  });
  return [...spelledNumbersIn(text), ...counts];
}

const HALF_OR_TWICE = /\b(?:half|twice|double|hälfte|mitad|moitié|metade)(?![a-z])/gi;

/** What a person may multiply or divide by: "ten at $12", "half of it". */
export function factorsInWords(text: string): Quantity[] {
  const twos = Array.from(text.matchAll(HALF_OR_TWICE), ({ 0: word, index: start }): Quantity => {
    return { type: "number", canonical: "2", start, end: start + word.length };
  });
  return [...spelledNumbersIn(text).filter(({ canonical }) => +canonical > 1), ...twos];
}
