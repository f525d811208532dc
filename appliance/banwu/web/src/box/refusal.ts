import type { Explanation } from "./schema";

/** A request that failed. Its code is the box's (docs/http.md), or the page's own `offline` or `shut_out`. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly explanation?: Explanation, // the box gives one with each of its refusals
  ) {
    super(message);
  }
}
