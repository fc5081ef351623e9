// Words that name a day by today's: "tomorrow", "Friday", "next week". Most come from Intl.
import { once } from "../../common/once.ts";
import { LANGUAGES } from "./months.ts";
import { UNSPACED_LETTER } from "./words.ts";

export interface DayWord {
  kind: "day" | "weekday" | "week" | "month" | "weekend" | "month's end";
  /** How many days, weeks or months from today. For a weekday, its number from Sunday. */
  number: number;
  /** It may well mean something else, so it can ground a date but never contradict one. */
  isLoose: boolean;
  start: number;
  end: number;
}

type Meaning = Pick<DayWord, "kind" | "number">;

const BY_HAND: [string, DayWord["kind"], number][] = [
  ["day after tomorrow", "day", 2],
  ["day before yesterday", "day", -2],
  ["tonight,this morning,this afternoon,this evening,end of day,now", "day", 0],
  ["tmrw,あした", "day", 1],
  ["last night", "day", -1],
  [
    "nächsten woche,kommende woche,kommenden woche,semana que viene,semana próxima,semana que vem,prossima settimana",
    "week",
    1,
  ],
  ["nächster monat,nächsten monats,mes que viene,próximo mes,mês que vem,prossimo mese", "month", 1],
  ["end of the week,end of week", "week", 0],
  ["weekend,week-end,wochenende,fin de semana,fim de semana,fine settimana,выходные,週末,周末,주말", "weekend", 0],
  [
    "end of the month,end of month,month end,month-end,monatsende,ende des monats,fin de mes,fin du mois,fim do mês,fine mese,月末,月底",
    "month's end",
    0,
  ],
];
const SHORT_WEEKDAYS = [
  "sun,周日",
  "mon,周一",
  "tue,tues,周二",
  "wed,周三",
  "thu,thur,thurs,周四",
  "fri,周五",
  "sat,周六",
];
/** "Here" in German, "second" in Spanish, a market or a week, and the morning. */
const LOOSE = /^(?:hier|sun|sat|mon|wed|segunda|quarta|quinta|sexta|pazar|minggu|senin|вчора)$/;
const BEFORE_MORNING = /(?:guten|goede|am|heute|jeden|la|esta) $/i;

function inLanguage(language: string): [string, Meaning][] {
  const relative = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  const weekday = new Intl.DateTimeFormat(language, { weekday: "long", timeZone: "UTC" });
  const fromToday = (["day", "week", "month"] as const).flatMap((kind) =>
    [-2, -1, 0, 1, 2].map((number): [string, Meaning] => [relative.format(number, kind), { kind, number }]),
  );
  const weekdays = SHORT_WEEKDAYS.flatMap((_, number) => {
    const name = weekday.format(Date.UTC(2023, 0, 1 + number));
    // As it stands in a sentence: "sexta", "金曜", "в пятницу", "w środę".
    const forms = [name, name.replace(/-feira$|(?<=曜)日$/, ""), name.replace(/а$/, "у").replace(/я$/, "ю")];
    if (language === "pl") forms.push(name.replace(/a$/, "ę"));
    return forms.map((form): [string, Meaning] => [form, { kind: "weekday", number }]);
  });
  return [...fromToday, ...weekdays].filter(([words]) => !/\p{Nd}/u.test(words));
}

const plain = (words: string): string => words.toLowerCase().replace(/[’ʼ]/g, "'");

const vocabulary = once(() => {
  const listed = [...BY_HAND, ...SHORT_WEEKDAYS.map((words, number) => [words, "weekday", number] as const)];
  const meanings = new Map(
    [
      ...LANGUAGES.flatMap(inLanguage),
      ...listed.flatMap(([all, kind, number]) => all.split(",").map((words) => [words, { kind, number }] as const)),
    ].map(([words, meaning]) => [plain(words), meaning]),
  );
  const longestFirst = [...meanings.keys()].sort((a, b) => b.length - a.length);
  const either = (unspaced: boolean): string =>
    longestFirst.filter((words) => UNSPACED_LETTER.test(words) === unspaced).join("|");
  return {
    meanings,
    pattern: new RegExp(`(?<![\\p{L}\\d_])(?:${either(false)})(?![\\p{L}\\d_])|${either(true)}`, "gu"),
  };
});

export function dayWordsIn(text: string): DayWord[] {
  const { meanings, pattern } = vocabulary();
  return Array.from(plain(text).matchAll(pattern), ({ 0: words, index: start }) => {
    const meaning = meanings.get(words) as Meaning;
    const isMorning =
      /^(?:morgen|mañana)$/.test(words) && BEFORE_MORNING.test(text.slice(Math.max(0, start - 6), start));
    const isLoose = LOOSE.test(words) || isMorning || (meaning.kind === "day" && meaning.number === 0);
    return { ...meaning, isLoose, start, end: start + words.length };
  });
}
