// Highlighting. No word is reserved, so one is a keyword only where a keyword can stand.
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { project } from "../state/live";

interface State {
  /** For each open bracket, whether it is a brace. */
  braces: boolean[];
  /** What the last token was: the start of a statement, a declaring word, the end of a value, or something else. */
  after: "start" | "declaration" | "value" | "other";
}

const declaring = ["param", "var", "track", "section", "on"];

function classify(word: string, stream: StringStream, { after, braces }: State): string {
  const words = project.peek()?.words;
  if (after === "declaration") return "variableName.definition";
  if (stream.match(/^\s*=(?!=)/, false)) return "variableName.definition";
  if (stream.match(/^\s*:/, false)) return "propertyName";
  if (words?.operators.includes(word)) return "keyword";
  if (stream.peek() === "(") return "variableName.function";
  if (after === "start" && (braces.length === 0 ? words?.declarations : words?.statements)?.includes(word)) return "keyword";
  if (after === "value" && words?.options.includes(word)) return "keyword";
  return words?.builtins.includes(word) || /^[A-G][#b]?\d$/.test(word) ? "atom" : "variableName";
}

function token(stream: StringStream, state: State): string | null {
  if (stream.sol() && (state.braces.at(-1) ?? true)) state.after = "start";
  if (stream.eatSpace()) return null;
  if (stream.match(/^\/\/.*/)) return "comment";

  const before = { ...state };
  state.after = "value";
  if (stream.match(/^"[^"]*"?/)) return "string";
  if (stream.match(/^(\d+(\.\d+)?|\.\d+)(e[-+]?\d+)?([a-z]+|%)?/i)) return "number";
  if (stream.match(/^([A-G]#\d|[\p{L}_][\p{L}\d_]*)/u)) {
    const word = stream.current();
    const kind = classify(word, stream, before);
    const declares = before.after === "start" && (state.braces.length === 0 || declaring.includes(word));
    if (kind === "keyword") state.after = declares ? "declaration" : "other";
    return kind;
  }

  const mark = stream.match("..") ? ".." : (stream.next() ?? "");
  if ("{([".includes(mark)) state.braces.push(mark === "{");
  if ("})]".includes(mark)) state.braces.pop();
  else state.after = "{;".includes(mark) ? "start" : "other";
  return "punctuation";
}

const burble = StreamLanguage.define<State>({
  name: "burble",
  startState: () => ({ braces: [], after: "start" }),
  token,
  indent: ({ braces }, rest, { unit }) => unit * Math.max(0, braces.length - Number(/^\s*[})\]]/.test(rest))),
  languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*[})\]]$/, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
});

const style = HighlightStyle.define([
  { tag: tags.keyword, class: "tok-keyword" },
  { tag: tags.comment, class: "tok-comment" },
  { tag: tags.string, class: "tok-string" },
  { tag: tags.number, class: "tok-number" },
  { tag: tags.atom, class: "tok-atom" },
  { tag: tags.propertyName, class: "tok-argument" },
  { tag: tags.punctuation, class: "tok-punctuation" },
  { tag: tags.function(tags.variableName), class: "tok-call" },
  { tag: tags.definition(tags.variableName), class: "tok-definition" },
]);

export const highlighting: Extension = [burble, syntaxHighlighting(style)];
