/** Breaking a line of lyrics into rows. */
/// <reference lib="es2022.intl" />

const WIDENING = 1.04; // of the rows, at each try for an even division

type Measure = (text: string) => number;

/** Words, each with the spaces and the punctuation that follow it. One that no row could hold falls into letters. */
function wordsOf(text: string, width: number, measure: Measure): string[] {
  const words: string[] = [];
  for (const { segment, isWordLike } of new Intl.Segmenter("zh", { granularity: "word" }).segment(text)) {
    if (isWordLike || !words.length) words.push(segment);
    else words[words.length - 1] += segment;
  }
  return words.flatMap((word) => (measure(word.trimEnd()) > width ? [...word] : [word]));
}

function fill(words: string[], width: number, measure: Measure): string[] {
  const rows = [""];
  for (const word of words) {
    const row = rows[rows.length - 1];
    if (row && measure((row + word).trimEnd()) > width) rows.push(word);
    else rows[rows.length - 1] += word;
  }
  return rows;
}

/** The fewest rows that fit the width, as even as the words allow. Together they are the whole text. */
export function breakLine(text: string, width: number, measure: Measure): string[] {
  if (measure(text) <= width) return [text];
  const words = wordsOf(text, width, measure);
  const fullest = fill(words, width, measure);
  for (let narrower = measure(text) / fullest.length; narrower < width; narrower *= WIDENING) {
    const rows = fill(words, narrower, measure);
    if (rows.length === fullest.length) return rows;
  }
  return fullest;
}
