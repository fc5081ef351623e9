const STAND_IN = [
  /^(?:true|false|null|none|nil|undefined|yes|no|n\/a|required|optional|string|str|redacted|hidden|masked)$/i,
  /^[\W_xX]*$/,
  // A variable, a template's slot or another tool's mask.
  /^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_]+|\$\d|%\w+%|%s(?::%s)?|%\(\w+\)s|__\w+__)$|^(?:<[\w .:/'-]*>|\{[\w.]*\}|\[[\w ]*\])$/,
  /^(?:[$#]\{\{?|\{\{|\$\(|\$env:|<%=)-? ?\.?(?:$|[A-Za-z_][\w.]{0,80}(?:$|[ })(|[:-]))/,
  /^(?:your|insert|enter|replace)[-_ ][a-z_ -]*$|^your[a-z]*(?:key|token|secret|password)$|\*{4}|^.{0,12}(?:\.{3}|…)$/i,
  /^[A-Z]+(?:_[A-Z]+)*_(?:KEY|TOKEN|SECRET|PASSWORD)$/,
];
const LONGEST = 200;

/** Whether this only stands where a secret would, as in code, examples and schemas. */
export function isPlaceholder(value: string): boolean {
  if (value.length > LONGEST) return false;
  // Other scripts' letters are not in `\w`.
  return !/[^\P{L}a-zA-Z]/u.test(value) && STAND_IN.some((pattern) => pattern.test(value));
}
