// Starts `plotwright lsp` for Rhai files.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

exports.activate = () => {
  const settings = workspace.getConfiguration("plotwright");
  const server = { command: settings.get("path"), args: ["lsp", ...settings.get("arguments")] };
  client = new LanguageClient("plotwright", "Plotwright", server, { documentSelector: [{ language: "rhai" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
