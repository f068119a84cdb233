// The token is kept for this origin alone. A cookie would be sent to every port of the machine.

import { go, here } from "../address";

export const token = () => localStorage.getItem("token") ?? "";

export const keepToken = (given: string) => localStorage.setItem("token", given);

/** Out of the address, it does not travel with a copied link or a screenshot. */
export function takeTokenFromAddress() {
  const given = new URLSearchParams(location.search).get("token");
  if (given) {
    keepToken(given);
    go(here({ token: null }) + location.hash, { replace: true });
  }
}
