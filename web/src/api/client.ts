import { currentStore } from "../address";
import { token } from "./token";
import type { Answer, Arguments, Method, Path, Schema } from "./types";

export class Failure extends Error {
  readonly code: string;
  readonly hint: string;

  constructor({ code, message, hint }: Schema["Cause"]) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

export const hasCode = (error: unknown, ...codes: string[]) =>
  error instanceof Failure && codes.includes(error.code);

export const isDropped = (error: unknown) => hasCode(error, "dropped");

const storesAsked = new WeakMap<object, string | undefined>();

/** The store that gave an answer, which may no longer be the one that is shown. */
export const storeOf = (answer: object) => storesAsked.get(answer);

const DROPPED = {
  code: "dropped",
  message: "the connection to the server dropped",
  hint: "Check that `gitmem serve` is still running.",
};

/** Calls a route for the store that is shown. What is not JSON comes back as a Blob. */
export async function call<M extends Method, P extends Path<M>>(
  method: M,
  path: P,
  given: Arguments<M, P>,
): Promise<Answer<M, P>> {
  const { body, ...parameters }: Record<string, unknown> = {
    store: currentStore(),
    ...(given as object),
  };
  const request = {
    method: method.toUpperCase(),
    headers: { Authorization: `Bearer ${token()}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const [response, answer] = await receive(addressOf(path, parameters), request).catch(() => {
    throw new Failure(DROPPED);
  });
  if (!response.ok) throw new Failure(answer.error ?? DROPPED);
  storesAsked.set(answer, parameters.store as string | undefined);
  return answer;
}

export function addressOf(path: string, parameters: Record<string, unknown>) {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries({ store: currentStore(), ...parameters })) {
    if (path.includes(`{${key}}`)) path = path.replace(`{${key}}`, encodeURIComponent(`${value}`));
    else for (const one of [value ?? []].flat()) query.append(key, `${one}`);
  }
  return `${path}?${query}`;
}

async function receive(address: string, request: RequestInit) {
  const response = await fetch(address, request);
  const isJson = response.headers.get("Content-Type") === "application/json";
  return [response, await (isJson ? response.json() : response.blob())] as const;
}
