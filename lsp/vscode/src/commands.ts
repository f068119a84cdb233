// The commands of the palette. Each asks for its input, and leaves the work to the server.

import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient } from "vscode-languageclient/node";

interface Hit {
  id: string;
  title: string;
  type: string;
  snippet: string;
  uri: string;
}

export async function searchMemories(client: LanguageClient): Promise<void> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { uri: string }>();
  picker.placeholder = "Search memories";
  let asked: string | undefined;

  // One search at a time: what is typed meanwhile is searched for next.
  async function search(): Promise<void> {
    if (picker.busy) return;
    picker.busy = true;
    try {
      while (asked !== picker.value) {
        asked = picker.value;
        const hits = await run(client, "gitmem.search", { query: asked });
        picker.items = (Array.isArray(hits) ? hits : []).map((hit: Hit) => ({
          label: hit.title,
          description: `${hit.type} · ${hit.id}`,
          detail: hit.snippet,
          uri: hit.uri,
          alwaysShow: true,
        }));
      }
    } finally {
      picker.busy = false;
    }
  }

  picker.onDidChangeValue(search);
  picker.onDidHide(() => picker.dispose());
  picker.onDidAccept(() => {
    const [chosen] = picker.selectedItems;
    if (!chosen) return;
    picker.hide();
    void vscode.window.showTextDocument(vscode.Uri.parse(chosen.uri));
  });
  picker.show();
  await search();
}

export async function addMemory(client: LanguageClient): Promise<void> {
  const text = await vscode.window.showInputBox({ prompt: "What should be remembered?" });
  if (text) await run(client, "gitmem.add", { text });
}

export async function openDailyNote(client: LanguageClient): Promise<void> {
  const prompt = "A date, or words such as next friday or 2 days ago";
  const day = await vscode.window.showInputBox({ prompt, value: "today" });
  if (day) await run(client, "gitmem.daily", { day });
}

export async function showHistory(client: LanguageClient): Promise<void> {
  if (activeFile()) await run(client, "gitmem.history", {});
  else void vscode.window.showInformationMessage("Open a memory to see its history.");
}

function run(client: LanguageClient, command: string, values: object): Promise<unknown> {
  const given = { uri: activeFile(), ...values };
  return client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [given] });
}

function activeFile(): string | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === "file" ? uri.toString() : undefined;
}
