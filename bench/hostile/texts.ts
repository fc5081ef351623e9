// Long texts that patterns and loops are prone to take quadratic time over.

const CHARACTERS = [..."aA0 \t\n`'\"\\/.,-_=:;<>()[{*#$@%&|+’é中\u0301😀"];
const WORDS = [
  [
    "a ",
    "A ",
    "Aa",
    "Aa ",
    "1 ",
    "1,",
    "1.",
    "1-",
    "a1",
    "a.",
    "a/",
    "a-",
    "a_",
    "a=",
    "a: ",
    "a@",
    "a\n",
    " \n",
    "\r\n",
  ],
  [
    "```",
    "```a",
    "```\n",
    "<code>",
    "<code>\n",
    "<a>",
    "<!--",
    "<<a\t",
    "${",
    "$(",
    "./",
    "../",
    "cd a;",
    "a|",
    "--a ",
  ],
  ['"a":', '{"a":', '\\"', "\\n", "/*", "select ", "with ", "update a ", "from a ", "(a ", "http://", "Bearer "],
  ["yes ", "not ", "error ", "Error: ", "I will ", "one ", "May 1 ", "password=", "-----BEGIN ", "\x1b[", "_bash"],
].flat();
/** What makes a text be read as one kind, before a long stretch that does not finish it. */
const OPENINGS = ["```", "```sh\n", "select ", "update ", '{"', "Error: ", "yes ", "2024-05-20 ", "http://", "/", "a@"];
const FILLINGS = ["a", "0", " ", "\n", "a "];

const repeated = (unit: string, length: number): string => unit.repeat(Math.ceil(length / unit.length));
const numbered = (make: (at: number) => string) => (length: number) => {
  let text = "";
  for (let at = 10_000; text.length < length; at++) text += make(at);
  return text;
};

type Text = [name: string, ofLength: (length: number) => string];

/** Each ends in a character that makes a match fail late. */
export const TEXTS: Text[] = [
  ...[...CHARACTERS, ...WORDS].map((unit): Text => [JSON.stringify(unit), (length) => `x${repeated(unit, length)}~`]),
  ...OPENINGS.flatMap((opening) =>
    FILLINGS.map((unit): Text => [JSON.stringify([opening, unit]), (length) => `${opening}${repeated(unit, length)}~`]),
  ),
  ["a fenced blob", (length) => `\`\`\`${repeated("QUJD", length)}\`\`\``],
  ["distinct tags", numbered((at) => `<execute${at}>`)],
  ["distinct ids", numbered((at) => `ORD-${at} `)],
  ["distinct numbers", numbered((at) => `${at}.5\n`)],
  ["distinct sentences", numbered((at) => `Do not change file${at}.txt. `)],
  ["distinct tables", numbered((at) => `;delete from t${at}`)],
  ["distinct keys", (length) => `{${numbered((at) => `"k${at}":"v${at}",`)(length)}"k":0}`],
  ["distinct rows", (length) => `[${numbered((at) => `{"id":"R-${at}","total":${at}},`)(length)}{}]`],
];
