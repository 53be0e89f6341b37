/** Passes a row whose texts have all the words of a filter, and none of those that are written like `-move`. */
export function sieve(filter: string): (...texts: (string | undefined)[]) => boolean {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return () => true;
  return (...texts) => {
    const row = texts.join(" ").toLowerCase();
    return words.every((word) => (/^-\p{L}/u.test(word) ? !row.includes(word.slice(1)) : row.includes(word)));
  };
}
