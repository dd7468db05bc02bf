// Starts `percproof server`, which does all the work.
const os = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["markdown", "latex", "tex", "quarto", "rmd"];

let client;

async function start() {
  const settings = vscode.workspace.getConfiguration("percproof");
  const command = settings.get("path");
  const trusts = settings.get("trustConfig") && vscode.workspace.isTrusted;
  // Not in the workspace, where Windows would look for the command first.
  const server = { command, args: ["server", ...(trusts ? ["--trust-config"] : [])], options: { cwd: os.homedir() } };
  const documentSelector = [
    ...LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ scheme, language }))),
    { scheme: "file", pattern: "**/*.{qmd,Rmd,rmd}" },
    { notebook: "jupyter-notebook", language: "markdown" },
  ];
  client = new LanguageClient("percproof", "percproof", server, { documentSelector });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Could not run "${command} server". Install percproof, or set percproof.path.`);
  }
}

async function stop() {
  if (client?.isRunning()) await client.dispose();
}

let restarts = Promise.resolve();

function restart() {
  restarts = restarts.then(stop).then(start, start);
  return restarts;
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.commands.registerCommand("percproof.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("percproof") && restart()),
  );
  return restart();
};

exports.deactivate = stop;
