/** The box's HTTP API, as docs/http.md describes it. Its routes and types are checked against ./schema.d.ts. */
import createClient from "openapi-fetch";
import { credentialHeaders, holdsCredential, keepCredential, role } from "./credential";
import { Refusal } from "./refusal";
import type { ErrorReply, paths } from "./schema";

/** The body of a call's reply. A call that is refused has thrown a `Refusal` by then. */
export async function reply<Body>(call: Promise<{ data?: Body }>): Promise<Body> {
  return (await call).data as Body;
}

const PATIENCE_MS = 30_000; // until a reply begins
const LONG_PATIENCE_MS = 600_000;
/** Routes that wait for a worker, which may be hearing a long song, or that take a large file. */
const SLOW_ROUTES = /^\/api\/(songs\/|avatars|moves|queue)/;

const underWay = new Set<AbortController>();

/** Give up every request that has no reply yet. Each is refused with the code `offline`. */
export function abandonRequests(): void {
  for (const request of underWay) request.abort();
}

async function send(request: Request): Promise<Response> {
  for (const [name, value] of Object.entries(credentialHeaders())) request.headers.set(name, value);
  const control = new AbortController();
  const isSlow = SLOW_ROUTES.test(new URL(request.url).pathname);
  const timer = setTimeout(() => control.abort(), isSlow ? LONG_PATIENCE_MS : PATIENCE_MS);
  underWay.add(control);
  try {
    const response = await fetch(request, { signal: control.signal });
    if (response.ok) return response;
    const { code, error, explanation } = (await response.json()) as ErrorReply;
    throw new Refusal(code, error, explanation);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal("offline", "the box does not answer");
  } finally {
    clearTimeout(timer);
    underWay.delete(control);
  }
}

/** Trade the one-time code in the page's address, if there is one, for a credential. */
async function pair(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get("pair");
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  const unpaired = createClient<paths>({ fetch: send });
  keepCredential(await reply(unpaired.POST("/api/pair", { body: { code, role } })));
}

/** Settles once the page has whatever credential it is going to get, with the reason if pairing has failed. */
export const pairing: Promise<Error | undefined> = pair().then(
  () => undefined,
  (error: Error) => error,
);

/** A refusal with the code `shut_out` means that the box no longer honours this browser's credential. */
async function sendOncePaired(request: Request): Promise<Response> {
  const pairingFailure = await pairing;
  return send(request).catch((error: unknown) => {
    const lacksCredential = error instanceof Refusal && error.code === "token";
    if (!lacksCredential) throw error;
    if (pairingFailure) throw pairingFailure;
    throw holdsCredential() ? new Refusal("shut_out", error.message) : error;
  });
}

export const api = createClient<paths>({ fetch: sendOncePaired });

export type SongQuery = NonNullable<paths["/api/songs"]["get"]["parameters"]["query"]>;
