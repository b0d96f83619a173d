// Reads a number as people write it: 3/8, 0.375, 0,375, 37.5%, 1 - 5/8, 2^6 or 1.3 × 10³⁸.

const NAMED = { e: Math.E, pi: Math.PI, π: Math.PI };
const WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const FUNCTIONS = { sqrt: Math.sqrt, "√": Math.sqrt, exp: Math.exp, ln: Math.log };
const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[a-z]+|\S/g;
const LONGEST = 500; // Characters. Thousands of brackets would overflow the stack.

// Every value that the text could mean. "1,250" has two, and what is no number has none.
export function readings(text) {
  if (text.length > LONGEST) return [];
  const plain = text
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^($&)")
    .replace(/[¼-¾⅐-⅞]/g, " $&")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^.*[=≈~]|\.\s*$/g, "")
    .replace(/[−–]/g, "-")
    .replace(/\*\*/g, "^")
    .replace(/[×·⋅]|(?<![a-z])x(?![a-z])/g, "*")
    .replace(/[÷⁄∕]|\bout of\b|\bin\b/g, "/")
    .replace(/\bper ?cent\b/g, "%")
    .replace(/[[{]/g, "(")
    .replace(/[\]}]/g, ")")
    .replace(/(?<![\d.,/])(\d+) +(\d{1,2}\/\d+)/g, "($1+$2)");
  const grouped = (mark) =>
    plain.replace(
      new RegExp(`(?<![\\d.,])[1-9]\\d{0,2}(?:[${mark} '’_]\\d{3})+(?!\\d)`, "g"),
      (digits) => digits.replace(/\D/g, ""),
    );
  const values = [grouped(","), grouped(".").replaceAll(",", ".")].map(evaluate);
  return [...new Set(values.filter(Number.isFinite))];
}

// The value of some arithmetic, or NaN.
function evaluate(text) {
  const tokens = text.match(TOKEN) ?? [];
  const take = (token) => tokens[0] === token && tokens.shift();

  function sum() {
    let value = product();
    for (;;) {
      if (take("+")) value += product();
      else if (take("-")) value -= product();
      else return value;
    }
  }
  function product() {
    let value = power();
    for (;;) {
      if (take("/")) value /= power();
      else if (take("*") || /^[(a-zπ√]/.test(tokens[0] ?? "")) value *= power();
      else return value;
    }
  }
  function power() {
    if (take("-")) return -power();
    take("+");
    const value = atom() / (take("%") ? 100 : 1);
    return take("^") ? value ** power() : value;
  }
  function atom() {
    const token = tokens.shift();
    if (token === "(") {
      const value = sum();
      return take(")") ? value : NaN;
    }
    if (Object.hasOwn(FUNCTIONS, token)) return FUNCTIONS[token](atom());
    if (Object.hasOwn(NAMED, token)) return NAMED[token];
    return WORDS.includes(token) ? WORDS.indexOf(token) : Number(token);
  }

  const value = sum();
  return tokens.length ? NaN : value;
}
