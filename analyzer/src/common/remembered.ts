const MAX_LENGTH = 100;
const MAX_REMEMBERED = 5000;

/** For a pure function of names, of which a run has few and repeats each often. Callers share what it gives. */
export function remembered<T>(compute: (name: string) => T): (name: string) => T {
  const answers = new Map<string, T>();
  return (name) => {
    if (name.length > MAX_LENGTH) return compute(name);
    const known = answers.get(name);
    if (known !== undefined || answers.has(name)) return known as T;
    if (answers.size >= MAX_REMEMBERED) answers.clear();
    // A copy, since a piece that was cut from a payload would keep the whole of it alive.
    const copy = [...name].join("");
    const answer = compute(copy);
    answers.set(copy, answer);
    return answer;
  };
}
