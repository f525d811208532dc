/**
 * This browser's own credential. It is kept in local storage, which belongs to one origin, port included. A cookie would
 * be sent to every other server on the box's host.
 */
import type { Credential } from "./schema";

/** What this page pairs as. One browser may hold a credential for each. */
export const role = location.pathname.startsWith("/console") ? "operator" : "screen";

function stored(role: string): Credential | null {
  try {
    return JSON.parse(localStorage.getItem(`credential.${role}`) ?? "null") as Credential | null;
  } catch {
    return null; // a page in another site's frame may be denied storage
  }
}

let held = stored(role) ?? stored("operator"); // an operator's phone may look at the stage too

export function keepCredential(credential: Credential): void {
  held = credential;
  try {
    localStorage.setItem(`credential.${role}`, JSON.stringify(credential));
  } catch {
    // Without storage it lasts as long as the page.
  }
}

export function holdsCredential(): boolean {
  return held !== null;
}

export function credentialHeaders(): Record<string, string> {
  return held ? { Authorization: `Bearer ${held.secret}` } : {};
}

/** A WebSocket can send no header, so the secret goes among its subprotocols. */
export function credentialProtocols(): string[] {
  return held ? ["banwu", `bearer.${held.secret}`] : [];
}

/** Nor can a media element. Its address holds a ticket, which opens songs' sound and nothing else. */
export function audioAddress(song: string): string {
  const address = `/api/songs/${song}/audio`;
  return held ? `${address}?ticket=${held.ticket}` : address;
}
