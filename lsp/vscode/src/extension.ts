import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { addMemory, openDailyNote, searchMemories, showHistory } from "./commands";
import { middleware } from "./middleware";

let client: LanguageClient | undefined;
let starting: Promise<void>;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const outputChannel = vscode.window.createOutputChannel("gitmem", { log: true });
  const restart = () => (starting = starting.then(deactivate).then(() => start(outputChannel)));
  const withServer = (run: (running: LanguageClient) => Promise<void>) => async () => {
    await starting;
    await (client?.isRunning() ? run(client) : explainAbsence());
  };
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("gitmem.searchMemories", withServer(searchMemories)),
    vscode.commands.registerCommand("gitmem.addMemory", withServer(addMemory)),
    vscode.commands.registerCommand("gitmem.openDailyNote", withServer(openDailyNote)),
    vscode.commands.registerCommand("gitmem.showHistory", withServer(showHistory)),
    vscode.commands.registerCommand("gitmem.restartServer", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("gitmem.path")) void restart();
    }),
  );
  await (starting = start(outputChannel));
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

async function start(outputChannel: vscode.LogOutputChannel): Promise<void> {
  client = new LanguageClient(
    "gitmem",
    { command: program(), args: ["lsp"] },
    {
      documentSelector: [{ scheme: "file" }],
      synchronize: { configurationSection: "gitmem" },
      middleware: middleware(() => client!),
      outputChannel,
    },
  );
  await client.start().catch(() => void explainAbsence());
}

function program(): string {
  return vscode.workspace.getConfiguration("gitmem").get<string>("path") || "gitmem";
}

async function explainAbsence(): Promise<void> {
  const message = `"${program()} lsp" is not running. Install gitmem, or give its full path.`;
  if (await vscode.window.showErrorMessage(message, "Open the Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "gitmem.path");
  }
}
