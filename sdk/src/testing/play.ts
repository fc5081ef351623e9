// Plays the shared vectors: see ../../vectors/README.md.

/** The positional arguments of each word. The rest are its options. */
const POSITIONAL = {
  round: ["request"],
  intent: ["contract"],
  plan: ["steps"],
  world: ["name", "payload"],
  claim: ["statement"],
  remember: ["key", "value"],
  recall: ["key", "value"],
  outcome: ["action"],
  spend: ["amounts"],

  dependsOn: ["cause"],
  setStatus: ["status"],
  setResult: ["result"],
};
const WITH_BODY = "run resume round attempt loop validate branch recover approval wait with".split(" ");

export function play(hw, calls, names = new Map()) {
  const fill = (value) => {
    if (Array.isArray(value)) return value.map(fill);
    if (typeof value !== "object" || value === null) return value;
    if (value.$) return names.get(value.$);
    if (value.$token) return names.get(value.$token).token;
    if (value.$result || value.$input) return (first) => first[value.$result ?? value.$input];
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, fill(field)]));
  };

  for (const { call, on, args = {}, as, body = [], input, returns, throws } of calls) {
    const error = throws && Object.assign(new Error(), throws);
    const perform = (handle) => {
      if (WITH_BODY.includes(call)) names.set(as, handle);
      play(hw, body, names);
      if (error) throw error;
      return fill(returns);
    };
    const target = on ? names.get(on) : hw;
    const given = fill(args);
    const positional = POSITIONAL[call] ?? [];
    const leading = positional.map((name) => given[name]);
    const options = Object.fromEntries(Object.entries(given).filter(([name]) => !positional.includes(name)));
    try {
      if (call === "tool" || call === "model") names.set(as, hw[call](given.name, perform, options)(fill(input)));
      else if (call === "token") names.set(as, given.step ? target.tokenOf(given.step) : target.token);
      else if (WITH_BODY.includes(call)) target[call](leading[0] ?? options, perform);
      else names.set(as, target[call](...leading, ...(Object.keys(options).length > 0 ? [options] : [])));
    } catch (thrown) {
      if (thrown !== error) throw thrown;
    }
  }
}

export function normalise({ spans, announcements }) {
  const all = spans();
  const place = (id) => all.findIndex(({ spanId }) => spanId === id);
  const numbering = () => {
    const seen = new Map();
    return (id) => seen.get(id) ?? seen.set(id, seen.size + 1).size;
  };
  const [trace, stream] = [numbering(), numbering()];
  const attribute = (key, value) => {
    if (key === "headwater.stream") return stream(value);
    return /^[\da-f]{8}-[\da-f-]{27}$/.test(value) ? "<uuid>" : value;
  };
  return all.map((span) => ({
    name: span.name,
    trace: trace(span.traceId),
    parent: span.parentSpanId ? place(span.parentSpanId) : null,
    ...(announcements(span).length > 0 && { announced: true }),
    ...(span.start === span.end && { instant: true }),
    ...(span.status.code === 2 && { error: span.status.message }),
    attributes: Object.fromEntries(Object.entries(span.attributes).map(([key, value]) => [key, attribute(key, value)])),
    links: span.links.map(({ to, ...attributes }) => ({ to: place(to), ...attributes })),
  }));
}
