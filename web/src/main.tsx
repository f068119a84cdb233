import { QueryClientProvider } from "@tanstack/preact-query";
import { render } from "preact";
import { answers } from "./api/read";
import { takeTokenFromAddress } from "./api/token";
import { App } from "./shell/App";
import "./styles/index.css";

takeTokenFromAddress();

render(
  <QueryClientProvider client={answers}>
    <App />
  </QueryClientProvider>,
  document.body,
);
