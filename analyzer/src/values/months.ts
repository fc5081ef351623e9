const LANGUAGES = ["en", "de", "fr", "es", "pt", "it", "nl", "sv", "pl", "ru", "uk", "tr", "ar", "hi", "id"];

let months: Map<string, number> | undefined;

/** The month, from 1, that a word names in one of the common languages. */
export function monthOf(word: string | undefined): number | undefined {
  if (!word) return undefined;
  months ??= monthNames();
  return months.get(word.toLowerCase());
}

function monthNames(): Map<string, number> {
  const names = new Map([["sept", 9]]);
  for (const language of LANGUAGES) {
    // With a day beside it, the name takes the case that it has in a date.
    const format = new Intl.DateTimeFormat(language, {
      day: "numeric",
      month: "long",
      timeZone: "UTC",
      calendar: "gregory",
    });
    for (let month = 1; month <= 12; month++) {
      const parts = format.formatToParts(Date.UTC(2000, month - 1, 15));
      const name = parts.find((part) => part.type === "month")?.value.toLowerCase() ?? "";
      names.set(name, month);
      // Other languages' short forms are too often ordinary words.
      if (language === "en") names.set(name.slice(0, 3), month);
    }
  }
  return names;
}
