/** The Venue tab, which only a hub has. Each card keeps its words in its own file, through `phrasebook`. */

export function venueCards(): HTMLElement[] {
  return [];
}
