// What the protocol has no message for: asking for words, and listing places.

import * as vscode from "vscode";
import type { LanguageClient, Location, Middleware } from "vscode-languageclient/node";

const QUESTIONS: Record<string, { key: string; prompt: string }> = {
  "gitmem.commit": { key: "reason", prompt: "Why this change?" },
  "gitmem.retire": { key: "reason", prompt: "Why is it no longer true?" },
  "gitmem.remember": { key: "text", prompt: "What should be remembered about this code?" },
};

export function middleware(client: () => LanguageClient): Middleware {
  return {
    // A refusal from gitmem could stop the rename of the language's own server.
    prepareRename: (document, position, token, next) =>
      document.languageId === "markdown" ? next(document, position, token) : undefined,
    async executeCommand(command, [given], next) {
      const question = QUESTIONS[command];
      if (question && !given[question.key]) {
        const answer = await vscode.window.showInputBox({ prompt: question.prompt });
        if (answer === undefined) return;
        given = { ...given, [question.key]: answer || undefined };
      }
      const result = await next(command, [given]);
      if (command === "gitmem.backlinks" && Array.isArray(result)) {
        const convert = client().protocol2CodeConverter;
        await vscode.commands.executeCommand(
          "editor.action.showReferences",
          convert.asUri(given.uri),
          new vscode.Position(0, 0),
          result.map((location: Location) => convert.asLocation(location)),
        );
      }
      return result;
    },
  };
}
