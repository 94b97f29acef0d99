// Keeps a page's text from passing for the lines that tabrelay writes around it.

/** A note is a sentence in square brackets, and a reading opens with a title and then an address. */
const LIKE_OURS = /^(?=[^\S\r\n\u2028\u2029]*(?:\[\p{Lu}[^\]\n]*\s|Title: .*\nURL: )|(?<=^Title: .*\n)URL: )/gmu;

const LINK = /\[(?:\\.|[^\]\\\n])*\]\((?:https?|mailto|tel):/y;

/** Puts a backslash before each line of a page that begins as one of tabrelay's own does, unless with a Markdown link. */
export function quoteOwnLines(pageText: string, isMarkdown = false) {
  return pageText.replace(LIKE_OURS, (_, at: number) => {
    LINK.lastIndex = at;
    return isMarkdown && LINK.test(pageText) ? "" : "\\";
  });
}
