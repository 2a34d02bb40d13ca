// Gives a page its words, which the box has put into it in the reader's language.

const words = JSON.parse(document.querySelector("meta[name=words]").content);

export const language = document.documentElement.lang;

/** Gives the sentence for an id of pages.toml. One that needs plural forms is worded by the box. */
export const say = (id, values) => words[id].replace(/\{(\w+)\}/g, (_, key) => values[key]);

/** Gives a sentence as parts, with some elements in the place of its `{names}`. */
export const sayAround = (id, elements) =>
  words[id].split("{names}").flatMap((part, index) => (index ? [...elements, part] : [part]));

export const decimal = (figure) => String(figure).replace(".", say("language.decimal_mark"));

let isReloading = false;

/** Loads the page again if the box now speaks another language to it. */
export function followLanguage(code) {
  if (code === language || isReloading) return;
  isReloading = true;
  location.reload();
}
