// What the server made of the typed words.

const PLAIN = ["kind", "name", "brand"];

/** A plain query's results speak for themselves. */
export const isPlain = (understood) => understood.every((each) => PLAIN.includes(each.as));
