// Starts `burble lsp` once a patch is opened. All that the extension knows of patches comes from there.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function start() {
  const settings = vscode.workspace.getConfiguration("burble");
  // It runs in the folder that is open, which is what the projects are relative to.
  const server = { command: settings.get("program", "burble"), args: ["lsp", "--", ...settings.get("projects", [])] };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "burble" }));
  client = new LanguageClient("burble", "Burble", server, { documentSelector });
  await client.start().catch(() => {
    vscode.window.showErrorMessage("Cannot start `burble lsp`. Check the settings burble.program and burble.projects.");
  });
}

/** @returns {Promise<void>} */
async function stop() {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  let started = start();
  const restart = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("burble")) {
      started = started.then(stop).then(start);
    }
  });
  context.subscriptions.push(restart);
  return started;
}

module.exports = { activate, deactivate: stop };
