// Reads a JSON list of lines, and writes each one's [text, innermost scope] pairs, as VS Code's own tokenizer finds them.
const fs = require("node:fs");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

async function main() {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const { path, scopeName } = JSON.parse(fs.readFileSync(`${__dirname}/../package.json`, "utf8")).contributes.grammars[0];
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(`${__dirname}/../${path}`, "utf8"), path),
  });
  const grammar = await registry.loadGrammar(scopeName);
  /** @type {string[]} */
  const lines = JSON.parse(fs.readFileSync(0, "utf8"));
  let state = textmate.INITIAL;
  const tokens = lines.map((line) => {
    const result = grammar?.tokenizeLine(line, state);
    state = result?.ruleStack ?? state;
    return result?.tokens.map((token) => [line.slice(token.startIndex, token.endIndex), token.scopes.at(-1)]);
  });
  console.log(JSON.stringify(tokens));
}

main();
