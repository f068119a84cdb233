// schema.d.ts is made from the server's OpenAPI description: `npm run types`.

import type { components, paths } from "./schema";

export type Schema = components["schemas"];
export type Method = "get" | "post" | "patch" | "delete";
export type Path<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends object ? P : never;
}[keyof paths];

type Operation<M extends Method, P extends Path<M>> = paths[P][M];
type Json<T> = T extends { content: { "application/json": infer Value } } ? Value : Blob;
type Given<T> = [NonNullable<T>] extends [never] ? unknown : NonNullable<T>;

/** The parameters of the path and of the query together, and `body` if there is one. */
export type Arguments<M extends Method, P extends Path<M>> =
  Operation<M, P> extends { parameters: { path?: infer InPath; query?: infer InQuery } }
    ? Given<InPath> &
        Given<InQuery> &
        (Operation<M, P> extends { requestBody: infer Body } ? { body: Json<Body> } : unknown)
    : never;

export type Answer<M extends Method, P extends Path<M>> =
  Operation<M, P> extends { responses: { 200: infer Response } } ? Json<Response> : never;
