// V8 tries every alternative of a pattern at every place in a text, and the hints have over a hundred. Here they are
// tried only where the next three characters can begin one of them.

const TOKEN =
  /(?<look>\(\?<?[=!])|(?<anchor>\\b|[$^])|(?<syntax>\(\?:|\{[\d,]+\}|[()|?*+])|\[(?:\\.|[^\]])*\]|\\(?:u....|x..|.)|./gs;
const [UNKNOWN, CAN_BEGIN, CANNOT] = [0, 1, 2];
const ONE_CHARACTER = 2 ** 16;

/** Matches the start of whatever the source matches, wherever that is cut off. It looks neither ahead nor behind. */
function beginningOf(source: string): RegExp {
  const loosened = source.replace(TOKEN, (token, look, anchor, syntax) =>
    look ? "(?=|" : anchor ? "" : (syntax ?? `(?:${token}|$)`),
  );
  return new RegExp(`^(?:${loosened})`, "i");
}

/** Whether one of the hints matches, without regard to case. */
export function anyHint(hints: string[]): (text: string) => boolean {
  const source = hints.join("|");
  const [here, beginning] = [new RegExp(source, "iy"), beginningOf(source)];
  // Filled as they are met: for three ASCII characters together, and otherwise for the first alone.
  const verdicts = new Uint8Array(ONE_CHARACTER + 2 ** 21);

  function matchesAt(text: string, at: number, key: number): boolean {
    if (verdicts[key] === UNKNOWN)
      verdicts[key] = beginning.test(text.slice(at, at + (key < ONE_CHARACTER ? 1 : 3))) ? CAN_BEGIN : CANNOT;
    here.lastIndex = at;
    return verdicts[key] === CAN_BEGIN && here.test(text);
  }

  return (text) => {
    let second = 128;
    let third = 128;
    for (let at = text.length - 1; at >= 0; at--) {
      const first = text.charCodeAt(at);
      const key = (first | second | third) < 128 ? ONE_CHARACTER + ((first << 14) | (second << 7) | third) : first;
      if (verdicts[key] !== CANNOT && matchesAt(text, at, key)) return true;
      third = second;
      second = first;
    }
    return false;
  };
}
