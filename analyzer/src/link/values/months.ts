const NAMING_MONTHS = "en de fr es pt it nl sv pl ru uk tr ar hi id".split(" ");
export const LANGUAGES = [...NAMING_MONTHS, "ja", "zh", "ko"];

let names: Record<"long" | "short", Map<string, number>> | undefined;

/** The month, from 1, that a word names in one of the common languages. */
export function monthOf(word: string | undefined, beforeYear = false): number | undefined {
  if (!word) return undefined;
  names ??= {
    long: new Map([["sept", 9], ...monthNames(["en"], "short"), ...monthNames(NAMING_MONTHS, "long")]),
    short: new Map(monthNames(NAMING_MONTHS, "short")),
  };
  // Other languages' short forms are too often ordinary words, unless a year follows.
  return names.long.get(word.toLowerCase()) ?? (beforeYear ? names.short.get(word.toLowerCase()) : undefined);
}

function monthNames(languages: string[], month: "long" | "short"): [string, number][] {
  return languages.flatMap((language) => {
    // With a day beside it, the name takes the case that it has in a date.
    const format = new Intl.DateTimeFormat(language, { day: "numeric", month, timeZone: "UTC", calendar: "gregory" });
    return Array.from({ length: 12 }, (_, index): [string, number] => {
      const name = format.formatToParts(Date.UTC(2000, index, 15)).find((part) => part.type === "month")?.value ?? "";
      return [name.toLowerCase().replace(/[.॰]$/, ""), index + 1];
    });
  });
}
